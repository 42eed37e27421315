import { useTranslations } from 'use-intl';
import type { CheckStanding } from '@/domain/assessment';
import { hasHiddenTests } from '@/domain/check';
import type { MixedRun } from '@/domain/comparison';

/** Where a check ran, and what its other runs showed. These are spans, since they stand inside a button. */
export function CheckFacts({ standing }: { standing: CheckStanding }) {
  const t = useTranslations('checkFacts');
  const { check, baseline, ranIn, sandboxed, oldTests, withoutChange } = standing;

  function describe({ status, failedCount, unloaded, detail }: MixedRun) {
    const files = unloaded.length > 0 && t('unloaded', { files: unloaded.join(', ') });
    if (failedCount > 0) return [t('failedTests', { count: failedCount }), files];
    if (files) return [t('noneFailed'), files];
    return [t('result', { status }), status === 'error' && detail];
  }

  const joined = (parts: (string | false)[]) => parts.filter(Boolean).join(' · ');
  const place = ranIn ? t('place', { ranIn, sandboxed: String(sandboxed) }) : t('byCi');
  return (
    <span className="wrap-anywhere flex flex-col gap-1 pl-5.5 text-muted text-xs">
      {baseline?.status === 'error' && standing.status !== 'error' && (
        <span>{t('noTrend', { detail: baseline.detail })}</span>
      )}
      {oldTests && (
        <span className={oldTests.status === 'failed' ? 'text-bad' : undefined}>
          {t('oldTests', { result: joined(describe(oldTests)) })}
        </span>
      )}
      {withoutChange && <span>{t('withoutChange', { result: joined(describe(withoutChange)) })}</span>}
      <span>{joined([place, hasHiddenTests(check) && t('hidden')])}</span>
    </span>
  );
}
