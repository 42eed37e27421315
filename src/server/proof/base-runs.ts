import { assessTask } from '../evidence/evidence';
import { type TaskRow, tryLockTask } from '../tasks/task-row';
import { CheckRuns } from './four-runs/check-runs';
import { CleanRuns } from './four-runs/clean-runs';
import { recordBaseline } from './four-runs/record-runs';
import { isRunnable, type ProofDeps } from './proof-run';
import type { TreeState } from './tree-state';
import { readWork, withTrustedBases } from './work';

/** Gets the baselines that no verdict had to wait for: those of failed checks, and of linters and builds. */
export async function runBaselines(deps: ProofDeps, task: TaskRow, files: TreeState, signal: AbortSignal) {
  const { log, host, slots, baselines } = deps;
  const { checks } = await assessTask(log.db, task);
  const uncompared = checks.filter(({ check, result }) => check.kind === 'command' && result && !result.comparison);
  if (uncompared.length === 0) return;
  const parts = await withTrustedBases(host.trees, files.parts, { isSubtask: task.parentId !== null });
  const base = parts.map((part) => part.base).join('+');
  const lacking = uncompared.filter(({ baseline }) => baseline?.commit !== base || baseline.status === 'error');
  if (lacking.length === 0) return;
  const work = await readWork(host.trees, parts);
  const clean = new CleanRuns(
    deps,
    parts.flatMap(({ checkout }) => checkout ?? []),
    signal,
  );
  const runs = new CheckRuns(deps, clean, work, { files, signal, retriesBaselines: task.proofDue?.rerun });
  if (!runs.hasBase) return;

  for (const check of lacking.map((standing) => standing.check).filter(isRunnable)) {
    const request = runs.baselineRequest(check);
    const job = { taskId: task.id, purpose: 'baseline', signal } as const;
    const baseline = (await baselines.find(request)) ?? (await slots.runJob(job, () => baselines.get(request)));
    await log.commit(async (tx) => {
      if (await tryLockTask(tx, task.id)) await recordBaseline(tx, task, check, runs.base, baseline);
    });
  }
}
