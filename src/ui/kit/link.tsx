import { useRouter } from 'next/navigation';
import type { ComponentProps, MouseEvent } from 'react';
import { noteDeparture } from './departure';

/** The browser opens such a click elsewhere, or saves its target. */
const isModified = ({ metaKey, ctrlKey, shiftKey, altKey }: MouseEvent) => metaKey || ctrlKey || shiftKey || altKey;

/** A link to another of our pages. Next's own would add 3 kB to each page, for prefetching that we do not use. */
export function Link({ href, onClick, ...props }: Omit<ComponentProps<'a'>, 'target' | 'download'> & { href: string }) {
  const router = useRouter();
  function follow(event: MouseEvent<HTMLAnchorElement>) {
    onClick?.(event);
    if (event.defaultPrevented || isModified(event)) return;
    event.preventDefault();
    noteDeparture(href);
    router.push(href);
  }
  return <a {...props} href={href} onClick={follow} />;
}
