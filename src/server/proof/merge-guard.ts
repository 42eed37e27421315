import { isVerified } from '@/domain/assessment';
import { hasHiddenTests } from '@/domain/check';
import { AppError } from '@/domain/error';
import { describeFinding, type Evidence, ofKind, type Violation } from '@/domain/evidence';
import { joinPhrases, type Phrase, phrase } from '@/domain/phrase';
import { only } from '../db/database';
import { addEvidence, assessTask, observed } from '../evidence/evidence';
import { findTaskRow, type TaskRow, tryLockTask } from '../tasks/task-row';
import type { MergeResult } from '../workspaces/deliveries';
import { topFolderOf, type WorkspaceRequest } from '../workspaces/workspace-row';
import { runChecks } from './checks/run-checks';
import { CheckRuns } from './four-runs/check-runs';
import { CleanRuns, type OwnedCheck, type Run } from './four-runs/clean-runs';
import { factsOf } from './four-runs/record-runs';
import { inspect } from './inspect';
import { isRunnable, type ProofDeps } from './proof-run';
import type { TreeState } from './tree-state';

const OUTPUT_IN_REFUSAL = 2000;

const refuse = (reason: Phrase, output = '') =>
  new AppError('precondition', joinPhrases([reason, output.trimEnd()], '\n'));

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
  if (unresolved) throw refuse(phrase`${describeFinding(unresolved)} Resolve that finding first; nothing was merged.`);
  if (checks.length === 0 || isVerified(assessment)) return;

  const { runs, findings } = await deps.slots.runJob({ taskId, purpose: 'check', signal }, () =>
    runOnMerge(deps, task, checks, results, signal),
  );
  const failed = runs.find(([, { run }]) => run.status !== 'passed');
  if (failed) {
    const [check, made] = failed;
    const output = hasHiddenTests(check) ? '' : made.output.slice(-OUTPUT_IN_REFUSAL);
    throw refuse(
      phrase`The check "${check.name}" does not pass on the result of the merge, so nothing was merged. ${factsOf(check, made).detail}`,
      output,
    );
  }
  const unseen = findings.find((finding) => !wasAccepted(finding, assessment.evidence));
  if (unseen) {
    throw refuse(
      phrase`On the result of the merge: ${describeFinding({ detail: '', ...unseen })} Nothing was merged. Bring the task up to date with its base, run its checks, and accept that finding if it is intended.`,
    );
  }
}

/** The base may have edited the same files since, so this goes by the subject and the tests, and not by the finding's version. */
function wasAccepted({ cause, subject, checkId, tests, detail }: Violation, evidence: Evidence[]) {
  const resolved = new Set(ofKind(evidence, 'resolution').map(({ findingId }) => findingId));
  return ofKind(evidence, 'finding').some(
    (seen) =>
      resolved.has(seen.id) &&
      seen.cause === cause &&
      seen.subject === subject &&
      seen.checkId === checkId &&
      (tests
        ? tests.count <= (seen.tests?.count ?? 0) && tests.names.every((name) => seen.tests?.names.includes(name))
        : seen.detail === detail),
  );
}

function mergedFiles(results: MergeResult[]): TreeState {
  const parts = results.map(({ checkout, tree, base }) => ({
    checkout,
    path: checkout.path,
    store: { workspace: null, path: checkout.repository },
    tree,
    id: tree,
    base,
    head: base,
  }));
  const tree = parts.map(({ id }) => id).join('+');
  return { tree, workspace: only(parts).checkout.workspace, folder: topFolderOf(parts), parts };
}

async function runOnMerge(
  deps: ProofDeps,
  task: TaskRow,
  checks: OwnedCheck[],
  results: MergeResult[],
  signal: AbortSignal,
) {
  const files = mergedFiles(results);
  const { work, violations } = await inspect(deps.host.trees, files, checks);
  const clean = new CleanRuns(
    deps,
    results.map(({ checkout }) => checkout),
    signal,
  );
  const checkRuns = new CheckRuns(deps, clean, work, { files, signal });
  const commits = await Promise.all(
    results.map(({ checkout, tree, base }) =>
      deps.host.repositories.commitState(checkout.repository, { head: base, branch: null, tree }, 'Merge result'),
    ),
  );
  const runs: [OwnedCheck, Run][] = [];
  let findings = violations;
  async function record(check: OwnedCheck, made: Run) {
    runs.push([check, made]);
    const body = { kind: 'merge_check', commit: commits.join('+'), ...factsOf(check, made) } as const;
    await deps.log.commit(async (tx) => {
      if (await tryLockTask(tx, task.id))
        await addEvidence(tx, task, observed, body, { tree: null, output: made.output });
    });
  }

  for (const check of checks.filter((each) => clean.placeOf(each) === 'clean')) {
    const { own, examination } = await checkRuns.run(check);
    await record(check, own);
    const isMoved = ({ cause, subject }: Violation) =>
      cause === 'test_deleted' && examination?.movedTestFiles.includes(subject);
    findings = [...findings.filter((finding) => !isMoved(finding)), ...(examination?.findings ?? [])];
  }
  // In the workspace these see what the ones before them wrote, so here they share one checkout.
  const others = checks.filter((check) => clean.placeOf(check) === 'workspace');
  if (others.length === 0) return { runs, findings };
  const merged = commits.map((commit) => ({ head: commit, tree: commit }));
  const failure = await clean.lend(merged, async (target) => {
    for await (const { check, ...made } of runChecks(deps, others, target, signal)) await record(check, made);
    return null;
  });
  if (failure) for (const check of others) await record(check, failure);
  return { runs, findings };
}
