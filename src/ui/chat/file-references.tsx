import { createElement, Fragment, type ReactNode, Suspense } from 'react';
import { referenceInAddress, referenceInCode, splitProse } from '@/domain/file-reference';
import { onDemand } from '../kit/on-demand';
import { FileLink } from './file-link';

const ReplyImage = onDemand(
  () => import('./reply-image'),
  ({ address, description }) => description || address,
);

/** Prose, with each `path:line` in it as a link. */
export function linkFilesIn(prose: string): ReactNode {
  if (!/(:|#L)\d/.test(prose)) return prose;
  const parts = splitProse(prose).map(({ text, reference }) =>
    reference ? createElement(FileLink, { reference }, text) : text,
  );
  return createElement(Fragment, null, ...parts);
}

/** Inline code, as a link if it names a file. */
export function codeSpan(text: string): ReactNode {
  const reference = referenceInCode(text);
  const code = <code>{text}</code>;
  return reference ? <FileLink reference={reference}>{code}</FileLink> : code;
}

/** A Markdown link that does not lead to the web. If it names no file either, only its text is left. */
export function fileLink(address: string, text: ReactNode): ReactNode {
  const reference = referenceInAddress(address);
  return reference ? <FileLink reference={reference}>{text}</FileLink> : text;
}

/** A Markdown image that is not on the web. It is loaded from this server or not at all. */
export function replyImage(address: string, description: string): ReactNode {
  return (
    <Suspense fallback={description}>
      <ReplyImage address={address} description={description} />
    </Suspense>
  );
}
