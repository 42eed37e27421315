import { digest } from '@/common/secret';
import { isBusy, type Task } from '@/domain/task';
import type { PullRequestRow } from '../db/schema/pull-requests';
import { requestProof } from '../tasks/gate';
import { readTask, tryLockTask } from '../tasks/task-row';
import { type CommitReport, reportOn } from './commit-report';
import type { FollowingDeps } from './deps';
import { publishReceipt, publishStatus } from './publish-proof';
import { savePullRequest, updatePullRequest } from './pull-request-row';
import { findHeadTree } from './read-pull-request';
import { leastProven, listSharingCommit } from './shared-commit';

/** Its files may be about to change: an agent or an Update is at work, or others have pushed. */
export const isUnsettled = (task: Task) =>
  isBusy(task) ||
  task.delivery.some(({ update, remoteChange }) => remoteChange || (update && update.stage !== 'failed'));

/** Differs whenever the status or the receipt may. Reading the receipt itself takes git. */
function fingerprintOf(pull: PullRequestRow, task: Task, sharing: PullRequestRow[]) {
  const { title, state, step, verdict, outcome, execution, control, proof, delivery } = task;
  const standings = delivery.map(({ pullRequest, ahead }) => [pullRequest?.lacksWork, ahead]);
  const ofTask = [
    title,
    state,
    step,
    verdict,
    outcome,
    execution,
    control,
    proof,
    standings,
    isUnsettled(task),
    task.provesPull,
  ];
  const ofPull = [pull.headCommit, pull.headTree, pull.baseBranch];
  const ofOthers = sharing.map(({ id, baseBranch, postedStatus }) => [id, baseBranch, postedStatus]);
  return digest(JSON.stringify([ofTask, ofPull, ofOthers]));
}

/** Makes an open pull request say what its task's proof says. */
export async function keepCurrent(deps: FollowingDeps, pull: PullRequestRow) {
  await findHeadTree(deps, pull);
  const task = await readTask(deps.db, pull.projectId, pull.taskId);
  const sharing = await listSharingCommit(deps.db, pull);
  const publishedFor = fingerprintOf(pull, task, sharing);
  if (pull.publishedFor === publishedFor) return;

  const report = await leastProven(deps, await reportOn(deps, pull), sharing);
  await publishStatus(deps, pull, report);
  if (pull.isOurs) {
    await publishReceipt(deps, pull, report);
    if (!task.archived && !isUnsettled(task)) await proveIfUnproven(deps, pull, report);
  }
  await savePullRequest(deps.log, pull, { publishedFor });
}

/** Files that a person edited and pushed have had no turn whose end would check them. */
async function proveIfUnproven({ log }: FollowingDeps, pull: PullRequestRow, { receipt, tree }: CommitReport) {
  const isUnproven = receipt.checks.some(
    ({ check, status, ranIn }) => check.kind !== 'external' && (status === 'stale' || ranIn === null),
  );
  if (!isUnproven || tree !== pull.headTree || pull.proofAskedFor === receipt.tree) return;
  await log.commit(async (tx) => {
    const task = await tryLockTask(tx, pull.taskId);
    if (!task) return;
    await updatePullRequest(tx, pull, { proofAskedFor: receipt.tree });
    await requestProof(tx, task);
  });
}
