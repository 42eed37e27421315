import { Ban, CircleAlert, CircleCheck, CircleDashed, CircleX, Gauge, ShieldAlert, ShieldQuestion } from 'lucide-react';
import { useTranslations } from 'use-intl';
import type { Attempt } from '@/domain/control';
import { Badge, busyLook, type Look } from '../kit/badge';

function statusOf({ stage, ending, approvalState }: Attempt) {
  if (stage === 'running' || stage === 'ending') return stage;
  if (ending) return ending;
  return approvalState === 'needed' || approvalState === 'requested' || approvalState === 'rejected'
    ? approvalState
    : 'ready';
}

const refused: Look = { icon: ShieldAlert, tone: 'bad' };

const looks: Record<ReturnType<typeof statusOf>, Look> = {
  ready: { icon: CircleDashed, tone: 'accent' },
  needed: { icon: ShieldQuestion, tone: 'neutral' },
  requested: { icon: ShieldQuestion, tone: 'warn' },
  rejected: refused,
  running: busyLook,
  ending: busyLook,
  succeeded: { icon: CircleCheck, tone: 'good' },
  failed: { icon: CircleX, tone: 'bad' },
  read_only_changed: { icon: CircleAlert, tone: 'bad' },
  budget: { icon: Gauge, tone: 'bad' },
  cancelled: { icon: Ban, tone: 'neutral' },
  lost: { icon: CircleAlert, tone: 'warn' },
  could_not_start: { icon: CircleX, tone: 'bad' },
  agent_changed: refused,
  workspace_changed: refused,
  checks_changed: refused,
};

export function AttemptStatus({ attempt }: { attempt: Attempt }) {
  const t = useTranslations('contracts.status');
  const status = statusOf(attempt);
  return <Badge {...looks[status]}>{t(status)}</Badge>;
}
