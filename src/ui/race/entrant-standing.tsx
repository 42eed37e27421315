import { CircleDashed, CirclePause, CircleSlash, CircleX } from 'lucide-react';
import { useTranslations } from 'use-intl';
import type { Entrant, EntrantPhase, Loss } from '@/domain/race';
import { Badge, busyLook, type Look } from '../kit/badge';
import { statusLooks } from '../task/task-status';
import { VerdictBadge } from '../task/verdict-badge';

const phaseLooks: Record<Exclude<EntrantPhase, 'finished' | 'out'>, Look> = {
  waiting: { icon: CircleDashed, tone: 'neutral' },
  queued: busyLook,
  working: busyLook,
  asking: statusLooks.needs_answer,
  checking: busyLook,
};

/** These are no fault of the entrant's. */
const blamelessLosses: Loss[] = ['stopped', 'beaten', 'not_needed', 'budget', 'interrupted'];

/** What an entrant is doing, why it is out, or how well its work is proven. */
export function EntrantStanding({ entrant: { phase, loss, verdict, change } }: { entrant: Entrant }) {
  const t = useTranslations('race');
  if (phase !== 'finished' && phase !== 'out') return <Badge {...phaseLooks[phase]}>{t(`phase.${phase}`)}</Badge>;
  if (loss) {
    const look: Look = blamelessLosses.includes(loss)
      ? { icon: CirclePause, tone: 'neutral' }
      : { icon: CircleX, tone: 'bad' };
    return <Badge {...look}>{t(`loss.${loss}`)}</Badge>;
  }
  if (change?.files) return <VerdictBadge verdict={verdict} />;
  return (
    <Badge icon={CircleSlash} tone="neutral">
      {t('changedNothing')}
    </Badge>
  );
}
