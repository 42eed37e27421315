import { useTranslations } from 'use-intl';
import type { Task } from '@/domain/task';
import { BackLink } from '../kit/back-link';
import { SplitPanes } from '../kit/split-panes';
import { hrefOfItsRun } from '../runs/links';
import { useSearchBackHref } from '../search/search-link';
import { Assignee } from '../team/assignee';
import { Viewers } from '../team/presence';
import { AxesBar } from './axes';
import { DeliveryLink } from './delivery-link';
import { IssueLink } from './issue-link';
import { MainPanel } from './main-panel';
import { SidePanels } from './side-panels';
import { StepBar } from './step-bar';
import { TaskMenu } from './task-menu';
import { TaskStatusBadge } from './task-status';

export function DesktopTask({ task }: { task: Task }) {
  const t = useTranslations('task');
  const backToRun = useTranslations('runChat')('backToRun');
  const runHref = hrefOfItsRun(task);
  const searchHref = useSearchBackHref();
  const backToSearch = useTranslations('search')('back');
  return (
    <>
      <header className="flex min-h-13 shrink-0 flex-wrap items-center gap-x-3 gap-y-1 border-b py-1.5 pr-2.5 pl-4">
        <div className="flex min-w-0 flex-1 basis-72 items-center gap-3">
          {searchHref && <BackLink href={searchHref} label={backToSearch} className="-mr-2 -ml-1.5" />}
          {runHref && !searchHref && <BackLink href={runHref} label={backToRun} className="-mr-2 -ml-1.5" />}
          <h1 className="truncate font-semibold text-sm">{task.title}</h1>
          <TaskStatusBadge task={task} />
          <Assignee task={task} />
          <Viewers taskId={task.id} className="ml-auto" />
        </div>
        <StepBar task={task} />
        <TaskMenu task={task} />
      </header>
      <AxesBar task={task}>
        {task.issue && <IssueLink issue={task.issue} />}
        <DeliveryLink task={task} className="rounded-xl" />
      </AxesBar>
      <SplitPanes
        storageKey="taskproof.chat-share"
        label={t('resize')}
        shares={{ least: 30, usual: 56, most: 78 }}
        first={<MainPanel task={task} />}
        second={<SidePanels task={task} />}
      />
    </>
  );
}
