import clsx from 'clsx';
import { useTranslations } from 'use-intl';
import { buttonClass } from '../kit/button';
import { Link } from '../kit/link';
import { KeepButton } from '../race/keep-button';
import { comparisonHref } from '../race/links';
import { raceLooks } from '../race/looks';
import { leadersOf } from '../race/standings';
import { useRace } from '../race/use-race';
import { useRaceHeadline } from '../race/use-race-headline';
import { RowFrame, type RowProps, Summary } from './row-frame';

/** A race that has ended, and leaves the choice to a person. */
export function RaceRow(row: RowProps) {
  const t = useTranslations('race');
  const { task } = row;
  const race = useRace(task).data;
  const headline = useRaceHeadline();
  if (!task.race) return null;
  const { status, verified, entrants } = task.race;
  const [leader] = race && status === 'ready' ? leadersOf(race) : [];
  return (
    <RowFrame
      {...row}
      look={raceLooks[status]}
      cause={t('needsPick')}
      summary={
        <Summary>
          {[race && headline(race), verified > 0 && t('verifiedOf', { verified, entrants })]
            .filter(Boolean)
            .join(' · ')}
        </Summary>
      }
      isForViewers
      actions={
        <>
          <Link href={comparisonHref(task.id)} className={clsx(buttonClass('secondary'), 'px-3')}>
            {t('compare')}
          </Link>
          {race && leader && <KeepButton task={task} race={race} entrant={leader} isOutsideCard />}
        </>
      }
    />
  );
}
