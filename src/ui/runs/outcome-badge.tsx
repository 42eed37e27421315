import type { RunSummary } from '@/domain/run';
import { useTask } from '../task/use-task';
import { isQuiet, VerdictBadge } from '../task/verdict-badge';

/** The gate decides after the run has ended, and says so on the run's work task. */
export function OutcomeBadge({ run: { workTaskId, outcome } }: { run: RunSummary }) {
  return workTaskId !== null && outcome !== null && <WorkVerdict taskId={workTaskId} />;
}

function WorkVerdict({ taskId }: { taskId: string }) {
  const verdict = useTask(taskId).task?.verdict;
  return verdict && !isQuiet(verdict) && <VerdictBadge verdict={verdict} />;
}
