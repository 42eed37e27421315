import {
  Ban,
  CalendarCheck,
  CalendarClock,
  CalendarX,
  CircleAlert,
  CircleCheck,
  CircleDashed,
  CirclePause,
  CircleSlash,
  CircleX,
  Eye,
  Hand,
  Hourglass,
  SkipForward,
  TimerOff,
  TriangleAlert,
} from 'lucide-react';
import { useTranslations } from 'use-intl';
import type { NodeStatus, RunNode, RunStatus, RunSummary, ScheduleStatus } from '@/domain/run';
import { Badge, busyLook, type Look } from '../kit/badge';

const scheduleLooks: Record<ScheduleStatus, Look> = {
  active: { icon: CalendarClock, tone: 'accent' },
  paused: { icon: CirclePause, tone: 'warn' },
  cancelled: { icon: Ban, tone: 'neutral' },
  completed: { icon: CalendarCheck, tone: 'neutral' },
  expired: { icon: CalendarX, tone: 'neutral' },
};

const runLooks: Record<RunStatus | 'queued' | 'warned', Look> = {
  queued: { icon: Hourglass, tone: 'neutral' },
  running: busyLook,
  waiting_input: { icon: Hand, tone: 'warn' },
  succeeded: { icon: CircleCheck, tone: 'good' },
  warned: { icon: TriangleAlert, tone: 'warn' },
  failed: { icon: CircleX, tone: 'bad' },
  interrupted: { icon: CircleAlert, tone: 'warn' },
  skipped: { icon: SkipForward, tone: 'neutral' },
  cancelled: { icon: Ban, tone: 'neutral' },
  timed_out: { icon: TimerOff, tone: 'bad' },
};

export const nodeLooks: Record<NodeStatus | 'failed' | 'warned', Look> = {
  pending: { icon: CircleDashed, tone: 'neutral' },
  running: busyLook,
  awaiting_review: { icon: Eye, tone: 'accent' },
  waiting_input: runLooks.waiting_input,
  succeeded: runLooks.succeeded,
  warned: runLooks.warned,
  failed: runLooks.failed,
  blocked: { icon: CircleSlash, tone: 'neutral' },
  interrupted: runLooks.interrupted,
};

export function shownStatusOf({ status, failure, warnings }: RunNode) {
  if (failure !== null) return 'failed';
  return warnings.length > 0 ? 'warned' : status;
}

export function ScheduleBadge({ status }: { status: ScheduleStatus }) {
  const t = useTranslations('schedule.status');
  return <Badge {...scheduleLooks[status]}>{t(status)}</Badge>;
}

type BadgedRun = Pick<RunSummary, 'status'> & Partial<Pick<RunSummary, 'startedAt' | 'hasWarnings'>>;

function shownRunStatusOf({ status, startedAt, hasWarnings }: BadgedRun) {
  if (status === 'running' && startedAt === null) return 'queued';
  return status === 'succeeded' && hasWarnings ? 'warned' : status;
}

export function RunBadge({ run }: { run: BadgedRun }) {
  const t = useTranslations('run.status');
  const status = shownRunStatusOf(run);
  return <Badge {...runLooks[status]}>{t(status)}</Badge>;
}
