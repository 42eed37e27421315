import type { ReactNode } from 'react';
import { useTranslations } from 'use-intl';
import type { UsageGroup } from '@/domain/usage';
import { amountOf, type Measure, useFigures } from './use-figures';

interface BarsProps {
  groups: UsageGroup[];
  measure: Measure;
  label?(group: UsageGroup): ReactNode;
  action?(group: UsageGroup): ReactNode;
}

/** A list whose rows are the bars, so that it reads as text too. */
export function Bars({ groups, measure, label, action }: BarsProps) {
  const t = useTranslations('usage');
  const { count, money } = useFigures();
  const most = Math.max(Number.MIN_VALUE, ...groups.map((group) => amountOf(group, measure)));
  return (
    <ol className="flex flex-col gap-2">
      {groups.map((group) => (
        <li key={group.key} className="target relative flex min-h-9 items-center gap-3">
          <div className="min-w-0 flex-1">
            <div className="flex items-baseline justify-between gap-3">
              <span className="wrap-anywhere line-clamp-2">{label?.(group) ?? group.label}</span>
              <span className="shrink-0 text-muted text-xs tabular-nums">
                {group.tokens ? count(amountOf(group, 'tokens')) : t('unknown')}
              </span>
            </div>
            <div className="mt-1 h-1.5 rounded-full bg-wash">
              <div
                className="h-full rounded-full bg-accent-fill"
                style={{ width: `${(100 * amountOf(group, measure)) / most}%` }}
              />
            </div>
          </div>
          <div className="w-22 shrink-0 text-right tabular-nums leading-tight">
            {group.cost ? `${money(group.cost.amount)}${group.unpricedTokens > 0 ? '+' : ''}` : '–'}
            <span className="block text-[11px] text-muted">{t(`shortBasis.${group.costBasis}`)}</span>
          </div>
          {action?.(group)}
        </li>
      ))}
    </ol>
  );
}
