// Most replies name no file, so what reads paths is loaded only for text that may hold one.

import { type ReactNode, Suspense } from 'react';
import { onDemand } from '../kit/on-demand';
import type { LinkedTextProps } from './linked-text';

const LinkedText = onDemand(
  () => import('./linked-text'),
  ({ children }) => children,
);
const ReplyImage = onDemand(
  () => import('./reply-image'),
  ({ address, description }) => description || address,
);

const MAY_HAVE_LINE = /(:|#L)\d/;
const MAY_BE_IMAGE = /\.(png|jpe?g|gif|webp|avif|svg)$/i;

const withLinks = (place: LinkedTextProps['place'], written: string, shown: ReactNode) => (
  <Suspense fallback={shown}>
    <LinkedText place={place} written={written}>
      {shown}
    </LinkedText>
  </Suspense>
);

/** Prose, with each `path:line` in it as a link. */
export const linkFilesIn = (prose: string) => (MAY_HAVE_LINE.test(prose) ? withLinks('prose', prose, prose) : prose);

/** Inline code, as a link if it names a file. */
export function codeSpan(text: string) {
  const code = <code>{text}</code>;
  return MAY_HAVE_LINE.test(text) || MAY_BE_IMAGE.test(text) ? withLinks('code', text, code) : code;
}

/** A Markdown link that does not lead to the web. If it names no file either, only its text is left. */
export const fileLink = (address: string, text: ReactNode) => withLinks('address', address, text);

/** A Markdown image that is not on the web. It is loaded from this server or not at all. */
export const replyImage = (address: string, description: string) => (
  <Suspense fallback={description}>
    <ReplyImage address={address} description={description} />
  </Suspense>
);
