import { useSearchParams } from 'next/navigation';
import { useTranslations } from 'use-intl';
import type { Task } from '@/domain/task';
import { api } from '@/store/api';
import { BackLink } from '../kit/back-link';
import { QueryFallback } from '../kit/feedback';
import { useIsPhone } from '../kit/use-media';
import { TaskMenu } from '../task/task-menu';
import { TaskStatusBadge, TaskStatusIcon } from '../task/task-status';
import { ProjectName } from '../team/project-name';
import { PlanView } from './plan-view';
import { RunHistory } from './run-history';
import { RunView } from './run-view';
import { ScheduleDetails } from './schedule-details';
import { useLiveQuery } from './use-live-query';

/** The page of a task that has a schedule: one run, the latest unless another is chosen, beside all the others. */
export default function ScheduledTask({ task }: { task: Task }) {
  const t = useTranslations('runs');
  const isPhone = useIsPhone();
  const runId = useSearchParams().get('run') ?? task.schedule?.lastRun?.id;
  const query = useLiveQuery(['schedule', task.id, task.revision], () => api.schedules.get.query({ id: task.id }));
  const scheduled = query.data;
  return (
    <>
      <header className="flex min-h-13 shrink-0 items-center gap-1 border-b px-0.5 md:gap-3 md:px-2.5">
        <BackLink href="/runs" label={t('back')} className="md:-mr-2" />
        {isPhone && <TaskStatusIcon task={task} />}
        <div className="min-w-0 max-md:ml-1 max-md:flex-1">
          {isPhone && <ProjectName />}
          <h1 className="wrap-anywhere line-clamp-2 font-semibold text-sm leading-tight">{task.title}</h1>
        </div>
        {!isPhone && <TaskStatusBadge task={task} />}
        <TaskMenu task={task} className="ml-auto" />
      </header>
      {scheduled ? (
        <div className="min-h-0 flex-1 overflow-y-auto pb-[env(safe-area-inset-bottom)] lg:flex">
          <div key={runId} className="flex min-w-0 flex-1 flex-col p-4 md:p-6 lg:overflow-y-auto">
            <div className="mx-auto flex w-full max-w-4xl flex-col gap-4">
              {runId ? <RunView task={task} runId={runId} /> : <PlanView scheduled={scheduled} />}
            </div>
          </div>
          <aside className="shrink-0 divide-y max-lg:border-t lg:w-80 lg:overflow-y-auto lg:border-l">
            <ScheduleDetails task={task} scheduled={scheduled} />
            <RunHistory task={task} shownId={runId} />
          </aside>
        </div>
      ) : (
        <QueryFallback query={query} />
      )}
    </>
  );
}
