import { useTranslations } from 'use-intl';
import type { Race } from '@/domain/race';
import { isCostWhole } from '@/domain/race';
import { useDuration } from '../runs/use-duration';
import { useFigures } from '../usage/use-figures';
import { useElapsedSeconds } from './elapsed';
import { Figure, NoValue, ShareBar } from './figure';

const SHORT_COMMIT = 7;

/** The pick rule, the base, and what the race has used of its budget. */
export function RaceTerms({ race }: { race: Race }) {
  const t = useTranslations('race');
  const { money } = useFigures();
  const duration = useDuration();
  const { pick, bases, budget, startedAt } = race;
  const { costUsd, wallClockSeconds } = budget;
  return (
    <dl className="grid @3xl:grid-cols-4 grid-cols-2 gap-x-6 gap-y-3 p-3.5 md:px-4">
      <Figure name={t('pickRule')}>{t(`pick.${pick}.name`)}</Figure>
      <Figure name={t('base')}>
        {bases.length === 0 && <NoValue />}
        {bases.map(({ repository, commit }) => (
          <span key={`${repository} ${commit}`} className="block">
            {repository}{' '}
            <code title={commit} className="font-normal text-xs">
              {commit.slice(0, SHORT_COMMIT)}
            </code>
          </span>
        ))}
      </Figure>
      <Figure name={t('totalCost')}>
        <RaceCost race={race} />
        {costUsd !== undefined && <BudgetUse limit={money(costUsd)} share={race.knownCost / costUsd} />}
      </Figure>
      <Figure name={t('time')}>
        {startedAt && <RaceTime race={race} startedAt={startedAt} />}
        {!startedAt && <NoValue />}
        {!startedAt && wallClockSeconds !== undefined && <BudgetUse limit={duration(wallClockSeconds)} share={0} />}
      </Figure>
    </dl>
  );
}

export function RaceCost({ race }: { race: Pick<Race, 'entrants' | 'knownCost'> }) {
  const t = useTranslations('race');
  const cost = useFigures().money(race.knownCost);
  if (race.entrants.every(({ beganAt }) => beganAt === null)) return <NoValue />;
  if (isCostWhole(race)) return cost;
  return race.knownCost > 0 ? t('atLeast', { cost }) : <NoValue>{t('unknown')}</NoValue>;
}

function RaceTime({ race, startedAt }: { race: Race; startedAt: string }) {
  const duration = useDuration();
  // The time that a person takes to decide is not the race's.
  const lastEnd = race.entrants
    .flatMap(({ endedAt }) => endedAt ?? [])
    .sort()
    .at(-1);
  const seconds = useElapsedSeconds(startedAt, race.status === 'running' ? null : (lastEnd ?? startedAt));
  const limit = race.budget.wallClockSeconds;
  return (
    <>
      {duration(seconds)}
      {limit !== undefined && <BudgetUse limit={duration(limit)} share={seconds / limit} />}
    </>
  );
}

function BudgetUse({ limit, share }: { limit: string; share: number }) {
  const t = useTranslations('race');
  return (
    <>
      {' '}
      <NoValue>{t('ofBudget', { limit })}</NoValue>
      <ShareBar share={Math.min(1, share)} fillClass={share < 1 ? 'bg-accent-fill' : 'bg-warn'} restClass="bg-line" />
    </>
  );
}
