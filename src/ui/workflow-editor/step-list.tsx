import {
  type Active,
  closestCenter,
  DndContext,
  type Modifier,
  type Over,
  PointerSensor,
  useSensor,
  useSensors,
} from '@dnd-kit/core';
import { SortableContext, verticalListSortingStrategy } from '@dnd-kit/sortable';
import { useTranslations } from 'use-intl';
import { stepIndex } from '@/domain/workflow';
import { moveStep } from './draft';
import { useEditor, useNameOf } from './editor-context';
import { StepRow } from './step-row';
import { useKeyboardReorder } from './use-keyboard-reorder';

const upAndDownOnly: Modifier = ({ transform }) => ({ ...transform, x: 0 });

export function StepList() {
  const t = useTranslations('editorSteps');
  const nameOf = useNameOf();
  const { edit, apply } = useEditor();
  const { steps } = edit.draft;
  const sensors = useSensors(useSensor(PointerSensor, { activationConstraint: { distance: 3 } }));
  const keyboard = useKeyboardReorder();
  const indexOf = ({ id }: Active | Over) => stepIndex(edit.draft, String(id));
  const announce =
    (key: 'dragOver' | 'dropped' | 'dragCancelled') =>
    ({ active, over }: { active: Active; over?: Over | null }) =>
      t(key, { name: nameOf(steps[indexOf(active)]), number: indexOf(over ?? active) + 1, total: steps.length });

  return (
    <DndContext
      sensors={sensors}
      modifiers={[upAndDownOnly]}
      collisionDetection={closestCenter}
      accessibility={{
        screenReaderInstructions: { draggable: t('dragHelp') },
        announcements: {
          onDragStart: announce('dragOver'),
          onDragOver: announce('dragOver'),
          onDragEnd: announce('dropped'),
          onDragCancel: announce('dragCancelled'),
        },
      }}
      onDragEnd={({ active, over }) => {
        if (over) apply((now) => moveStep(now, indexOf(active), indexOf(over)));
      }}
    >
      <SortableContext items={steps} strategy={verticalListSortingStrategy}>
        <ol aria-label={t('title')} className="flex flex-col gap-0.5">
          {steps.map((step, index) => (
            <StepRow key={step.id} step={step} index={index} keyboard={keyboard} />
          ))}
        </ol>
      </SortableContext>
      <p aria-live="assertive" className="sr-only">
        {keyboard.announcement}
      </p>
    </DndContext>
  );
}
