import { useSortable } from '@dnd-kit/sortable';
import { CSS } from '@dnd-kit/utilities';
import clsx from 'clsx';
import { ArrowDown, ArrowUp, GripVertical } from 'lucide-react';
import { useTranslations } from 'use-intl';
import type { Step } from '@/domain/workflow';
import { IconButton } from '../kit/button';
import { useIsPhone } from '../kit/use-media';
import { moveStep } from './draft';
import { useEditor, useNameOf } from './editor-context';
import { FaultMark, RoleMarks, StepDot } from './step-marks';
import type { KeyboardReorder } from './use-keyboard-reorder';

export function StepRow({ step, index, keyboard }: { step: Step; index: number; keyboard: KeyboardReorder }) {
  const t = useTranslations('editorSteps');
  const { edit, selectedStepId, isReadOnly, isLocked, apply, select } = useEditor();
  const isPhone = useIsPhone();
  const name = useNameOf()(step);
  const sortable = useSortable({ id: step.id, disabled: isLocked });
  const isSelected = step.id === selectedStepId;
  const isLifted = sortable.isDragging || keyboard.liftedStepId === step.id;
  const moveTo = (to: number) => ({
    disabled: isLocked || !edit.draft.steps[to],
    className: 'disabled:opacity-25!',
    onClick: () => apply((now) => moveStep(now, index, to)),
  });
  return (
    <li
      ref={sortable.setNodeRef}
      style={{ transform: CSS.Translate.toString(sortable.transform), transition: sortable.transition }}
      className={clsx(
        'relative flex items-center rounded-md',
        isLifted && 'z-10 bg-raised shadow-float',
        !isLifted && (isSelected ? 'bg-accent-wash' : 'hover:bg-wash'),
      )}
    >
      <button
        type="button"
        aria-current={isSelected}
        onClick={() => select({ stepId: step.id })}
        className="target flex min-h-8 min-w-0 flex-1 items-center gap-2.75 rounded-md pr-1 pl-2.75 -outline-offset-2"
      >
        <StepDot color={step.color} />
        <span className="mr-auto truncate">{name}</span>
        <FaultMark stepId={step.id} />
        <RoleMarks step={step} iconsOnly={!isPhone} />
      </button>
      {!isReadOnly && isPhone && (
        <>
          <IconButton icon={ArrowUp} label={t('moveUp', { name })} {...moveTo(index - 1)} />
          <IconButton icon={ArrowDown} label={t('moveDown', { name })} {...moveTo(index + 1)} />
        </>
      )}
      {!isReadOnly && !isPhone && (
        <IconButton
          ref={sortable.setActivatorNodeRef}
          icon={GripVertical}
          label={t('reorder', { name })}
          className="cursor-grab! touch-none"
          {...sortable.attributes}
          {...sortable.listeners}
          {...keyboard.handleProps(step, index)}
        />
      )}
    </li>
  );
}
