import { memo } from 'react';
import type { Task } from '@/domain/task';
import { useRuntime } from '@/store/runtime-store';
import { Link } from '../kit/link';
import { TimeAgo } from '../kit/time-ago';
import { RaceBadge } from '../race/race-badge';
import { DeliveryBadges } from '../task/delivery-badges';
import { TaskMenu } from '../task/task-menu';
import { TaskStatusBadge } from '../task/task-status';
import { ProofBadge } from '../task/verdict-badge';
import { Assignee } from '../team/assignee';

/** One line on a wide screen, and three on a narrow one. */
export const TaskListRow = memo(function TaskListRow({ task }: { task: Task }) {
  const workflowName = useRuntime(({ project: { workflows } }) =>
    workflows.length > 1 ? workflows.find(({ id }) => id === task.workflowId)?.name : undefined,
  );
  return (
    <article
      aria-label={task.title}
      className="flex border-b pr-1.5 hover:bg-canvas max-lg:items-start lg:items-center"
    >
      <Link
        href={`/tasks/${task.id}`}
        className="target flex min-h-11 min-w-0 flex-1 gap-x-3 gap-y-1.5 py-2.5 pr-1 pl-4 -outline-offset-2 max-lg:flex-col lg:items-center lg:py-1"
      >
        <span className="wrap-anywhere line-clamp-2 font-medium leading-snug lg:line-clamp-1 lg:min-w-40 lg:flex-1">
          {task.title}
        </span>
        <span className="flex flex-wrap items-center gap-1.5 lg:contents">
          <span className="flex lg:-order-1 lg:w-36 lg:shrink-0">
            <TaskStatusBadge task={task} />
          </span>
          <span className="contents flex-wrap justify-end gap-1.5 lg:flex">
            {task.race && <RaceBadge race={task.race} />}
            {(!task.schedule || task.sessions.length > 0) && <ProofBadge task={task} />}
            <DeliveryBadges task={task} />
          </span>
        </span>
        <span className="flex items-center gap-3 text-muted text-xs lg:w-72 lg:shrink-0">
          <span className="flex-1 truncate">{[workflowName, task.step].filter(Boolean).join(' · ')}</span>
          <Assignee task={task} />
          <TimeAgo at={task.enteredStepAt} className="shrink-0 text-right lg:w-16" />
        </span>
      </Link>
      <TaskMenu task={task} className="max-lg:pointer-fine:mt-1" />
    </article>
  );
});
