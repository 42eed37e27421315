import { useTranslations } from 'use-intl';
import type { RunSummary } from '@/domain/run';
import { useRuntime } from '@/store/runtime-store';
import { Badge } from '../kit/badge';
import { outcomeLooks, shownOutcome } from '../task/axes';

/** The gate decides after the run has ended, and says so on the run's work task. */
export function OutcomeBadge({ run }: { run: RunSummary }) {
  const t = useTranslations('axes');
  const task = useRuntime(({ project }) => project.tasks[run.workTaskId ?? '']);
  const outcome = task?.outcome ?? run.outcome;
  // Work that waits for a sign-off or for CI is `blocked`, which beside "Succeeded" would read as a failure.
  if (!outcome || outcome === 'unknown' || outcome === 'blocked') return null;
  const { look, key } = task
    ? shownOutcome(task)
    : { look: outcomeLooks[outcome], key: `outcomes.${outcome}` as const };
  return <Badge {...look}>{t(key)}</Badge>;
}
