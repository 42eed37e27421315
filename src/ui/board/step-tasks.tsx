import clsx from 'clsx';
import type { ReactNode } from 'react';
import { useTranslations } from 'use-intl';
import type { Task } from '@/domain/task';
import { completesTask, type Step, startsAgent, type Workflow } from '@/domain/workflow';
import { StatusIcon } from '../kit/badge';
import { Button } from '../kit/button';
import { ErrorNote } from '../kit/feedback';
import { stepColour } from '../kit/step-colour';
import { useHasRole } from '../shell/me';
import { stepLook } from '../task/task-status';
import { isFiltered } from '../task-list/task-filter';
import { BulkMove } from './bulk-move';
import { useBoardFilter, useStepTasks } from './use-step-tasks';

interface StepTasksProps {
  workflow: Workflow;
  step: Step;
  headingClass: string;
  listClass: string;
  renderTask(task: Task): ReactNode;
}

function purposeOf(workflow: Workflow, step: Step) {
  if (completesTask(workflow, step)) return 'completes';
  return startsAgent(step) ? 'starts' : 'holds';
}

/** A step's heading and tasks: a column on a desktop, a group on a phone. */
export function StepTasks({ workflow, step, headingClass, listClass, renderTask }: StepTasksProps) {
  const t = useTranslations('board');
  const { tasks, pages } = useStepTasks(step.id);
  const filtered = isFiltered(useBoardFilter());
  const mayMove = useHasRole('member');
  const colour = stepColour(step.color);
  const purpose = purposeOf(workflow, step);
  return (
    <>
      <header className={clsx('group/step flex shrink-0 items-center gap-2', headingClass)}>
        <h2 tabIndex={-1} data-step-heading={step.id} className="flex min-w-0 flex-1 items-center gap-2 font-medium">
          <span style={{ color: colour }} className={clsx(colour && '*:text-inherit!')}>
            <StatusIcon {...stepLook(workflow, step)} />
          </span>
          <span className="truncate">{step.name}</span>
          <span className="shrink-0 font-normal text-muted tabular-nums">
            {t('count', { count: tasks.length, more: String(pages.hasNextPage) })}
            {step.wipLimit > 0 && t('limit', { limit: step.wipLimit })}
          </span>
        </h2>
        <BulkMove workflow={workflow} step={step} tasks={tasks} />
      </header>
      <div className={listClass}>
        {tasks.map(renderTask)}
        {tasks.length === 0 && (
          <p className="px-2 py-2.5 text-muted text-xs max-md:px-4">
            {t(filtered ? 'empty.filtered' : `empty.${mayMove ? purpose : 'holds'}`)}
          </p>
        )}
        <ErrorNote error={pages.error} />
        {pages.hasNextPage && (
          <Button variant="ghost" busy={pages.isFetchingNextPage} onClick={() => pages.fetchNextPage()}>
            {t('showMore')}
          </Button>
        )}
      </div>
    </>
  );
}
