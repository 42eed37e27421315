import { type KeyboardEvent, Suspense, useId, useState } from 'react';
import { useTranslations } from 'use-intl';
import type { Task } from '@/domain/task';
import { ThreadCount } from '../changes/thread-count';
import { Loading } from '../kit/feedback';
import { panels } from './panels';
import { type PanelName, showPanel, useChosenPanel } from './shown-panel';

const TAB_KEY = 'taskproof.task-tab';

const panelNamed = (wanted: string | null | undefined) => panels.find(({ name }) => name === wanted);

/** The tabs beside the chat on a desktop. A task opens on the one that this browser chose last. */
export function SidePanels({ task }: { task: Task }) {
  const t = useTranslations('task');
  const id = useId();
  const [savedName] = useState(() => localStorage.getItem(TAB_KEY));
  const current = panelNamed(useChosenPanel(task.id)) ?? panelNamed(savedName) ?? panels[0];
  const tabId = (name: PanelName) => `${id}-${name}`;

  function choose(name: PanelName) {
    localStorage.setItem(TAB_KEY, name);
    showPanel(task.id, name);
  }

  function onKeyDown(event: KeyboardEvent, index: number) {
    const next = { ArrowLeft: index - 1, ArrowRight: (index + 1) % panels.length, Home: 0, End: -1 }[event.key];
    const panel = next !== undefined && panels.at(next);
    if (!panel || event.altKey || event.metaKey) return;
    event.preventDefault();
    choose(panel.name);
    document.getElementById(tabId(panel.name))?.focus();
  }

  return (
    <>
      <div
        role="tablist"
        aria-label={t('panels')}
        className="@container flex min-h-11 shrink-0 items-center gap-0.5 overflow-x-auto border-b px-2"
      >
        {panels.map(({ name, icon: Icon }, index) => (
          <button
            key={name}
            id={tabId(name)}
            type="button"
            role="tab"
            aria-selected={name === current.name}
            aria-controls={id}
            tabIndex={name === current.name ? 0 : -1}
            title={t(`panel.${name}`)}
            onClick={() => choose(name)}
            onKeyDown={(event) => onKeyDown(event, index)}
            className="target group relative flex min-h-7 items-center gap-1.5 whitespace-nowrap rounded-md px-2 @md:px-2.5 font-medium text-muted hover:text-ink aria-selected:bg-wash aria-selected:text-ink"
          >
            <Icon className="@min-[26rem]:@max-xl:hidden" />{' '}
            <span className="@max-[26rem]:group-aria-[selected=false]:sr-only">{t(`panel.${name}`)}</span>
            {name === 'changes' && <ThreadCount task={task} />}
          </button>
        ))}
      </div>
      <div
        key={current.name}
        id={id}
        role="tabpanel"
        aria-labelledby={tabId(current.name)}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it may hold nothing else that takes the focus
        tabIndex={0}
        className="flex min-h-0 flex-1 flex-col -outline-offset-2"
      >
        <Suspense fallback={<Loading />}>
          <current.Panel task={task} />
        </Suspense>
      </div>
    </>
  );
}
