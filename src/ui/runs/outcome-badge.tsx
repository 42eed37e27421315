import { useTranslations } from 'use-intl';
import type { RunSummary } from '@/domain/run';
import { useRuntime } from '@/store/runtime-store';
import { Badge } from '../kit/badge';
import { outcomeLooks } from '../task/axes';

/** The gate decides after the run has ended, and says so on the run's work task. */
export function OutcomeBadge({ run }: { run: RunSummary }) {
  const t = useTranslations('axes.outcomes');
  const outcome = useRuntime(({ project }) => project.tasks[run.workTaskId ?? '']?.outcome) ?? run.outcome;
  // Work that waits for a sign-off or for CI is `blocked`, which beside "Succeeded" would read as a failure.
  if (!outcome || outcome === 'unknown' || outcome === 'blocked') return null;
  return <Badge {...outcomeLooks[outcome]}>{t(outcome)}</Badge>;
}
