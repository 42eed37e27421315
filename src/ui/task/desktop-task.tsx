import { Tabs } from 'radix-ui';
import { Suspense, useState } from 'react';
import { Panel as Pane, PanelGroup, PanelResizeHandle } from 'react-resizable-panels';
import { useTranslations } from 'use-intl';
import type { Task } from '@/domain/task';
import { ThreadCount } from '../changes/thread-count';
import { BackLink } from '../kit/back-link';
import { Loading } from '../kit/feedback';
import { hrefOfItsRun } from '../runs/links';
import { useSearchBackHref } from '../search/search-link';
import { Assignee } from '../team/assignee';
import { Viewers } from '../team/presence';
import { AxesBar } from './axes';
import { DeliveryLink } from './delivery-link';
import { IssueLink } from './issue-link';
import { MainPanel } from './main-panel';
import { panels } from './panels';
import { showPanel, useChosenPanel } from './shown-panel';
import { StepBar } from './step-bar';
import { TaskMenu } from './task-menu';
import { TaskStatusBadge } from './task-status';

const TAB_KEY = 'taskproof.task-tab';

const panelNamed = (wanted: string | null | undefined) => panels.find(({ name }) => name === wanted);

export default function DesktopTask({ task }: { task: Task }) {
  const t = useTranslations('task');
  const backToRun = useTranslations('runChat')('backToRun');
  const runHref = hrefOfItsRun(task);
  const searchHref = useSearchBackHref();
  const backToSearch = useTranslations('search')('back');
  const [savedName] = useState(() => localStorage.getItem(TAB_KEY));
  const chosenName = useChosenPanel(task.id);
  const current = panelNamed(chosenName) ?? panelNamed(savedName) ?? panels[0];
  function choose(name: string) {
    localStorage.setItem(TAB_KEY, name);
    showPanel(task.id, (panelNamed(name) ?? current).name);
  }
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
      <PanelGroup autoSaveId="taskproof.task" direction="horizontal" className="min-h-0 flex-1">
        <Pane id="chat" defaultSize={56} minSize={30} className="flex flex-col">
          <MainPanel task={task} />
        </Pane>
        <PanelResizeHandle aria-label={t('resize')} className="w-px bg-line transition-colors hover:bg-accent" />
        <Pane id="side" minSize={22}>
          <Tabs.Root value={current.name} onValueChange={choose} className="flex h-full flex-col">
            <Tabs.List
              aria-label={t('panels')}
              className="@container flex min-h-11 shrink-0 items-center gap-1 overflow-x-auto border-b px-2"
            >
              {panels.map(({ name, icon: Icon }) => (
                <Tabs.Trigger
                  key={name}
                  value={name}
                  title={t(`panel.${name}`)}
                  className="target group relative flex min-h-7 items-center gap-1.5 whitespace-nowrap rounded-md px-2.5 font-medium text-muted hover:text-ink aria-selected:bg-wash aria-selected:text-ink"
                >
                  <Icon /> <span className="@max-md:group-aria-[selected=false]:sr-only">{t(`panel.${name}`)}</span>
                  {name === 'changes' && <ThreadCount task={task} />}
                </Tabs.Trigger>
              ))}
            </Tabs.List>
            {panels.map(({ name, Panel }) => (
              <Tabs.Content key={name} value={name} className="flex min-h-0 flex-1 flex-col -outline-offset-2">
                <Suspense fallback={<Loading />}>
                  <Panel task={task} />
                </Suspense>
              </Tabs.Content>
            ))}
          </Tabs.Root>
        </Pane>
      </PanelGroup>
    </>
  );
}
