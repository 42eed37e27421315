import type { UpdateResult } from '@/domain/branch-standing';
import type { NamedCommit } from '@/domain/checkout-move';
import { AppError } from '@/domain/error';
import type { CheckoutState } from '@/domain/git-state';
import { phrase } from '@/domain/phrase';
import type { MergeSource } from '@/host/host';
import type { BranchRow, PendingUpdate } from '../db/schema/branches';
import { authorOf, describeWork } from '../workspaces/authorship';
import { isOnPushedBranch, readBranch } from '../workspaces/branch-row';
import { pushBranch } from '../workspaces/push-branch';
import type { MadeCheckout, WorkspaceRequest } from '../workspaces/workspace-row';
import { notices } from './agent-messages';
import { concludeMerge } from './conflicts';
import type { MovingDeps } from './deps';
import { type FollowedBranch, hasOpenPull } from './followed-branches';
import { captureState, finishMove, makeMove } from './moves';
import { changeBranch } from './standing-row';

const NOT_A_BRANCH = 'Its base is a tag or a commit, or is gone, so there is nothing to bring in.';
const NOT_REBASED = 'Its commits could not be rebased as they are, so the base was merged instead.';

export const requestOfUpdate = ({ person, taskId }: PendingUpdate): WorkspaceRequest => ({
  projectId: person.projectId,
  taskId,
  by: person.name,
  userId: person.userId,
});

/** A checkout's branch, compared with its files as they are now. */
export async function compareNow(deps: MovingDeps, checkout: MadeCheckout) {
  await captureState(deps, checkout);
  const all = await deps.standings.renew(checkout.workspaceId);
  const followed = all.find((each) => each.checkout.repositoryId === checkout.repositoryId);
  const comparison = followed?.branch.comparison;
  if (!followed || !comparison)
    throw new AppError('precondition', phrase`${checkout.name} has no branch of the task’s.`);
  return { ...followed, comparison };
}

/** Takes one checkout's Update as far as it can go. Each step follows from the stored row, so it can begin at any. */
export class UpdateRun {
  private readonly result: UpdateResult;

  constructor(
    private readonly deps: MovingDeps,
    private readonly checkout: MadeCheckout,
    private readonly title: string,
  ) {
    this.result = { repository: checkout.name, outcome: 'up_to_date', base: '', conflicts: [], notes: [] };
  }

  async run(): Promise<UpdateResult> {
    const { deps, checkout, result } = this;
    for (;;) {
      deps.closing.throwIfAborted();
      const { move, update, conflict } = await readBranch(deps.db, checkout);
      if (move) await finishMove(deps, checkout, move);
      else if (!update) return result;
      else if (conflict) {
        result.base = conflict.theirs.name;
        const isOver = await concludeMerge(deps, requestOfUpdate(update), checkout, conflict);
        if (!isOver) return { ...result, outcome: 'conflicts', conflicts: conflict.paths };
        result.outcome = 'merged';
      } else if (update.stage === 'updating') await this.bringNextIn(update);
      else await this.push(update);
    }
  }

  /** Others' commits to the branch come first, since a push without them would be refused. */
  private async bringNextIn(update: PendingUpdate) {
    const followed = await compareNow(this.deps, this.checkout);
    const { withBase, remoteChange } = followed.comparison;
    const { base, behind, fork, squashed } = withBase;
    this.result.base = base?.name ?? this.checkout.baseRef;

    if (remoteChange?.commit && (remoteChange.kind === 'new_commits' || remoteChange.kind === 'conflicts')) {
      const state = await this.commitPending(update);
      return this.merge(update, state, { name: remoteChange.branch, commit: remoteChange.commit });
    }
    if (base && behind > 0) {
      const state = await this.commitPending(update);
      if (update.how === 'rebase') {
        // Commits that were squashed would be copied onto their own squash.
        if (!squashed && (await this.rebase(update, followed.branch, state, base, fork))) return;
        this.result.notes.push(NOT_REBASED);
      }
      return this.merge(update, state, { ...base, squashed });
    }
    if (!base) this.result.notes.push(NOT_A_BRANCH);
    await this.store({ update: this.isPushDue(followed) ? { ...update, stage: 'pushing' } : null });
  }

  private isPushDue(followed: FollowedBranch) {
    const { withBase, remoteChange } = followed.branch.comparison ?? {};
    if (!hasOpenPull(followed) || withBase?.mergedIn) return false;
    const { pushed } = followed.branch;
    if (pushed && !isOnPushedBranch(followed.checkout, followed.checkout.lastState, pushed)) {
      this.result.notes.push(`It was not pushed: the checkout is no longer on ${pushed.branch}.`);
      return false;
    }
    if (!remoteChange) return pushed?.commit !== this.checkout.lastState?.head;
    this.result.notes.push(`It was not pushed: first choose between this workspace and ${remoteChange.branch}.`);
    return false;
  }

  private async commitPending(update: PendingUpdate) {
    const { db, host, closing } = this.deps;
    await host.delivery.refuseUndeliverable(this.checkout);
    const text = await describeWork(db, requestOfUpdate(update), { title: this.title });
    await host.delivery.commit(this.checkout, text, closing);
    return captureState(this.deps, this.checkout, { thorough: true });
  }

  private async merge(update: PendingUpdate, from: CheckoutState, theirs: MergeSource) {
    const { deps, checkout } = this;
    const message = `Merge ${theirs.name} into ${from.branch ?? checkout.branch}`;
    const author = await authorOf(deps.db, requestOfUpdate(update));
    const move = await deps.host.branches.planMerge(checkout.repository, from, theirs, { message, author });
    await makeMove(deps, checkout, {
      ...move,
      source: theirs.commit,
      notice: notices.merged(checkout.name, theirs.name),
      rebasesPushed: false,
    });
    this.result.outcome = 'merged';
  }

  /** Returns false, having changed nothing, if only a merge will do. */
  private async rebase(update: PendingUpdate, branch: BranchRow, from: CheckoutState, base: NamedCommit, fork: string) {
    const { deps, checkout } = this;
    const { branches } = deps.host;
    const committer = await authorOf(deps.db, requestOfUpdate(update));
    const move = await branches.planRebase(checkout.repository, from, { fork, onto: base.commit, committer });
    if (!move) return false;
    // Only a pushed commit that went into this rebase may be replaced on the remote.
    const pushed = branch.rebasedTo ?? branch.pushed?.commit;
    const rebasesPushed = pushed !== undefined && (await branches.contains(checkout.repository, from.head, pushed));
    await makeMove(deps, checkout, {
      ...move,
      source: base.commit,
      notice: notices.rebased(checkout.name, base.name),
      rebasesPushed,
    });
    this.result.outcome = 'rebased';
    return true;
  }

  private async push(update: PendingUpdate) {
    const { deps, checkout } = this;
    const request = requestOfUpdate(update);
    const plan = await deps.host.delivery.planPush(checkout);
    if (plan) await pushBranch(deps, request, checkout, plan, { isExact: true, signal: deps.closing });
    await deps.log.commit(async (tx) => {
      await changeBranch(tx, checkout, () => ({ update: null }));
      tx.raise('work_delivered', { projectId: request.projectId, taskId: request.taskId });
    });
  }

  private store(fields: Partial<BranchRow>) {
    return this.deps.log.commit((tx) => changeBranch(tx, this.checkout, () => fields));
  }
}
