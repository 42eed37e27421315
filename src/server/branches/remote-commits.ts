// What others have done to a task's remote branch: taking their commits in, and a person's choice after a force-push.
import type { RemoteChoiceInput } from '@/domain/branch-input';
import { AppError } from '@/domain/error';
import { phrase } from '@/domain/phrase';
import { readBranch } from '../workspaces/branch-row';
import { pushBranch } from '../workspaces/push-branch';
import type { MadeCheckout, WorkspaceRequest } from '../workspaces/workspace-row';
import { notices } from './agent-messages';
import type { MovingDeps } from './deps';
import { captureState, makeMove } from './moves';
import { changeBranch } from './standing-row';
import { compareNow } from './update-run';

/** Edits that are not committed stay so. It changes nothing if the two conflict, or the commit rewrites what was pushed. */
export async function mergeCommitIn(deps: MovingDeps, checkout: MadeCheckout, commit: string) {
  const { db, log, host } = deps;
  const { repository, name } = checkout;
  const contains = (newer: string, older: string) => host.branches.contains(repository, newer, older);
  const { pushed } = await readBranch(db, checkout);
  const from = await captureState(deps, checkout, { thorough: true });
  if ((await contains(from.head, commit)) || (pushed && (await contains(pushed.commit, commit)))) return 'done';
  if (from.merging) return 'busy';
  if (pushed && !(await contains(commit, pushed.commit))) return 'conflicts';

  const branch = from.branch ?? checkout.branch;
  const theirs = { name: pushed ? `${pushed.remote}/${pushed.branch}` : commit, commit };
  const text = { message: `Merge ${theirs.name} into ${branch}`, author: null };
  const move = await host.branches.planMerge(repository, from, theirs, text);
  if (move.conflict) return 'conflicts';
  await makeMove(deps, checkout, { ...move, source: commit, notice: notices.tookIn(name), rebasesPushed: false });
  // Where a fetch shows the branch, the next comparison records this.
  if (pushed && !pushed.isFetched) {
    await log.commit((tx) => changeBranch(tx, checkout, () => ({ pushed: { ...pushed, commit }, rebasedTo: null })));
  }
  return 'done';
}

/** The checkout becomes that commit, without any edit or untracked file. A snapshot keeps what it was. */
export async function replaceWithCommit(deps: MovingDeps, checkout: MadeCheckout, commit: string) {
  const from = await captureState(deps, checkout, { thorough: true });
  const tree = await deps.host.repositories.treeOf(checkout.repository, commit);
  if (from.head === commit && from.tree === tree && !from.merging) return;
  const move = { from, to: { head: commit, branch: from.branch, tree }, made: [], conflict: null };
  await makeMove(deps, checkout, {
    ...move,
    source: commit,
    notice: notices.replaced(checkout.name),
    rebasesPushed: false,
  });
}

/** Returns false if there was nothing left to choose. */
export async function settleRemoteBranch(
  deps: MovingDeps,
  request: WorkspaceRequest,
  checkout: MadeCheckout,
  { keep, commit }: RemoteChoiceInput,
) {
  const { branch, comparison } = await compareNow(deps, checkout);
  const change = comparison.remoteChange;
  if (!change) return false;
  const { kind } = change;
  if (change.commit !== commit || kind === 'new_commits' || kind === 'conflicts') {
    throw new AppError('conflict', phrase`${change.branch} has changed since, so nothing was done. Look at it again.`);
  }
  if (branch.update) throw new AppError('conflict', phrase`${checkout.name} is being updated. Finish that first.`);

  if (keep === 'theirs') {
    if (!commit) throw new AppError('precondition', phrase`${change.branch} was deleted, so there is nothing to take.`);
    await replaceWithCommit(deps, checkout, commit);
    return true;
  }
  const plan = await deps.host.delivery.planPush(checkout);
  if (!plan) throw new AppError('precondition', phrase`${checkout.name} has no commits to push.`);
  const target = `${plan.remote}/${plan.branch}`;
  if (target !== change.branch) {
    throw new AppError('conflict', phrase`A push now goes to ${target}, and not to ${change.branch}. Use Push.`);
  }
  await pushBranch(deps, request, checkout, plan, {
    isExact: true,
    replaces: commit ?? undefined,
    signal: deps.closing,
  });
  return true;
}
