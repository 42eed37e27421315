import {
  DndContext,
  type DragEndEvent,
  DragOverlay,
  MouseSensor,
  pointerWithin,
  TouchSensor,
  useDraggable,
  useDroppable,
  useSensor,
  useSensors,
} from '@dnd-kit/core';
import clsx from 'clsx';
import { useState } from 'react';
import type { Task } from '@/domain/task';
import type { Step, Workflow } from '@/domain/workflow';
import { useRuntime } from '@/store/runtime-store';
import { Link } from '../kit/link';
import { useHasRole } from '../shell/me';
import { isOffered } from '../task/offered-steps';
import { TaskMenu } from '../task/task-menu';
import { useMoveTask } from '../task/use-move-task';
import { StepTasks } from './step-tasks';
import { TaskSummary } from './task-summary';
import { useCardFocus } from './use-card-focus';
import { useDragAnnouncements } from './use-drag-announcements';

const cardClass = 'block rounded-lg border bg-raised p-3';

/** The board on a desktop. Cards are dragged by mouse or finger; from a keyboard, each card's menu moves it. */
export default function BoardColumns({ workflow }: { workflow: Workflow }) {
  const [draggedId, setDraggedId] = useState<string | null>(null);
  const dragged = useRuntime(({ project }) => (draggedId ? project.tasks[draggedId] : null));
  const move = useMoveTask();
  const announcements = useDragAnnouncements(workflow);
  const sensors = useSensors(
    useSensor(MouseSensor, { activationConstraint: { distance: 6 } }),
    useSensor(TouchSensor, { activationConstraint: { delay: 250, tolerance: 8 } }),
  );

  function drop({ over }: DragEndEvent) {
    setDraggedId(null);
    if (dragged && over && over.id !== dragged.stepId) void move.run(dragged.id, String(over.id));
  }

  return (
    <DndContext
      sensors={sensors}
      accessibility={{ announcements }}
      collisionDetection={pointerWithin}
      onDragStart={({ active }) => setDraggedId(String(active.id))}
      onDragEnd={drop}
      onDragCancel={() => setDraggedId(null)}
    >
      <div className="flex min-h-0 flex-1 gap-3 overflow-x-auto p-3">
        {workflow.steps.map((step) => (
          <Column
            key={step.id}
            workflow={workflow}
            step={step}
            movingId={draggedId ?? move.args?.[0]}
            isClosed={dragged ? !isOffered(workflow, dragged, step) : false}
          />
        ))}
      </div>
      <DragOverlay dropAnimation={null}>
        {dragged && (
          <div className={clsx(cardClass, 'rotate-1 cursor-grabbing shadow-float')}>
            <TaskSummary task={dragged} />
          </div>
        )}
      </DragOverlay>
    </DndContext>
  );
}

interface ColumnProps {
  workflow: Workflow;
  step: Step;
  movingId: string | undefined;
  /** The card that is being dragged cannot go here. */
  isClosed: boolean;
}

function Column({ workflow, step, movingId, isClosed }: ColumnProps) {
  const { setNodeRef, isOver } = useDroppable({ id: step.id, disabled: isClosed });
  return (
    <section
      ref={setNodeRef}
      aria-label={step.name}
      className={clsx(
        'flex min-w-56 flex-1 basis-0 flex-col rounded-xl transition-colors',
        isOver ? 'bg-accent-wash' : 'bg-canvas',
        isClosed && 'opacity-45',
      )}
    >
      <StepTasks
        workflow={workflow}
        step={step}
        headingClass="min-h-10 pr-1.5 pl-3.5"
        listClass="flex flex-col gap-2 overflow-y-auto px-2 pt-0.5 pb-2"
        renderTask={(task) => <Card key={task.id} task={task} isMoving={task.id === movingId} />}
      />
    </section>
  );
}

function Card({ task, isMoving }: { task: Task; isMoving: boolean }) {
  const mayMove = useHasRole('member') && !task.archived;
  const { setNodeRef, listeners } = useDraggable({ id: task.id, disabled: !mayMove || task.observed });
  const focus = useCardFocus(task);
  return (
    <article {...focus} aria-label={task.title} aria-busy={isMoving} className="group relative aria-busy:opacity-40">
      <Link
        ref={setNodeRef}
        {...listeners}
        href={`/tasks/${task.id}`}
        draggable={false}
        className={clsx(cardClass, 'shadow-card transition-colors hover:border-edge')}
      >
        <TaskSummary task={task} />
      </Link>
      <TaskMenu
        task={task}
        className="absolute top-1.5 right-1.5 pointer-fine:opacity-0 focus-visible:opacity-100 group-hover:opacity-100 aria-busy:opacity-100 aria-expanded:opacity-100"
      />
    </article>
  );
}
