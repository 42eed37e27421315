import clsx from 'clsx';
import { type ReactNode, Suspense, useRef, useState } from 'react';
import type { Message } from '@/domain/message';
import { smallOnDemand } from '../kit/on-demand';

const MessageToolbar = smallOnDemand(() => import('./message-toolbar'));

/** A message whose actions show while the mouse is over it or it has the focus, which on a phone a tap gives it. */
export function WithActions({ message, children }: { message: Message; children: ReactNode }) {
  const row = useRef<HTMLElement>(null);
  const [isHovered, setIsHovered] = useState(false);
  const [hasFocus, setHasFocus] = useState(false);
  return (
    <article
      ref={row}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard reaches a message's actions through it
      tabIndex={0}
      onPointerEnter={({ pointerType }) => setIsHovered(pointerType === 'mouse')}
      onPointerLeave={() => setIsHovered(false)}
      onFocus={() => setHasFocus(true)}
      onBlur={({ currentTarget, relatedTarget }) => setHasFocus(currentTarget.contains(relatedTarget))}
      className="relative rounded-md"
    >
      {children}
      {(isHovered || hasFocus) && (
        <div
          className={clsx(
            'pointer-events-none absolute bottom-0 z-10 *:pointer-events-auto',
            // Clear of the text, which in a reply starts at the very top.
            message.body.kind === 'user'
              ? '-top-2 pointer-coarse:-top-4 right-0'
              : '-top-6 pointer-coarse:-top-9 left-0',
          )}
        >
          <Suspense>
            <MessageToolbar message={message} focusMessage={() => row.current?.focus({ preventScroll: true })} />
          </Suspense>
        </div>
      )}
    </article>
  );
}
