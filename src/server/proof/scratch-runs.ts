import { isVerified } from '@/domain/assessment';
import type { Check, CheckRun } from '@/domain/check';
import { AppError, messageOf } from '@/domain/error';
import { describeFinding } from '@/domain/evidence';
import { only } from '../db/database';
import { outageOf } from '../db/failure';
import { addEvidence, assessTask, observed } from '../evidence/evidence';
import { findTaskRow, type TaskRow, tryLockTask } from '../tasks/task-row';
import type { MergeResult } from '../workspaces/deliveries';
import { type Checkout, startFolderOf, topFolderOf, type WorkspaceRequest } from '../workspaces/workspace-row';
import type { RunnableCheck } from './checks/run-check';
import { runChecks } from './checks/run-checks';
import { isRunnable, type ProofDeps } from './proof-run';
import type { TreeState } from './tree-state';

const OUTPUT_IN_REFUSAL = 2000;

/** Runs checks on other commits than the task's own files, and stores the results as that kind of evidence. */
async function runOnCommits(
  deps: ProofDeps,
  task: TaskRow,
  kind: 'baseline' | 'merge_check',
  {
    checks,
    targets,
    signal,
  }: { checks: (Check & RunnableCheck)[]; targets: { checkout: Checkout; commit: string }[]; signal: AbortSignal },
) {
  const commit = targets.map((target) => target.commit).join('+');
  const results: { name: string; run: CheckRun; output: string }[] = [];
  const record = async ({ id: checkId, name }: Check, run: CheckRun, output = '') => {
    results.push({ name, run, output });
    await deps.log.commit(async (tx) => {
      if (await tryLockTask(tx, task.id))
        await addEvidence(tx, task, observed, { kind, checkId, name, commit, ...run }, { tree: null, output });
    });
  };
  const runInScratch = () =>
    deps.host.checkouts.scratch(only(targets).checkout.workspace, targets, signal, async (workspace, checkouts) => {
      const target = { workspace, checkouts, startFolder: startFolderOf(topFolderOf(checkouts), checkouts) };
      for await (const { check, run, output } of runChecks(deps, checks, target, { signal })) {
        await record(check, run, output);
      }
    });
  try {
    const purpose = kind === 'baseline' ? 'baseline' : 'check';
    await deps.slots.runJob({ taskId: task.id, purpose, signal }, runInScratch);
  } catch (error) {
    signal.throwIfAborted();
    if (outageOf(error)) throw error;
    const run: CheckRun = { status: 'error', detail: 'No scratch checkout could be set up.' };
    for (const check of checks.slice(results.length)) await record(check, run, messageOf(error));
  }
  return results;
}

/** Each command that has a result runs once on the base too, which tells whether the change is what made it pass. */
export async function runBaselines(deps: ProofDeps, task: TaskRow, files: TreeState, signal: AbortSignal) {
  const targets = files.parts.flatMap(({ checkout, base }) => (checkout ? [{ checkout, commit: base }] : []));
  const base = targets.map(({ commit }) => commit).join('+');
  const checks = (await assessTask(deps.log.db, task)).checks
    .filter(({ check, result, baseline }) => check.kind === 'command' && result && baseline?.commit !== base)
    .map(({ check }) => check)
    .filter(isRunnable);
  if (targets.length > 0 && checks.length > 0) await runOnCommits(deps, task, 'baseline', { checks, targets, signal });
}

/** Refuses a merge whose result is not the proven tree and fails a check. An override at completion stands for it too. */
export async function guardMerge(
  deps: ProofDeps,
  { projectId, taskId }: WorkspaceRequest,
  results: MergeResult[],
  signal: AbortSignal,
) {
  const task = await findTaskRow(deps.log.db, projectId, taskId);
  const tree = results.map((result) => result.tree).join('+');
  const assessment = await assessTask(deps.log.db, { ...task, tree });
  const checks = assessment.checks.map(({ check }) => check).filter(isRunnable);
  const decision = assessment.evidence.findLast(({ kind }) => kind === 'override');
  const isOverridden = task.state === 'completed' && task.outcome === 'finding' && decision !== undefined;
  if (isOverridden) return;
  const unresolved = assessment.findings.find(({ cause }) => cause !== 'failed_check');
  if (unresolved)
    throw new AppError(
      'precondition',
      `${describeFinding(unresolved)} Resolve that finding first; nothing was merged.`,
    );
  if (checks.length === 0 || isVerified(assessment)) return;

  const targets = await Promise.all(
    results.map(async ({ checkout, tree: merged, base }) => {
      const result = { head: base, branch: null, tree: merged };
      const commit = await deps.host.repositories.commitState(checkout.repository, result, 'Merge result');
      return { checkout, commit };
    }),
  );
  const failed = (await runOnCommits(deps, task, 'merge_check', { checks, targets, signal })).find(
    ({ run }) => run.status !== 'passed',
  );
  if (failed) {
    const { name, run, output } = failed;
    throw new AppError(
      'precondition',
      `The check "${name}" does not pass on the result of the merge, so nothing was merged. ${run.detail}\n${output.slice(-OUTPUT_IN_REFUSAL)}`.trim(),
    );
  }
}
