import { useFormatter, useTranslations } from 'use-intl';
import { totalTokens, type Usage } from '@/domain/usage';
import { useFigures } from './use-figures';

/** For a card: the cost, or else the tokens. */
export function UsageChip({ usage }: { usage: Usage }) {
  const t = useTranslations('usageFigures');
  const { count, money } = useFigures();
  const { tokens, cost, basis, costBasis, unpricedTokens } = usage;
  if (!cost && !tokens) return null;
  return (
    <span
      title={`${t(`basis.${basis}`)}; ${t(`costBasis.${costBasis}`)}`}
      className="ml-auto text-muted text-xs tabular-nums"
    >
      {cost
        ? `${money(cost.amount, cost.currency)}${unpricedTokens > 0 ? '+' : ''} ${t(`shortBasis.${costBasis}`)}`
        : tokens && t('tokenCount', { count: count(totalTokens(tokens)) })}
    </span>
  );
}

/** For a receipt: each figure with how it is known, and what it leaves out. */
export function UsageFacts({ usage }: { usage: Usage }) {
  const t = useTranslations('usageFigures');
  const format = useFormatter();
  const { count, money } = useFigures();
  const { tokens, cost, basis, costBasis, unpricedTokens, unattributedTokens, isUncertain } = usage;
  if (basis === 'unknown') return <span className="text-muted">{t('noFigures')}</span>;
  return (
    <>
      <span className="block">
        {cost ? money(cost.amount, cost.currency) : t('unpriced')}{' '}
        {cost && <span className="text-muted">{t(`costBasis.${costBasis}`)}</span>}
      </span>
      {tokens && (
        <span className="block">
          {t('tokenCount', { count: format.number(totalTokens(tokens)) })}{' '}
          <span className="text-muted">{t(`basis.${basis}`)}</span>
        </span>
      )}
      <span className="block text-muted text-xs">
        {unattributedTokens > 0 && t('unattributed', { count: count(unattributedTokens) })}{' '}
        {cost && unpricedTokens > 0 && t('leavesOut', { count: count(unpricedTokens) })} {isUncertain && t('uncertain')}
      </span>
    </>
  );
}
