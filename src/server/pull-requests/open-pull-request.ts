import { AppError } from '@/domain/error';
import { phrase } from '@/domain/phrase';
import { shownPullRequest } from '@/domain/pull-request';
import { withReceipt } from '@/domain/pull-request-body';
import type { OpenPullRequestInput } from '@/domain/pull-request-input';
import type { Delivery } from '@/domain/workspace';
import { lockTask, type TaskRow } from '../tasks/task-row';
import type { MadeCheckout, WorkspaceRequest } from '../workspaces/workspace-row';
import { reportOn } from './commit-report';
import { askForge, type PullRequestDeps } from './deps';
import { type BranchOnForge, locateOnForge, proposeText } from './prepare';
import { followPullRequest, listPullRequests, updatePullRequest } from './pull-request-row';
import type { PullRequests } from './pull-requests';

interface Opening {
  request: WorkspaceRequest & { userId: string };
  task: TaskRow;
  checkout: MadeCheckout;
  input: OpenPullRequestInput;
}

/** A branch that is on the forge, and where it would go. */
interface PushedBranch extends BranchOnForge {
  commit: string;
  tree: string;
}

/** Commits, pushes, and opens a pull request unless the branch has one. So it is safe to repeat, from any point. */
export async function openPullRequest(
  deps: PullRequestDeps & { pullRequests: PullRequests },
  opening: Opening,
): Promise<Delivery[]> {
  const { deliveries, pullRequests } = deps;
  const { request, task, checkout, input } = opening;
  const { repositoryId, name: repository } = checkout;
  const place = await locateOnForge(deps, checkout);
  if (!place) return deliveries.openPullRequest(request, { ...input, repositoryId });
  if (task.borrowsWorkspace) {
    throw new AppError(
      'precondition',
      phrase`This task works on its parent’s branch. Open the pull request from the parent.`,
    );
  }

  const nothingToDo: Delivery[] = [{ repository, outcome: 'nothing_to_do', detail: '' }];
  const before = shownPullRequest(await listEarlier(deps, opening));
  if (before?.state === 'merged' && (await reportOn(deps, before)).tree === before.headTree) return nothingToDo;
  const pushed = await deliveries.publish(request, { repositoryId, message: input.message });
  const url =
    pushed && (await pullRequests.exclusively(task.id, () => openOnce(deps, opening, { ...place, ...pushed })));
  if (url) return [{ repository, outcome: 'opened', detail: url }];
  if (pushed && before && before.headCommit !== pushed.commit) {
    return [{ repository, outcome: 'pushed', detail: place.head.branch }];
  }
  return nothingToDo;
}

const listEarlier = async ({ db }: PullRequestDeps, { task, checkout }: Opening) =>
  (await listPullRequests(db, task.id)).filter(({ repositoryId }) => repositoryId === checkout.repositoryId);

/** Returns the address of the pull request that is followed from now on, or null if one was already. */
async function openOnce(deps: PullRequestDeps, opening: Opening, branch: PushedBranch) {
  const { projectId, taskId, userId } = opening.request;
  const { forgeId, path } = branch;
  const forge = { projectId, forgeId };
  const earlier = await listEarlier(deps, opening);
  const found = await askForge(deps, forge, userId, (client) => client.findOpenPull(path, branch.head));
  if (earlier.some(({ number }) => number === found?.number)) return null;

  // A retry can come after the merge, and the row may not show that yet.
  const last = earlier.at(-1);
  if (!found && last?.headCommit === branch.commit) {
    const { state } = await askForge(deps, forge, userId, (client) => client.pull(last.path, last.number));
    if (state === 'merged') return null;
  }

  const pull = found ?? (await create(deps, opening, branch));
  await deps.log.commit(async (tx) => {
    const place = { repositoryId: opening.checkout.repositoryId, forgeId, path, isOurs: true };
    const row = await followPullRequest(tx, await lockTask(tx, projectId, taskId), place, pull);
    // A new one has no reviews to read.
    if (!found) await updatePullRequest(tx, row, { needsRead: false, readAt: tx.now });
  });
  return pull.url;
}

async function create(deps: PullRequestDeps, { request, task, checkout, input }: Opening, branch: PushedBranch) {
  const { projectId, taskId, userId } = request;
  const { forgeId, path, head, base } = branch;
  const proposed = await proposeText(deps, task, checkout, path, input.message);
  const { title = proposed.title, body = proposed.body, isDraft = proposed.isDraft } = input;
  const { markdown } = await reportOn(deps, {
    projectId,
    taskId,
    repositoryId: checkout.repositoryId,
    headCommit: branch.commit,
    headTree: branch.tree,
    baseBranch: base,
  });
  return askForge(deps, { projectId, forgeId }, userId, (client) =>
    client.createPull(path, { title, body: withReceipt(body, markdown), isDraft, head, base }),
  );
}
