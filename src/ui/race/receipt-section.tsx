import { Trophy } from 'lucide-react';
import { useTranslations } from 'use-intl';
import type { Race } from '@/domain/race';
import { byRank } from '@/domain/race-sentence';
import { Link } from '../kit/link';
import { Section } from '../kit/section';
import { EntrantCost } from './entrant-figures';
import { EntrantName } from './entrant-letter';
import { EntrantStanding } from './entrant-standing';
import { comparisonHref } from './links';
import { RaceCost } from './race-terms';
import { useRaceHeadline } from './use-race-headline';

/** The race that a task's work won, for its receipt. */
export function ReceiptSection({ race }: { race: Omit<Race, 'examinations'> }) {
  const t = useTranslations('race');
  const headline = useRaceHeadline();
  const link = (
    <Link href={comparisonHref(race.taskId)} className="target flex items-center font-medium text-accent">
      {t('compare')}
    </Link>
  );
  return (
    <Section title={t('title')} aside={link}>
      <p className="wrap-anywhere font-medium">{headline(race)}</p>
      <p className="text-muted text-xs">
        {t('totalCost')} · <RaceCost race={race} />
      </p>
      <ol className="mt-2.5 divide-y rounded-xl border bg-raised shadow-card">
        {byRank(race.entrants).map((entrant) => {
          const { passed, failed } = entrant.rivalTests;
          return (
            <li key={entrant.id} className="flex flex-wrap items-center gap-x-2 gap-y-1 px-3 py-2">
              <EntrantName race={race} entrant={entrant} />
              {entrant.id === race.winner && <Trophy role="img" aria-label={t('kept')} className="text-good" />}
              <span className="ml-auto flex max-w-full">
                <EntrantStanding entrant={entrant} />
              </span>
              {entrant.rank !== null && (
                <p className="w-full pl-7.5 text-muted text-xs">
                  {t('rank', { rank: entrant.rank })}
                  {passed + failed > 0 && ` · ${t('passesRivals', { passed, judged: passed + failed })}`}
                  {` · ${t('costIs')}`}
                  <EntrantCost entrant={entrant} />
                </p>
              )}
            </li>
          );
        })}
      </ol>
    </Section>
  );
}
