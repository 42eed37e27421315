import {
  Archive,
  Ban,
  CalendarCheck,
  CalendarClock,
  CircleCheck,
  CircleDashed,
  CircleDot,
  CirclePause,
  CircleX,
  Contrast,
  Eye,
  Gauge,
  Hand,
  Link2,
  ScanEye,
  ThumbsUp,
  Undo2,
  Unplug,
} from 'lucide-react';
import { useTranslations } from 'use-intl';
import type { Task, TaskState } from '@/domain/task';
import { statusOf, type TaskStatus } from '@/domain/task-status';
import { limitWaitOf } from '@/domain/usage-limit';
import { completesTask, type Step, startIndex, stepIndex, type Workflow } from '@/domain/workflow';
import { useWorkspaceOf } from '@/store/runtime-store';
import { useSlotWait, waitingLook } from '../capacity/use-slot-wait';
import { Badge, busyLook, type Look, StatusIcon } from '../kit/badge';
import { useSlotTime } from '../runs/use-slot-time';
import { useLimitTime } from '../usage-limits/use-limit-time';
import { verdictLooks } from './verdict-badge';

export const statusLooks: Record<TaskStatus, Look> = {
  needs_answer: { icon: Hand, tone: 'warn' },
  failed: { icon: CircleX, tone: 'bad' },
  blocked: verdictLooks.blocked,
  ready_for_review: { icon: ScanEye, tone: 'accent' },
  changes_requested: { icon: Undo2, tone: 'warn' },
  approved: { icon: ThumbsUp, tone: 'good' },
  stopped: { icon: CirclePause, tone: 'neutral' },
  working: busyLook,
  waiting_for_limit: { icon: Gauge, tone: 'warn' },
  waiting_for_tasks: { icon: Link2, tone: 'neutral' },
  queued: waitingLook,
  scheduled: { icon: CalendarClock, tone: 'accent' },
  paused: { icon: CirclePause, tone: 'warn' },
  following: { icon: Eye, tone: 'neutral' },
  todo: { icon: CircleDashed, tone: 'neutral' },
  no_more_runs: { icon: CalendarCheck, tone: 'neutral' },
  done: { icon: CircleCheck, tone: 'good' },
  cancelled: { icon: Ban, tone: 'neutral' },
  observed: { icon: Eye, tone: 'neutral' },
  archived: { icon: Archive, tone: 'neutral' },
};

/** A task's status, with its time or its place in a queue where it has one. */
function useStatus(task: Task) {
  const t = useTranslations('status');
  const slotTime = useSlotTime();
  const limitTime = useLimitTime();
  const slotWait = useSlotWait(({ taskId, purpose }) => taskId === task.id && purpose !== 'baseline');
  const status = statusOf(task);
  const look = statusLooks[status];
  const isInTurn = task.sessions.some(({ state }) => state === 'running');
  const continuesAt = limitWaitOf(task)?.wait.continuesAt;
  const nextRunAt = task.schedule?.nextRunAt;

  if (status === 'waiting_for_limit' && continuesAt) {
    return { look, word: t('limitUntil', { when: limitTime(continuesAt).when }) };
  }
  if (slotWait && status !== 'needs_answer' && !isInTurn) return { look: waitingLook, word: slotWait };
  if (status === 'scheduled' && nextRunAt) return { look, word: t('nextRun', { time: slotTime(nextRunAt) }) };
  return { look, word: t(status) };
}

export function TaskStatusBadge({ task }: { task: Task }) {
  const t = useTranslations('status');
  const { look, word } = useStatus(task);
  return (
    <Badge {...look}>
      {/* A step can have the same name, as Done does. */}
      <span className="sr-only">{t('label')}</span>
      <span>{word}</span>
    </Badge>
  );
}

/** For a card: a restoration of the workspace that is under way, or that failed. */
export function WorkspaceBadge({ task }: { task: Task }) {
  const t = useTranslations('workspace');
  const { status, attempt: restoration } = useWorkspaceOf(task);
  const wait = useSlotWait(({ taskId, purpose }) => taskId === task.id && purpose === 'setup');
  // The task's status already says that it waits for a slot.
  if (wait) return null;
  if (status === 'error')
    return (
      <Badge icon={Unplug} tone="neutral">
        {t('unavailable')}
      </Badge>
    );
  return status === 'pending' && restoration && <Badge {...busyLook}>{t(`operation.${restoration.operation}`)}</Badge>;
}

const stateLooks = {
  ...statusLooks,
  in_progress: { icon: Contrast, tone: 'accent' },
  completed: statusLooks.done,
} as const;

/** For a task of which only the state is known. */
export function StateIcon({ state }: { state: TaskState }) {
  const label = useTranslations('task')(`states.${state}`);
  return (
    <span role="img" aria-label={label} title={label}>
      <StatusIcon {...stateLooks[state]} />
    </span>
  );
}

export function TaskStatusIcon({ task }: { task: Task }) {
  const { look, word } = useStatus(task);
  return (
    <span role="img" aria-label={word} title={word}>
      <StatusIcon {...look} />
    </span>
  );
}

export function stepLook(workflow: Workflow, step: Step): Look {
  const sinceStart = stepIndex(workflow, step.id) - startIndex(workflow);
  if (completesTask(workflow, step)) return statusLooks.done;
  if (sinceStart < 0) return statusLooks.todo;
  return sinceStart === 0 ? { icon: Contrast, tone: 'accent' } : { icon: CircleDot, tone: 'warn' };
}
