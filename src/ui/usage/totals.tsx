import { useTranslations } from 'use-intl';
import { totalTokens, type UsageReport } from '@/domain/usage';
import { Tiles } from './tiles';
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
      isMuted: !cost,
      basis: cost && t(`costBasis.${costBasis}`),
      notes: [cost && unpricedTokens > 0 && t('leavesOut', { count: count(unpricedTokens) })],
    },
    {
      name: t('perVerified'),
      figure: verified.costPerTask === null ? t('unknown') : money(verified.costPerTask),
      isMuted: verified.costPerTask === null,
      basis: verified.costPerTask !== null && t(`costBasis.${verified.costBasis}`),
      notes: [
        verified.tasks === 0
          ? t('noneVerified')
          : t('overVerified', { priced: verified.priced, tasks: verified.tasks }),
      ],
    },
  ];
  return <Tiles tiles={tiles} />;
}
