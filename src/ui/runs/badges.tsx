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
} from 'lucide-react';
import { useTranslations } from 'use-intl';
import type { NodeStatus, RunStatus, RunSummary, ScheduleStatus } from '@/domain/run';
import { Badge, busyLook, type Look } from '../kit/badge';

const scheduleLooks: Record<ScheduleStatus, Look> = {
  active: { icon: CalendarClock, tone: 'accent' },
  paused: { icon: CirclePause, tone: 'warn' },
  cancelled: { icon: Ban, tone: 'neutral' },
  completed: { icon: CalendarCheck, tone: 'neutral' },
  expired: { icon: CalendarX, tone: 'neutral' },
};

const runLooks: Record<RunStatus | 'queued', Look> = {
  queued: { icon: Hourglass, tone: 'neutral' },
  running: busyLook,
  waiting_input: { icon: Hand, tone: 'warn' },
  succeeded: { icon: CircleCheck, tone: 'good' },
  failed: { icon: CircleX, tone: 'bad' },
  interrupted: { icon: CircleAlert, tone: 'warn' },
  skipped: { icon: SkipForward, tone: 'neutral' },
  cancelled: { icon: Ban, tone: 'neutral' },
  timed_out: { icon: TimerOff, tone: 'bad' },
};

export const nodeLooks: Record<NodeStatus, Look> = {
  pending: { icon: CircleDashed, tone: 'neutral' },
  running: busyLook,
  awaiting_review: { icon: Eye, tone: 'accent' },
  succeeded: runLooks.succeeded,
  blocked: { icon: CircleSlash, tone: 'neutral' },
  interrupted: runLooks.interrupted,
};

export function ScheduleBadge({ status }: { status: ScheduleStatus }) {
  const t = useTranslations('schedule.status');
  return <Badge {...scheduleLooks[status]}>{t(status)}</Badge>;
}

export function RunBadge({ run }: { run: Pick<RunSummary, 'status'> & Partial<Pick<RunSummary, 'startedAt'>> }) {
  const t = useTranslations('run.status');
  const status = run.status === 'running' && run.startedAt === null ? 'queued' : run.status;
  return <Badge {...runLooks[status]}>{t(status)}</Badge>;
}
