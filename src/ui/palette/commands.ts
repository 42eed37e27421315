import { Keyboard, type LucideIcon, MessageSquare, SquarePen } from 'lucide-react';
import { usePathname, useSearchParams } from 'next/navigation';
import { useTranslations } from 'use-intl';
import { useRuntime } from '@/store/runtime-store';
import { useIsPhone } from '../kit/use-media';
import { showsComparison } from '../race/links';
import { destinations } from '../shell/destinations';
import { useHasRole } from '../shell/me';
import { openNewTask } from '../shell/new-task';
import { useGo } from '../shell/use-go';
import { panels } from '../task/panels';
import { showPanel } from '../task/shown-panel';
import { openOverlay } from './overlay';

export interface Command {
  id: string;
  label: string;
  icon: LucideIcon;
  /** Pressed one after the other. */
  keys?: string[];
  isCurrent?: boolean;
  run(): void;
}

/** The task on screen, if it is shown with its steps and panels. */
export function useOpenTask() {
  const [, screen, taskId = ''] = usePathname().split('/');
  const address = useSearchParams();
  const task = useRuntime(({ project: { tasks } }) =>
    screen === 'tasks' && Object.hasOwn(tasks, taskId) ? tasks[taskId] : null,
  );
  if (!task || task.observed || showsComparison(task, address)) return null;
  return !task.schedule || address.has('work') ? task : null;
}

/** The commands that have keys. The listener, the sheet and the palette all read this one list. */
export function useKeyedCommands() {
  const t = useTranslations();
  const go = useGo();
  const task = useOpenTask();
  const isPhone = useIsPhone();
  const mayAct = useHasRole('member');

  const goTo = destinations.map(
    ({ href, name, icon, key }): Command => ({
      id: name,
      label: t(`shell.${name}`),
      icon,
      keys: ['g', key],
      run: () => go(href),
    }),
  );

  function write() {
    if (task && isPhone) showPanel(task.id, 'chat');
    // On a phone the chat is inert until it has been drawn again.
    requestAnimationFrame(() => document.querySelector<HTMLElement>('[data-composer]')?.focus());
  }
  const onTask = [...panels]
    .sort((a, b) => a.key.localeCompare(b.key))
    .map(
      ({ name, icon, key }): Command => ({
        id: name,
        label: t('commands.showPanel', { panel: t(`task.panel.${name}`) }),
        icon,
        keys: [key],
        run: () => task && showPanel(task.id, name),
      }),
    );
  if (mayAct) onTask.push({ id: 'write', label: t('commands.write'), icon: MessageSquare, keys: ['m'], run: write });

  const general: Command[] = [
    {
      id: 'shortcuts',
      label: t('commands.shortcuts'),
      icon: Keyboard,
      keys: ['?'],
      run: () => openOverlay('shortcuts'),
    },
  ];
  if (mayAct)
    general.unshift({
      id: 'new task',
      label: t('shell.newTask'),
      icon: SquarePen,
      keys: ['c'],
      run: () => openNewTask(),
    });

  return { general, goTo, onTask };
}
