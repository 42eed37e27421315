import { passesOwnChecks } from '@/domain/commit-proof';
import type { PullRequestRow } from '../db/schema/pull-requests';
import { findTaskRow, readTask } from '../tasks/task-row';
import { readBranch } from '../workspaces/branch-row';
import { reportOn } from './commit-report';
import { askForge, type FollowingDeps } from './deps';
import { isUnsettled } from './keep-current';
import { listPullRequests } from './pull-request-row';
import { readPullRequest, storeSeen } from './read-pull-request';

/** In whose name the task's newer files may be pushed now, by what is stored. Null if they may not. */
async function findPusher({ db }: FollowingDeps, { id, projectId, taskId, repositoryId }: PullRequestRow) {
  const pull = (await listPullRequests(db, taskId)).find((each) => each.id === id);
  if (pull?.state !== 'open') return null;
  const { pushesWhenProven, mergeWhenReady, number, headCommit } = pull;
  const task = await readTask(db, projectId, taskId);
  const isWanted = pushesWhenProven || (mergeWhenReady !== null && task.proof.checks > 0);
  const shown = task.delivery.find((delivery) => delivery.repositoryId === repositoryId)?.pullRequest;
  if (!isWanted || task.archived || isUnsettled(task) || shown?.number !== number || !shown.lacksWork) return null;

  // If someone has dropped a commit from the branch, a push would put it back.
  const { workspaceId } = await findTaskRow(db, projectId, taskId);
  const { pushed } = await readBranch(db, { projectId, workspaceId, repositoryId });
  if (pushed?.commit !== headCommit) return null;
  return { by: mergeWhenReady?.by ?? null, userId: mergeWhenReady?.userId ?? task.assigneeId ?? undefined };
}

/** Pushes a fix for CI, or work that Merge when ready waits for, once it passes Taskproof's own checks. */
export async function pushWhenProven(deps: FollowingDeps, pull: PullRequestRow) {
  const { projectId, taskId, repositoryId, path, number } = pull;
  if (!pull.isOurs || !(pull.pushesWhenProven || pull.mergeWhenReady) || !(await findPusher(deps, pull))) return;
  const { receipt, tree } = await reportOn(deps, pull);
  // What CI said of the last commit can only be put right by a push.
  const isProven = passesOwnChecks(receipt) && receipt.findings.every(({ cause }) => cause === 'failed_check');
  if (!isProven || tree === null) return;

  await storeSeen(deps, pull, await askForge(deps, pull, null, (client) => client.pull(path, number)));
  const pusher = await findPusher(deps, pull);
  if (!pusher) return;
  await deps.deliveries.publish({ projectId, taskId, ...pusher }, { repositoryId, onlyTree: tree });
  await readPullRequest(deps, pull);
}
