import { GitPullRequest, MessageSquare } from 'lucide-react';
import { Suspense } from 'react';
import { useTranslations } from 'use-intl';
import type { Task } from '@/domain/task';
import { ThreadCount } from '../changes/thread-count';
import { BackLink } from '../kit/back-link';
import { BottomBar, bottomItemClass } from '../kit/bottom-bar';
import { Loading } from '../kit/feedback';
import { hrefOfItsRun } from '../runs/links';
import { useSearchBackHref } from '../search/search-link';
import { ViewersButton } from '../team/presence';
import { ProjectName } from '../team/project-name';
import { AxesBar } from './axes';
import { DeliveryLink } from './delivery-link';
import { MainPanel } from './main-panel';
import { panels } from './panels';
import { showPanel, useChosenPanel } from './shown-panel';
import { StepPicker } from './step-bar';
import { TaskMenu } from './task-menu';
import { TaskStatusIcon } from './task-status';

export function PhoneTask({ task }: { task: Task }) {
  const t = useTranslations('task');
  const backToRun = useTranslations('runChat')('backToRun');
  const runHref = hrefOfItsRun(task);
  const searchHref = useSearchBackHref();
  const backToSearch = useTranslations('search')('back');
  const current = useChosenPanel(task.id) ?? 'chat';
  const Panel = panels.find(({ name }) => name === current)?.Panel;
  const tabs = [{ name: 'chat', icon: task.provesPull ? GitPullRequest : MessageSquare }, ...panels] as const;
  return (
    <>
      <header className="flex min-h-13 shrink-0 items-center border-b px-0.5">
        {searchHref ? (
          <BackLink href={searchHref} label={backToSearch} />
        ) : (
          <BackLink href={runHref ?? '/'} label={runHref ? backToRun : t('back')} />
        )}
        <TaskStatusIcon task={task} />
        <div className="mx-2 min-w-0 flex-1">
          <ProjectName />
          <h1 className="wrap-anywhere line-clamp-2 font-semibold text-sm leading-tight">{task.title}</h1>
        </div>
        <StepPicker task={task} />
        <TaskMenu task={task} offersPalette />
      </header>
      <AxesBar task={task}>
        <ViewersButton taskId={task.id} />
      </AxesBar>
      {current !== 'changes' && <DeliveryLink task={task} className="shrink-0 border-b py-1.5 pr-3 pl-4" />}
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
      <BottomBar label={t('panels')}>
        {tabs.map(({ name, icon: Icon }) => (
          <button
            key={name}
            type="button"
            aria-current={name === current}
            onClick={() => showPanel(task.id, name)}
            className={bottomItemClass(name === current)}
          >
            <Icon /> {t(name === 'chat' && task.provesPull ? 'pullRequestTab' : `panel.${name}`)}
            {name === 'changes' && <ThreadCount task={task} className="absolute top-1 left-1/2 ml-1" />}
          </button>
        ))}
      </BottomBar>
    </>
  );
}
