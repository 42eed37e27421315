import { type FocusEvent, useLayoutEffect, useRef } from 'react';
import type { Task } from '@/domain/task';

function refocus(taskId: string, stepId: string) {
  if (document.activeElement !== document.body) return;
  const target =
    document.querySelector<HTMLElement>(`[data-card="${CSS.escape(taskId)}"] a`) ??
    document.querySelector<HTMLElement>(`[data-step-heading="${CSS.escape(stepId)}"]`);
  target?.focus({ preventScroll: true });
  // Someone who used a finger or a mouse keeps their place instead.
  if (target?.matches(':focus-visible')) target.scrollIntoView({ block: 'nearest', inline: 'nearest' });
}

/**
 * Props for a card's element. A card that changes step is drawn anew, which drops the focus, so this takes the focus
 * along. If the card has left the board, its step's heading gets it.
 */
export function useCardFocus({ id, stepId }: Task) {
  // React's focus events also come from the card's menu and dialogs, which are elsewhere in the document.
  const hasFocus = useRef(false);
  useLayoutEffect(
    () => () => {
      if (hasFocus.current) queueMicrotask(() => refocus(id, stepId));
    },
    [id, stepId],
  );
  return {
    'data-card': id,
    onFocus() {
      hasFocus.current = true;
    },
    onBlur({ target }: FocusEvent) {
      // A control that is disabled loses the focus, though the person has not left the card.
      hasFocus.current = target.matches(':disabled');
    },
  };
}
