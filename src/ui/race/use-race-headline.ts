import { useFormatter, useTranslations } from 'use-intl';
import { hasEnded, type Race } from '@/domain/race';
import { leadersOf, winnerOf } from './standings';

/** Where a race stands, in a few words. */
export function useRaceHeadline() {
  const t = useTranslations('race');
  const format = useFormatter();
  return (race: Omit<Race, 'examinations'>) => {
    const { status, entrants, keptBy, pick } = race;
    const count = entrants.length;
    if (status !== 'decided') {
      const names = format.list(leadersOf(race).map(({ label }) => label));
      return t(`headline.${status}`, { names, count, ended: entrants.filter(hasEnded).length });
    }
    const label = winnerOf(race)?.label ?? '';
    if (keptBy) return t('won.kept', { name: keptBy, label, count });
    return t(pick === 'best' ? 'won.best' : 'won.first', { label, count });
  };
}
