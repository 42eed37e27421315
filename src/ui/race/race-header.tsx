import type { ReactNode } from 'react';
import { useTranslations } from 'use-intl';
import { awaitsWinner } from '@/domain/race-summary';
import type { Task } from '@/domain/task';
import { BackLink } from '../kit/back-link';
import { useIsPhone } from '../kit/use-media';
import { IssueLink } from '../task/issue-link';
import { StepBar, StepPicker } from '../task/step-bar';
import { TaskMenu } from '../task/task-menu';
import { TaskStatusBadge } from '../task/task-status';
import { useListAddress } from '../task-list/list-address';
import { Assignee } from '../team/assignee';
import { Viewers } from '../team/presence';

export function RaceHeader({ task, children }: { task: Task; children: ReactNode }) {
  const t = useTranslations();
  const listHref = useListAddress();
  const isPhone = useIsPhone();
  const back = awaitsWinner(task) ? (
    isPhone && <BackLink href={listHref} label={t('task.back')} />
  ) : (
    <BackLink href={`/tasks/${task.id}`} label={t('race.backToTask')} className="md:-mr-2 md:-ml-1.5" />
  );
  const status = (
    <section aria-label={t('status.line')} className="flex min-h-6 min-w-0 items-center gap-1.5 text-xs">
      <TaskStatusBadge task={task} />
      {task.issue && !isPhone && <IssueLink issue={task.issue} />}
    </section>
  );

  if (isPhone) {
    return (
      <header className="shrink-0 border-b">
        <div className="flex min-h-13 items-center px-0.5 py-1">
          {back}
          <h1 className="wrap-anywhere mr-2 line-clamp-2 flex-1 font-semibold text-sm leading-tight">{task.title}</h1>
          <StepPicker task={task} />
          <TaskMenu task={task} offersPalette />
        </div>
        <div className="-mt-1 flex flex-wrap items-center justify-between gap-1.5 px-3 pb-1.5">
          {status}
          {children}
        </div>
      </header>
    );
  }
  return (
    <header className="flex shrink-0 flex-wrap items-center gap-x-3 gap-y-1 border-b py-2 pr-2.5 pl-4">
      {back}
      <div className="min-w-0 flex-1 basis-64">
        <h1 className="mb-0.5 truncate font-semibold text-[15px]">{task.title}</h1>
        {status}
      </div>
      <Viewers taskId={task.id} />
      <Assignee task={task} />
      <StepBar task={task} />
      {children}
      <TaskMenu task={task} />
    </header>
  );
}
