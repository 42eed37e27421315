import { type ReactNode, Suspense, useRef, useState } from 'react';
import type { Message } from '@/domain/message';
import { onDemand, RetryButton } from '../kit/on-demand';

const MessageToolbar = onDemand(
  () => import('./message-toolbar'),
  (_props, retry) => <RetryButton retry={retry} />,
);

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
        <div className="pointer-events-none absolute -top-2 right-0 bottom-0 z-10 *:pointer-events-auto">
          <Suspense>
            <MessageToolbar message={message} focusMessage={() => row.current?.focus({ preventScroll: true })} />
          </Suspense>
        </div>
      )}
    </article>
  );
}
