import { MessageSquare } from 'lucide-react';
import { Suspense } from 'react';
import { useTranslations } from 'use-intl';
import type { Task } from '@/domain/task';
import { ChatPanel } from '../chat/chat-panel';
import { BackLink } from '../kit/back-link';
import { BottomBar, bottomItemClass } from '../kit/bottom-bar';
import { Loading } from '../kit/feedback';
import { hrefOfItsRun } from '../runs/links';
import { useSearchBackHref } from '../search/search-link';
import { ViewersButton } from '../team/presence';
import { ProjectName } from '../team/project-name';
import { AxesBar } from './axes';
import { panels } from './panels';
import { showPanel, useChosenPanel } from './shown-panel';
import { StepPicker } from './step-bar';
import { TaskMenu } from './task-menu';
import { TaskStatusIcon } from './task-status';

const tabs = [{ name: 'chat', icon: MessageSquare }, ...panels] as const;

export function PhoneTask({ task }: { task: Task }) {
  const t = useTranslations('task');
  const backToRun = useTranslations('run')('backToRun');
  const runHref = hrefOfItsRun(task);
  const searchHref = useSearchBackHref();
  const backToSearch = useTranslations('search')('back');
  const current = useChosenPanel(task.id) ?? 'chat';
  const Panel = panels.find(({ name }) => name === current)?.Panel;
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
      <div className="relative flex min-h-0 flex-1 flex-col">
        {/* The chat stays laid out beneath another panel, so that it keeps its place. */}
        <div inert={current !== 'chat'} className="flex min-h-0 flex-1 flex-col inert:invisible">
          <ChatPanel task={task} />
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
            <Icon /> {t(`panel.${name}`)}
          </button>
        ))}
      </BottomBar>
    </>
  );
}
