import { useTranslations } from 'use-intl';
import type { Task } from '@/domain/task';
import { BackLink } from '../kit/back-link';
import { SplitPanes } from '../kit/split-panes';
import { ReviewButton } from '../reviews/review-button';
import { hrefOfItsRun } from '../runs/links';
import { useSearchBackHref } from '../search/search-link';
import { Assignee } from '../team/assignee';
import { Viewers } from '../team/presence';
import { IssueLink } from './issue-link';
import { MainPanel } from './main-panel';
import { RaceNotice } from './race-notice';
import { SidePanels } from './side-panels';
import { StatusLine } from './status-line';
import { StepBar } from './step-bar';
import { TaskMenu } from './task-menu';

export function DesktopTask({ task }: { task: Task }) {
  const t = useTranslations('task');
  const backToRun = useTranslations('runChat')('backToRun');
  const runHref = hrefOfItsRun(task);
  const searchHref = useSearchBackHref();
  const backToSearch = useTranslations('search')('back');
  return (
    <>
      <header className="flex shrink-0 flex-wrap items-center gap-x-3 gap-y-1 border-b py-2 pr-2.5 pl-4">
        <div className="flex min-w-0 flex-1 basis-80 items-center gap-3">
          {searchHref && <BackLink href={searchHref} label={backToSearch} className="-mr-2 -ml-1.5" />}
          {runHref && !searchHref && <BackLink href={runHref} label={backToRun} className="-mr-2 -ml-1.5" />}
          <div className="min-w-0 flex-1">
            <h1 className="truncate font-semibold text-[15px]">{task.title}</h1>
            <StatusLine task={task} className="mt-0.5 min-h-6 text-xs">
              {task.issue && <IssueLink issue={task.issue} />}
            </StatusLine>
          </div>
          <Viewers taskId={task.id} />
          <Assignee task={task} />
        </div>
        {!task.entrantOfId && <StepBar task={task} />}
        <div className="ml-auto flex items-center gap-1.5">
          <ReviewButton task={task} />
          <TaskMenu task={task} />
        </div>
      </header>
      <RaceNotice task={task} />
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
