import { Ellipsis, GitPullRequest, MessageSquare } from 'lucide-react';
import { useTranslations } from 'use-intl';
import type { Task } from '@/domain/task';
import { ThreadCount } from '../changes/thread-count';
import { BottomBar, bottomItemClass } from '../kit/bottom-bar';
import { Menu } from '../kit/menu';
import { panels } from './panels';
import { type PanelName, showPanel } from './shown-panel';

/** A review can do without these, so they leave the bar to the panels that it needs. */
const UNDER_MORE: PanelName[] = ['files', 'terminal', 'details'];

/** The way between a task's panels on a phone. */
export function PanelBar({ task, current }: { task: Task; current: PanelName }) {
  const t = useTranslations();
  const all = [{ name: 'chat', icon: task.provesPull ? GitPullRequest : MessageSquare }, ...panels] as const;
  const labelOf = (name: PanelName) =>
    t(name === 'chat' && task.provesPull ? 'task.pullRequestTab' : `task.panel.${name}`);
  const inBar = all.filter(({ name }) => !UNDER_MORE.includes(name));
  const moreItems = all
    .filter(({ name }) => UNDER_MORE.includes(name))
    .map(({ name, icon }) => ({ label: labelOf(name), icon, onSelect: () => showPanel(task.id, name) }));
  const isUnderMore = UNDER_MORE.includes(current);
  return (
    <BottomBar label={t('task.panels')}>
      {inBar.map(({ name, icon: Icon }) => (
        <button
          key={name}
          type="button"
          aria-current={name === current}
          onClick={() => showPanel(task.id, name)}
          className={bottomItemClass(name === current)}
        >
          <Icon /> {labelOf(name)}
          {name === 'changes' && <ThreadCount task={task} className="absolute top-1 left-1/2 ml-1" />}
        </button>
      ))}
      <Menu
        groups={[{ items: moreItems }]}
        trigger={
          <button type="button" aria-current={isUnderMore} className={bottomItemClass(isUnderMore)}>
            <Ellipsis /> {t('shell.more')}
          </button>
        }
      />
    </BottomBar>
  );
}
