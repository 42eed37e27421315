import { useTranslations } from 'use-intl';
import { type Entrant, hasEnded } from '@/domain/race';
import { LineCounts } from '../proof/line-counts';
import { useFigures } from '../usage/use-figures';
import { Elapsed } from './elapsed';
import { Figure, NoValue, ShareBar } from './figure';

/** What the ranking goes by, in its order, and the time that the entrant took. */
export function EntrantFigures({ entrant, beganAt }: { entrant: Entrant; beganAt: string }) {
  const t = useTranslations('race');
  const { passed, failed } = entrant.rivalTests;
  const { change, endedAt } = entrant;
  const judged = passed + failed;
  return (
    <dl className="grid grid-cols-3 gap-3">
      <div className="col-span-full grid grid-cols-[1fr_auto] items-baseline">
        <dt className="text-muted text-xs">{t('rivalTests')}</dt>
        <dd className="font-medium tabular-nums">{judged > 0 ? t('passedOf', { passed, judged }) : <NoValue />}</dd>
        <dd aria-hidden className="col-span-full">
          <ShareBar
            share={passed && passed / judged}
            fillClass="bg-good"
            restClass={judged > 0 ? 'bg-bad' : 'bg-line'}
          />
        </dd>
      </div>
      <Figure name={t('cost')}>
        <EntrantCost entrant={entrant} />
      </Figure>
      <Figure name={change?.files ? t('diffOf', { files: change.files }) : t('diff')}>
        {change?.files ? <LineCounts change={change} isPlain /> : <NoValue />}
      </Figure>
      <Figure name={t('time')}>
        <Elapsed from={beganAt} until={endedAt} />
      </Figure>
    </dl>
  );
}

export function EntrantCost({ entrant }: { entrant: Entrant }) {
  const t = useTranslations('race');
  const { money } = useFigures();
  if (entrant.cost !== null) return money(entrant.cost);
  if (entrant.knownCost > 0) return t('atLeast', { cost: money(entrant.knownCost) });
  // Most agents report a cost only when their turn ends.
  return hasEnded(entrant) ? <NoValue>{t('unknown')}</NoValue> : <NoValue />;
}
