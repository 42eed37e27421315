import clsx from 'clsx';
import { Ellipsis, Search, SquarePen } from 'lucide-react';
import { usePathname } from 'next/navigation';
import { useTranslations } from 'use-intl';
import { useShallow } from 'zustand/react/shallow';
import { hasOwnCard, type Task } from '@/domain/task';
import { useRuntime } from '@/store/runtime-store';
import { BottomBar, bottomItemClass } from '../kit/bottom-bar';
import { Button } from '../kit/button';
import { Link } from '../kit/link';
import { Logo } from '../kit/logo';
import { Menu } from '../kit/menu';
import { useWaitingCount } from '../needs-you/use-waiting-count';
import { Key, paletteChord } from '../palette/keys';
import { openOverlay } from '../palette/overlay';
import { TaskStatusIcon } from '../task/task-status';
import { ProjectMenu, useProjectItems } from '../team/project-menu';
import { destinations } from './destinations';
import { useHasRole } from './me';
import { openNewTask } from './new-task';
import { useGo } from './use-go';

const LISTED_TASKS = 20;

const isUnderWay = (task: Task | null): task is Task =>
  (task?.state === 'in_progress' || task?.state === 'blocked') && !task.archived && hasOwnCard(task) && !task.observed;

/** A task's page is no part of the list of all tasks. */
const isWithin = (pathname: string, href: string) =>
  pathname === href || (href !== '/tasks' && pathname.startsWith(`${href}/`));

function useLink() {
  const pathname = usePathname();
  return (href: string) => ({ href, 'aria-current': isWithin(pathname, href) && ('page' as const) });
}

const rowClass =
  'target flex min-h-8 shrink-0 items-center gap-2 rounded-md px-2 text-muted -outline-offset-2 hover:bg-wash aria-[current=page]:bg-wash aria-[current=page]:text-ink';

function WaitingCount({ className }: { className: string }) {
  const t = useTranslations('shell');
  const count = useWaitingCount();
  if (count === 0) return null;
  return (
    <span
      role="img"
      aria-label={t('waitingCount', { count })}
      className={clsx(
        'min-w-4.5 rounded-full bg-accent-fill px-1 text-center text-[11px]/4.5 text-white tabular-nums',
        className,
      )}
    >
      {count}
    </span>
  );
}

/** The sidebar's Search opens the palette, which leads to the search of chats. */
const sidebarDestinations = destinations.filter(({ name }) => name !== 'search');

export function Sidebar() {
  const t = useTranslations('shell');
  const palette = useTranslations('commands');
  const link = useLink();
  const mayCreate = useHasRole('member');
  const underWay = useRuntime(
    useShallow(({ project }) =>
      Object.values(project.tasks)
        .filter(isUnderWay)
        .sort((a, b) => b.createdAt.localeCompare(a.createdAt))
        .slice(0, LISTED_TASKS),
    ),
  );
  return (
    <nav
      aria-label={t('navigation')}
      className="flex w-44 shrink-0 flex-col gap-0.5 overflow-y-auto border-r px-2.5 pb-3 xl:w-56"
    >
      <div className="flex h-13 shrink-0 items-center px-1.5">
        <Logo />
      </div>
      <ProjectMenu />
      {mayCreate && (
        <Button icon={SquarePen} onClick={() => openNewTask()} className="mt-1 mb-2">
          {t('newTask')}
        </Button>
      )}
      <button
        type="button"
        aria-label={palette('title')}
        onClick={() => openOverlay('palette')}
        className={clsx(rowClass, 'font-medium')}
      >
        <Search /> <span className="flex-1 text-left">{palette('open')}</span> <Key name={paletteChord()} />
      </button>
      {sidebarDestinations.map(({ href, name, icon: Icon }) => (
        <Link key={href} {...link(href)} className={clsx(rowClass, 'font-medium')}>
          <Icon /> {t(name)}
          {name === 'needsYou' && <WaitingCount className="ml-auto" />}
        </Link>
      ))}
      {underWay.length > 0 && <h2 className="mt-4 mb-1 px-2 font-medium text-muted text-xs">{t('underWay')}</h2>}
      {underWay.map((task) => (
        <Link key={task.id} {...link(`/tasks/${task.id}`)} className={rowClass}>
          <TaskStatusIcon task={task} />
          <span className="truncate">{task.title}</span>
        </Link>
      ))}
    </nav>
  );
}

/** The rest are in the More menu. */
const isInBar = ({ name }: { name: string }) => ['needsYou', 'board', 'runs'].includes(name);

export function PhoneNavigation() {
  const t = useTranslations('shell');
  const link = useLink();
  const pathname = usePathname();
  const mayCreate = useHasRole('member');
  // A task has a bar of its own, for its panels, and the editors have one for Save.
  if (['/tasks/', '/workflows/', '/runs/'].some((start) => pathname.startsWith(start))) return null;
  const [needsYou, board, runs] = destinations.filter(isInBar).map(({ href, name, icon: Icon }) => (
    <Link key={href} {...link(href)} className={clsx(bottomItemClass(isWithin(pathname, href)), 'relative')}>
      <Icon /> {t(name)}
      {name === 'needsYou' && <WaitingCount className="absolute top-1 left-1/2 ml-1" />}
    </Link>
  ));
  return (
    <BottomBar label={t('navigation')}>
      {needsYou}
      {board}
      {mayCreate && (
        <button type="button" onClick={() => openNewTask()} className={bottomItemClass(false)}>
          <SquarePen /> {t('newTask')}
        </button>
      )}
      {runs}
      <MoreMenu />
    </BottomBar>
  );
}

function MoreMenu() {
  const t = useTranslations();
  const go = useGo();
  const pathname = usePathname();
  const projects = useProjectItems();
  const others = destinations.filter((destination) => !isInBar(destination));
  const items = others.map(({ href, name, icon }) => ({ label: t(`shell.${name}`), icon, onSelect: () => go(href) }));
  return (
    <Menu
      groups={[...(projects.length > 1 ? [{ label: t('projectMenu.title'), items: projects }] : []), { items }]}
      trigger={
        <button type="button" className={bottomItemClass(others.some(({ href }) => isWithin(pathname, href)))}>
          <Ellipsis /> {t('shell.more')}
        </button>
      }
    />
  );
}
