import clsx from 'clsx';
import type { ReactNode } from 'react';
import { useTranslations } from 'use-intl';
import type { InboxItem } from '@/domain/inbox';
import type { Task } from '@/domain/task';
import { useRuntime } from '@/store/runtime-store';
import { type Look, StatusIcon } from '../kit/badge';
import { TimeAgo } from '../kit/time-ago';
import { toneText, toneWash } from '../kit/tone';
import { useHasRole } from '../shell/me';
import type { PanelName } from '../task/shown-panel';
import { TaskMenu } from '../task/task-menu';
import { Avatar } from '../team/avatar';
import { TaskLink, type TaskLinkProps } from './task-link';
import { useIsTeam } from './use-inbox';

export interface RowProps {
  item: InboxItem;
  task: Task;
}

interface RowFrameProps extends RowProps {
  look: Look;
  /** Why it is listed, in a few words. */
  cause: string;
  /** Where its title leads. */
  panel?: PanelName;
  place?: TaskLinkProps['place'];
  summary?: ReactNode;
  actions?: ReactNode;
  /** A viewer may use its actions too. */
  isForViewers?: boolean;
  /** What must be read to settle it, at the row's full width. */
  children?: ReactNode;
}

export function RowFrame({ item, task, look, cause, panel = 'chat', place, ...parts }: RowFrameProps) {
  const { summary, actions, isForViewers, children } = parts;
  const mayAct = useHasRole(isForViewers ? 'viewer' : 'member');
  return (
    <article
      aria-label={task.title}
      className="grid grid-cols-[auto_minmax(0,1fr)_auto] gap-x-3 py-3 pr-1 pl-4 lg:grid-cols-[auto_minmax(0,1fr)_auto_auto]"
    >
      <span className={clsx('mt-0.5 grid size-8 place-items-center rounded-full', toneWash[look.tone])}>
        <StatusIcon {...look} />
      </span>
      <div>
        <div className="pointer-coarse:-my-2.5 flex">
          <TaskLink taskId={task.id} place={place} panel={panel} title={task.title} />
        </div>
        <p className="flex flex-wrap items-center gap-x-2.5 text-muted text-xs">
          <span className={clsx('wrap-anywhere font-medium', toneText[look.tone])}>{cause}</span>
          <TimeAgo at={item.since} />
          <AssigneeName assigneeId={item.assigneeId} />
        </p>
        {summary && <div className="mt-1 flex flex-col gap-1.5 empty:hidden">{summary}</div>}
      </div>
      <TaskMenu task={task} className="-col-start-2 pointer-coarse:-mt-1 row-start-1 mt-0.5 self-start" />
      {children && <div className="col-span-full pr-3 empty:hidden md:col-start-2">{children}</div>}
      {mayAct && actions && (
        <div className="col-span-full mt-2.5 flex flex-wrap items-start gap-2 empty:hidden max-lg:pr-3 max-md:*:grow md:col-start-2 lg:col-span-1 lg:col-start-3 lg:row-start-1 lg:mt-0.5">
          {actions}
        </div>
      )}
    </article>
  );
}

/** Someone who works alone is not told that every task is theirs. */
function AssigneeName({ assigneeId }: { assigneeId: string | null }) {
  const t = useTranslations('needsYou');
  const person = useRuntime(({ project }) => project.people.find(({ id }) => id === assigneeId));
  if (!useIsTeam()) return null;
  if (!person) return <span>{t('unassigned')}</span>;
  const label = t('assignedTo', { name: person.name });
  return (
    <span role="img" aria-label={label} title={label} className="flex min-w-0 items-center">
      <Avatar person={person} className="mr-1 size-4 text-[9px]" />
      <span className="truncate">{person.name}</span>
    </span>
  );
}

export function Summary({ children }: { children: ReactNode }) {
  return <p className="wrap-anywhere line-clamp-3 text-muted">{children}</p>;
}
