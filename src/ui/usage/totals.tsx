import clsx from 'clsx';
import { useTranslations } from 'use-intl';
import { totalTokens, type UsageReport } from '@/domain/usage';
import { useFigures } from './use-figures';

export function Totals({ report }: { report: UsageReport }) {
  const t = useTranslations('usage');
  const { count, money } = useFigures();
  const { totals, cost, basis, costBasis, unpricedTokens, unattributedTokens, sessionsWithoutFigures, verified } =
    report;
  const tiles = [
    {
      name: t('tokens'),
      figure: count(totalTokens(totals)),
      basis: t(`basis.${basis}`),
      notes: [
        unattributedTokens > 0 && t('unattributed', { count: count(unattributedTokens) }),
        sessionsWithoutFigures > 0 && t('withoutFigures', { count: sessionsWithoutFigures }),
        report.isUncertain && t('uncertain'),
      ],
    },
    {
      name: t('cost'),
      figure: cost ? money(cost.amount) : t('unpriced'),
      basis: cost && t(`costBasis.${costBasis}`),
      notes: [cost && unpricedTokens > 0 && t('leavesOut', { count: count(unpricedTokens) })],
    },
    {
      name: t('perVerified'),
      figure: verified.costPerTask === null ? t('unknown') : money(verified.costPerTask),
      basis: verified.costPerTask !== null && t(`costBasis.${verified.costBasis}`),
      notes: [
        verified.tasks === 0
          ? t('noneVerified')
          : t('overVerified', { priced: verified.priced, tasks: verified.tasks }),
      ],
    },
  ];
  return (
    <div className="grid grid-cols-2 gap-3 md:grid-cols-3 md:gap-4">
      {tiles.map((tile) => (
        <section
          key={tile.name}
          aria-label={tile.name}
          className="rounded-xl border bg-raised p-4 shadow-card max-md:last:col-span-2"
        >
          <h2 className="font-medium text-muted text-xs">{tile.name}</h2>
          <p className={clsx('my-1 font-semibold text-2xl tabular-nums tracking-tight', !tile.basis && 'text-muted')}>
            {tile.figure}
          </p>
          <p className="text-xs first-letter:uppercase">{tile.basis}</p>
          <p className="text-muted text-xs">{tile.notes.filter(Boolean).join(' ')}</p>
        </section>
      ))}
    </div>
  );
}
