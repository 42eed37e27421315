import { CircleCheck, CircleDashed, RefreshCw, Unplug } from 'lucide-react';
import { useTranslations } from 'use-intl';
import type { RunnerStatus } from '@/domain/runner';
import { Badge, type Look } from '../kit/badge';

const looks: Record<RunnerStatus, Look> = {
  new: { icon: CircleDashed, tone: 'neutral' },
  connected: { icon: CircleCheck, tone: 'good' },
  reconnecting: { icon: RefreshCw, tone: 'warn' },
  away: { icon: Unplug, tone: 'bad' },
};

export function RunnerStatusBadge({ status }: { status: RunnerStatus }) {
  const t = useTranslations('runners');
  return <Badge {...looks[status]}>{t(`status.${status}`)}</Badge>;
}
