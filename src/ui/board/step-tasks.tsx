import clsx from 'clsx';
import type { ReactNode } from 'react';
import { useTranslations } from 'use-intl';
import type { Task } from '@/domain/task';
import { completesTask, type Step, startsAgent, type Workflow } from '@/domain/workflow';
import { StatusIcon } from '../kit/badge';
import { Button } from '../kit/button';
import { ErrorNote } from '../kit/feedback';
import { stepLook } from '../task/task-status';
import { isFiltered, useBoardFilter } from './board-filter';
import { useStepTasks } from './use-step-tasks';

interface StepTasksProps {
  workflow: Workflow;
  step: Step;
  headingClass: string;
  listClass: string;
  renderTask(task: Task): ReactNode;
}

/** A step's heading and tasks: a column on a desktop, a group on a phone. */
export function StepTasks({ workflow, step, headingClass, listClass, renderTask }: StepTasksProps) {
  const t = useTranslations('board');
  const { tasks, pages } = useStepTasks(step.id);
  const filtered = useBoardFilter(isFiltered);
  const purpose = completesTask(workflow, step) ? 'completes' : startsAgent(step) ? 'starts' : 'holds';
  return (
    <>
      <h2 className={clsx('flex shrink-0 items-center gap-2 font-medium', headingClass)}>
        <StatusIcon {...stepLook(workflow, step)} />
        {step.name}
        <span className="font-normal text-muted tabular-nums">
          {t('count', { count: tasks.length, more: String(pages.hasNextPage) })}
        </span>
      </h2>
      <div className={listClass}>
        {tasks.map(renderTask)}
        {tasks.length === 0 && (
          <p className="px-2 py-2.5 text-muted text-xs max-md:px-4">
            {t(filtered ? 'empty.filtered' : `empty.${purpose}`)}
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
