import clsx from 'clsx';
import { useFormatter, useNow, useTranslations } from 'use-intl';
import type { BudgetName } from '@/domain/budget';
import type { Attempt } from '@/domain/control';

function timeUnitFor(seconds: number) {
  if (seconds >= 7200) return { unit: 'hour', size: 3600 };
  if (seconds >= 60) return { unit: 'minute', size: 60 };
  return { unit: 'second', size: 1 };
}

function useAmount() {
  const format = useFormatter();
  return (name: BudgetName, value: number) => {
    if (name === 'costUsd') return format.number(value, { style: 'currency', currency: 'USD' });
    if (name !== 'wallClockSeconds') return format.number(value);
    const { unit, size } = timeUnitFor(value);
    return format.number(value / size, { style: 'unit', unit, unitDisplay: 'narrow', maximumFractionDigits: 1 });
  };
}

export function Budgets({ attempt: { budgets, stage, startedAt } }: { attempt: Attempt }) {
  const t = useTranslations('contracts');
  const amount = useAmount();
  const now = useNow({ updateInterval: stage === 'running' ? 1000 : undefined });
  const elapsed = stage === 'running' && startedAt ? Math.floor((now.getTime() - Date.parse(startedAt)) / 1000) : 0;
  return (
    <dl className="grid grid-cols-[repeat(auto-fill,minmax(7.5rem,1fr))] gap-x-4 gap-y-2.5 text-xs">
      {budgets.map(({ name, limit, status, spent: reported }) => {
        const spent = name === 'wallClockSeconds' && reported !== null ? Math.max(reported, elapsed) : reported;
        const isOut = status === 'exhausted';
        const lacksFigures = status === 'unenforceable' || (status === 'awaiting_figures' && startedAt !== null);
        return (
          <div key={name}>
            <dt className="text-muted">{t(`budget.${name}`)}</dt>
            <dd className={clsx('tabular-nums', isOut && 'font-medium text-bad')}>
              {spent === null
                ? t('upTo', { limit: amount(name, limit) })
                : t('spentOf', { spent: amount(name, spent), limit: amount(name, limit) })}
              {lacksFigures && (
                <span className={clsx('block', status === 'unenforceable' ? 'text-warn' : 'text-muted')}>
                  {t(`budgetStatus.${status}`)}
                </span>
              )}
              {spent !== null && (
                <span aria-hidden className="mt-1 block h-1 overflow-hidden rounded-full bg-line">
                  <span
                    className={clsx('block h-full', isOut ? 'bg-bad' : 'bg-accent')}
                    style={{ width: `${isOut ? 100 : Math.min(100, (100 * spent) / (limit || 1))}%` }}
                  />
                </span>
              )}
            </dd>
          </div>
        );
      })}
    </dl>
  );
}
