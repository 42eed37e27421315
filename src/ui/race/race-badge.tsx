import { Flag, Trophy } from 'lucide-react';
import { useTranslations } from 'use-intl';
import type { RaceSummary } from '@/domain/race-summary';
import { Badge } from '../kit/badge';
import { raceLooks } from './looks';

/** For a card or a row, beside the task's status, which has the spinner. */
export function RaceBadge({ race }: { race: RaceSummary }) {
  const t = useTranslations('raceBadge');
  const { status, entrants, ended } = race;
  const isDecided = status === 'decided';
  return (
    <Badge icon={isDecided ? Trophy : Flag} tone={isDecided ? 'neutral' : raceLooks[status].tone}>
      {t(status, { entrants, ended })}
    </Badge>
  );
}
