import { type KeyboardEvent, useLayoutEffect, useState } from 'react';
import { useTranslations } from 'use-intl';
import type { Step } from '@/domain/workflow';
import { moveStep } from './draft';
import { useEditor, useNameOf } from './editor-context';

const OFFSETS: Partial<Record<string, number>> = { ArrowUp: -1, ArrowDown: 1 };

export type KeyboardReorder = ReturnType<typeof useKeyboardReorder>;

/**
 * Lifts, moves and drops a step by keys on its handle. dnd-kit's keyboard sensor begins to listen only after a timer,
 * so on a busy page it loses the keys that follow the first.
 */
export function useKeyboardReorder() {
  const t = useTranslations('editorSteps');
  const nameOf = useNameOf();
  const { edit, isLocked, apply } = useEditor();
  const total = edit.draft.steps.length;
  const [lifted, setLifted] = useState<{ stepId: string; from: number } | null>(null);
  const [announcement, setAnnouncement] = useState('');

  // The focus is on the lifted step's handle, which a long list would carry out of view.
  const liftedIndex = edit.draft.steps.findIndex(({ id }) => id === lifted?.stepId);
  useLayoutEffect(() => {
    if (liftedIndex >= 0) document.activeElement?.scrollIntoView({ block: 'nearest' });
  }, [liftedIndex]);

  function handleProps(step: Step, index: number) {
    const isLifted = lifted?.stepId === step.id;
    const announce = (key: 'dragOver' | 'dropped' | 'dragCancelled', position: number) =>
      setAnnouncement(t(key, { name: nameOf(step), number: position + 1, total }));
    const moveTo = (position: number) => apply((now) => moveStep(now, index, position));

    function onKeyDown(event: KeyboardEvent) {
      if (isLocked) return;
      const offset = OFFSETS[event.key];
      if (event.key === ' ' || event.key === 'Enter') {
        if (event.repeat) return event.preventDefault();
        setLifted(isLifted ? null : { stepId: step.id, from: index });
        announce(isLifted ? 'dropped' : 'dragOver', index);
      } else if (isLifted && offset) {
        const position = Math.min(Math.max(index + offset, 0), total - 1);
        moveTo(position);
        announce('dragOver', position);
      } else if (isLifted && event.key === 'Escape') {
        moveTo(lifted.from);
        setLifted(null);
        announce('dragCancelled', lifted.from);
      } else {
        return;
      }
      event.preventDefault();
    }

    function onBlur() {
      if (!isLifted) return;
      setLifted(null);
      announce('dropped', index);
    }

    return { 'aria-pressed': isLifted, onKeyDown, onBlur };
  }

  return { liftedStepId: lifted?.stepId, announcement, handleProps };
}
