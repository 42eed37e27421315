import {
  Archive,
  Ban,
  CalendarCheck,
  CalendarClock,
  CalendarX,
  CircleAlert,
  CircleCheck,
  CircleDashed,
  CircleDot,
  CirclePause,
  CircleX,
  Contrast,
  Eye,
  Hand,
  Hourglass,
  Link2,
  MessageCircle,
  PenLine,
  Unplug,
} from 'lucide-react';
import { useTranslations } from 'use-intl';
import { isLive, pickSession } from '@/domain/session';
import { isBusy, shownExecution, type Task, type TaskState } from '@/domain/task';
import { completesTask, type Step, startIndex, stepIndex, type Workflow } from '@/domain/workflow';
import { useWorkspaceOf } from '@/store/runtime-store';
import { useSlotWait, waitingLook } from '../capacity/use-slot-wait';
import { Badge, busyLook, type Look, StatusIcon } from '../kit/badge';
import { useSlotTime } from '../runs/use-slot-time';
import { useLimitStatus } from '../usage-limits/use-limit-status';
import { verdictLooks } from './axes';
import { isRefused } from './is-refused';

const looks = {
  archived: { icon: Archive, tone: 'neutral' },
  observed: { icon: Eye, tone: 'neutral' },
  asking: { icon: Hand, tone: 'warn' },
  completed: { icon: CircleCheck, tone: 'good' },
  failed: { icon: CircleX, tone: 'bad' },
  cancelled: { icon: Ban, tone: 'neutral' },
  starting: busyLook,
  running: busyLook,
  signOff: { icon: PenLine, tone: 'warn' },
  held: { icon: Hand, tone: 'warn' },
  checking: busyLook,
  refused: { icon: Hand, tone: 'warn' },
  blocked: verdictLooks.blocked,
  awaitsDependencies: { icon: Link2, tone: 'neutral' },
  awaitsSlot: { icon: Hourglass, tone: 'neutral' },
  agentFailed: { icon: CircleAlert, tone: 'bad' },
  interrupted: { icon: CircleAlert, tone: 'warn' },
  stopped: { icon: CirclePause, tone: 'neutral' },
  scheduled: { icon: CalendarClock, tone: 'accent' },
  paused: { icon: CirclePause, tone: 'warn' },
  scheduleCancelled: { icon: Ban, tone: 'neutral' },
  expired: { icon: CalendarX, tone: 'neutral' },
  noSlot: { icon: CalendarCheck, tone: 'neutral' },
  runEnded: { icon: CircleCheck, tone: 'neutral' },
  following: { icon: Eye, tone: 'neutral' },
  yourTurn: { icon: MessageCircle, tone: 'neutral' },
  todo: { icon: CircleDashed, tone: 'neutral' },
} satisfies Record<string, Look>;

/** The one thing most worth knowing about a task at a glance. */
function statusOf(task: Task): keyof typeof looks {
  const { archived, state, execution, sessions, pendingMove, proof, schedule } = task;
  if (archived) return 'archived';
  if (task.observed) return 'observed';
  if (sessions.some((session) => session.asking)) return 'asking';
  if (schedule?.lastRun?.status === 'waiting_input') return 'asking';
  if (schedule?.lastRun?.status === 'running' || sessions.some(({ seat }) => seat?.isOpen)) return 'running';
  if (state === 'completed' || state === 'failed' || state === 'cancelled') return state;
  if (sessions.some((session) => session.state === 'running')) return 'running';
  if (sessions.some((session) => session.state === 'starting')) return 'starting';
  if (pendingMove?.reason === 'checks' || (proof.checking === 'tree' && proof.checks > 0)) return 'checking';
  if (task.blocker !== null) return 'blocked';
  if (isRefused(task)) return 'refused';
  if (pendingMove) return pendingMove.reason === 'sign_off' ? 'signOff' : 'held';
  if (task.awaitsDependencies) return 'awaitsDependencies';
  if (task.awaitsSlot) return 'awaitsSlot';
  if (task.provesPull) return 'following';
  const resting = restingStatusOf(task);
  if (resting) return resting;
  if (state === 'todo') return 'todo';
  if (pickSession(sessions)?.state === 'failed' || shownExecution(task) === 'failed') return 'agentFailed';
  if (execution === 'lost') return 'interrupted';
  return execution === 'cancelled' ? 'stopped' : 'yourTurn';
}

const scheduleStatuses = { paused: 'paused', cancelled: 'scheduleCancelled', expired: 'expired' } as const;

/** Scheduled work between runs is nobody's turn, unless a person has taken up one of its chats. */
function restingStatusOf({ schedule, runOfId, sessions }: Task) {
  if (sessions.some(({ state }) => isLive(state))) return null;
  if (!schedule) return runOfId && sessions.length > 0 ? 'runEnded' : null;
  if (schedule.nextRunAt) return 'scheduled';
  const { status } = schedule;
  return status === 'active' || status === 'completed' ? 'noSlot' : scheduleStatuses[status];
}

function useStatus(task: Task) {
  const t = useTranslations('status');
  const slotTime = useSlotTime();
  const status = statusOf(task);
  const wait = useSlotWait(({ taskId, purpose }) => taskId === task.id && purpose !== 'baseline');
  const limit = useLimitStatus(task);
  if (limit && status !== 'asking' && !isBusy(task)) return limit;
  if (wait && status !== 'asking' && status !== 'running') return { look: waitingLook, word: wait };
  const nextRunAt = task.schedule?.nextRunAt;
  return { look: looks[status], word: t(status, { time: nextRunAt ? slotTime(nextRunAt) : '' }) };
}

export function TaskStatusBadge({ task }: { task: Task }) {
  const { look, word } = useStatus(task);
  return <Badge {...look}>{word}</Badge>;
}

/** For a card: a restoration of the workspace that is under way, or that failed. */
export function WorkspaceBadge({ task }: { task: Task }) {
  const t = useTranslations('workspace');
  const { status, attempt: restoration } = useWorkspaceOf(task);
  const wait = useSlotWait(({ taskId, purpose }) => taskId === task.id && purpose === 'setup');
  // The task's status says so.
  if (wait) return null;
  if (status === 'error')
    return (
      <Badge icon={Unplug} tone="neutral">
        {t('unavailable')}
      </Badge>
    );
  return status === 'pending' && restoration && <Badge {...busyLook}>{t(`operation.${restoration.operation}`)}</Badge>;
}

const stateLooks = { ...looks, in_progress: { icon: Contrast, tone: 'accent' } } as const;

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
  if (completesTask(workflow, step)) return looks.completed;
  if (sinceStart < 0) return looks.todo;
  return sinceStart === 0 ? { icon: Contrast, tone: 'accent' } : { icon: CircleDot, tone: 'warn' };
}
