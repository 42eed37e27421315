import clsx from 'clsx';
import { ChevronDown, ChevronRight } from 'lucide-react';
import { Fragment } from 'react';
import { useTranslations } from 'use-intl';
import type { Task } from '@/domain/task';
import { movesTask } from '@/domain/transition';
import type { Step, Workflow } from '@/domain/workflow';
import { busyLook, StatusIcon } from '../kit/badge';
import { Button } from '../kit/button';
import { Menu } from '../kit/menu';
import { useHasRole } from '../shell/me';
import { isOffered } from './offered-steps';
import { stepLook } from './task-status';
import { useMoveTask } from './use-move-task';
import { useWorkflowOf } from './use-workflow-of';

function changesTask(workflow: Workflow, task: Task, step: Step) {
  return movesTask(workflow, task, step) && isOffered(workflow, task, step);
}

/** The part of a menu that moves a task. */
export function useMoveMenu(task: Task) {
  const t = useTranslations('task');
  const workflow = useWorkflowOf(task);
  const move = useMoveTask();
  const items = workflow?.steps.map((step) => ({
    label: step.name,
    icon: stepLook(workflow, step).icon,
    disabled: task.archived || !changesTask(workflow, task, step),
    onSelect: () => move.run(task.id, step.id),
  }));
  return { label: t('moveTo'), items: items ?? [], busy: move.busy };
}

/** The workflow's steps, on a desktop. Choosing one moves the task. */
export function StepBar({ task }: { task: Task }) {
  const t = useTranslations('task');
  const workflow = useWorkflowOf(task);
  const move = useMoveTask();
  const mayMove = useHasRole('member') && !task.archived;
  return (
    <nav aria-label={t('steps')} className="flex flex-wrap items-center">
      {workflow?.steps.map((step, index) => {
        const isCurrent = step.id === task.stepId;
        const look = stepLook(workflow, step);
        const isAvailable = !move.busy && changesTask(workflow, task, step);
        return (
          <Fragment key={step.id}>
            {index > 0 && <ChevronRight className="size-3.5 text-edge" />}
            <button
              type="button"
              aria-current={isCurrent && 'step'}
              title={isCurrent ? undefined : t('moveToStep', { step: step.name })}
              disabled={!mayMove}
              // Not `disabled`, which would drop the focus from the step that was just chosen.
              aria-disabled={!mayMove || !isAvailable}
              onClick={() => {
                if (isAvailable) void move.run(task.id, step.id);
              }}
              className={clsx(
                'target flex min-h-7 items-center gap-1.5 rounded-full border px-2.5 font-medium',
                isCurrent
                  ? 'border-edge bg-raised shadow-card'
                  : 'border-transparent text-muted aria-[disabled=false]:hover:bg-wash aria-[disabled=false]:hover:text-ink',
              )}
            >
              <StatusIcon
                {...(move.args?.[1] === step.id ? busyLook : { ...look, tone: isCurrent ? look.tone : 'neutral' })}
                className="size-3.5"
              />
              <span className="max-w-40 truncate">{step.name}</span>
            </button>
          </Fragment>
        );
      })}
    </nav>
  );
}

/** The step bar's place on a phone. */
export function StepPicker({ task }: { task: Task }) {
  const t = useTranslations('task');
  const move = useMoveMenu(task);
  const mayMove = useHasRole('member') && !task.archived;
  const step = useWorkflowOf(task)?.steps.find(({ id }) => id === task.stepId)?.name ?? task.step;
  if (!mayMove) return <span className="max-w-28 shrink-0 truncate px-1.5 text-muted text-sm">{step}</span>;
  const trigger = (
    <Button
      variant="ghost"
      aria-label={t('currentStep', { step })}
      busy={move.busy}
      className="px-1.5! text-ink! text-sm"
    >
      <span className="max-w-28 truncate">{step}</span> <ChevronDown className="size-3.5 text-muted" />
    </Button>
  );
  return <Menu trigger={trigger} groups={[move]} />;
}
