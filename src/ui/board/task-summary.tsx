import { ListTree } from 'lucide-react';
import { useTranslations } from 'use-intl';
import { awaitsWinner } from '@/domain/race-summary';
import type { Task } from '@/domain/task';
import { useRuntime } from '@/store/runtime-store';
import { Badge } from '../kit/badge';
import { TimeAgo } from '../kit/time-ago';
import { RaceBadge } from '../race/race-badge';
import { DeliveryBadges } from '../task/delivery-badges';
import { TaskStatusBadge, WorkspaceBadge } from '../task/task-status';
import { ProofBadge } from '../task/verdict-badge';
import { Assignee } from '../team/assignee';
import { Viewers } from '../team/presence';
import { UsageChip } from '../usage/usage-figures';

/** What a card and a row both say about a task. */
export function TaskSummary({ task }: { task: Task }) {
  const ownAgentName = useRuntime(({ project }) => project.agents.find(({ id }) => id === task.agentId)?.name);
  // After a handoff, the primary chat's agent is not the task's own. Chats in a run (`seat`) belong to its nodes.
  const agentName = task.sessions.find(({ primary, seat }) => primary && !seat)?.agentName ?? ownAgentName;
  const t = useTranslations('task');
  const { completed, total } = task.subtasks;
  const { issue, provesPull } = task;
  const origin = [
    ...task.repositories.map(({ name }) => name),
    issue && t('issue', { number: issue.number }),
    provesPull && t('pullBy', { author: provesPull.author }),
    !provesPull && !awaitsWinner(task) && (agentName ?? task.agentId),
  ];
  return (
    <>
      <span className="wrap-anywhere line-clamp-2 pr-6 font-medium leading-snug">{task.title}</span>
      <span className="mt-1 flex justify-between gap-2 text-muted text-xs">
        <span className="truncate">{origin.filter(Boolean).join(' · ')}</span>
        <TimeAgo at={task.updatedAt} className="shrink-0" />
      </span>
      <span className="mt-2.5 flex flex-wrap items-center gap-1.5">
        <TaskStatusBadge task={task} />
        {task.race && <RaceBadge race={task.race} />}
        {/* A repeating task is never checked itself: each of its runs is. */}
        {(!task.schedule || task.sessions.length > 0) && <ProofBadge task={task} />}
        <DeliveryBadges task={task} />
        <WorkspaceBadge task={task} />
        {total > 0 && (
          <Badge icon={ListTree} tone={completed === total ? 'good' : 'neutral'}>
            <span aria-hidden>{`${completed}/${total}`}</span>
            <span className="sr-only">{t('rollup', { completed, total })}</span>
          </Badge>
        )}
        <UsageChip usage={task.usage} />
        <span className="ml-auto flex items-center gap-2 empty:hidden">
          <Viewers taskId={task.id} />
          <Assignee task={task} />
        </span>
      </span>
    </>
  );
}
