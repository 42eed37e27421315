import { Suspense } from 'react';
import { useTranslations } from 'use-intl';
import type { Task } from '@/domain/task';
import { BackLink } from '../kit/back-link';
import { Loading } from '../kit/feedback';
import { ReviewButton } from '../reviews/review-button';
import { hrefOfItsRun } from '../runs/links';
import { useSearchBackHref } from '../search/search-link';
import { useListAddress } from '../task-list/list-address';
import { ViewersButton } from '../team/presence';
import { ProjectName } from '../team/project-name';
import { MainPanel } from './main-panel';
import { PanelBar } from './panel-bar';
import { panels } from './panels';
import { RaceNotice } from './race-notice';
import { useChosenPanel } from './shown-panel';
import { StatusLine } from './status-line';
import { StepPicker } from './step-bar';
import { TaskMenu } from './task-menu';

export function PhoneTask({ task }: { task: Task }) {
  const t = useTranslations('task');
  const backToRun = useTranslations('runChat')('backToRun');
  const runHref = hrefOfItsRun(task);
  const listHref = useListAddress();
  const searchHref = useSearchBackHref();
  const backToSearch = useTranslations('search')('back');
  const current = useChosenPanel(task.id) ?? 'chat';
  const Panel = panels.find(({ name }) => name === current)?.Panel;
  return (
    <>
      <header className="shrink-0 border-b">
        <div className="flex min-h-13 items-center px-0.5 py-1">
          {searchHref ? (
            <BackLink href={searchHref} label={backToSearch} />
          ) : (
            <BackLink href={runHref ?? listHref} label={runHref ? backToRun : t('back')} />
          )}
          <div className="mr-2 min-w-0 flex-1">
            <ProjectName />
            <h1 className="wrap-anywhere line-clamp-2 font-semibold text-sm leading-tight">{task.title}</h1>
          </div>
          {!task.entrantOfId && <StepPicker task={task} />}
          <TaskMenu task={task} offersPalette />
        </div>
        <div className="-mt-1 flex items-center gap-1.5 pr-1.5 pb-1.5 pl-3">
          <StatusLine task={task} className="flex-1" />
          <ViewersButton taskId={task.id} />
          <ReviewButton task={task} isCompact />
        </div>
      </header>
      <RaceNotice task={task} />
      <div className="relative flex min-h-0 flex-1 flex-col">
        {/* The chat stays laid out beneath another panel, so that it keeps its place. */}
        <div inert={current !== 'chat'} className="flex min-h-0 flex-1 flex-col inert:invisible">
          <MainPanel task={task} />
        </div>
        {Panel && (
          <div className="absolute inset-0 flex flex-col bg-surface">
            <Suspense fallback={<Loading />}>
              <Panel task={task} />
            </Suspense>
          </div>
        )}
      </div>
      <PanelBar task={task} current={current} />
    </>
  );
}
