import type { CheckoutMove, MergeConflict } from '@/domain/checkout-move';
import { messageOf } from '@/domain/error';
import { type CheckoutState, commitsOf, objectsOf } from '@/domain/git-state';
import { phrase } from '@/domain/phrase';
import { type HostContext, workerWith } from '../context';
import { DeliveryCommands } from '../delivery/delivery-commands';
import { worktreeOf } from '../git/worktree';
import type { MadeCheckoutRef } from '../host';
import { historyOf } from '../private-repository/export';
import { refreshBorrowed } from '../private-repository/refresh';
import type { HostBranches } from './branches';

const standsAt = (one: CheckoutState, other: CheckoutState) => commitsOf(one).join() === commitsOf(other).join();

export function createBranches(context: HostContext): HostBranches {
  const { workers } = context;
  const { unconfined } = workers;

  const findMarkers = (repository: string, tree: string, { ours, theirs, paths }: MergeConflict) =>
    unconfined.findConflictMarkers(repository, tree, [ours, theirs.commit], paths);

  /** A submodule that stayed behind would be committed as a change, which takes back the one that was just merged. */
  async function moveSubmodules(checkout: MadeCheckoutRef, move: CheckoutMove, signal: AbortSignal) {
    const moved = await workers.in(checkout.workspace).listMovedSubmodules(worktreeOf(checkout), move);
    if (moved.length === 0) return null;
    const argv = ['git', '--literal-pathspecs', 'submodule', 'update', '--recursive', '--', ...moved];
    return new DeliveryCommands(context, checkout, signal)
      .inCheckout({ what: phrase`Moving the submodules`, argv })
      .then(
        () => null,
        (error) => `Run "git submodule update" in the terminal before anything is committed. ${messageOf(error)}`,
      );
  }

  /** The files go first. Cut short there, they are new files on an old HEAD, and undo nobody's work. */
  async function move(checkout: MadeCheckoutRef, current: CheckoutState, planned: CheckoutMove, signal: AbortSignal) {
    const { from, to, made, conflict } = planned;
    const conflicting = conflict ? [conflict.tree, conflict.theirs.commit] : [];
    const worker = await workerWith(context, checkout, [...objectsOf(from), ...objectsOf(to), ...made, ...conflicting]);
    const worktree = worktreeOf(checkout);
    const hasBegunHead = made.includes(current.head) || (standsAt(current, to) && !standsAt(from, to));
    if (current.branch !== from.branch || !(hasBegunHead || standsAt(current, from))) return null;

    let hasFilterFailed = false;
    if (!hasBegunHead) {
      const tree = await unconfined.adaptMove(checkout.repository, planned, current.tree);
      if (!tree) return null;
      await refreshBorrowed(context, checkout);
      await workerWith(context, checkout, [tree]);
      hasFilterFailed = await worker.replaceFiles(worktree, current.tree, tree);
    }
    if (!conflict) await worker.moveHead(worktree, current.head, planned);
    else if (!hasBegunHead) await worker.beginMerge(worktree, conflict);
    const problem = await moveSubmodules(checkout, planned, signal);
    return { unconverted: hasFilterFailed ? await worker.unconvertedFiles(checkout.path, to.tree) : [], problem };
  }

  return {
    readTips: (repository, wanted) => unconfined.readBranchTips(repository, wanted),
    compareWithBase: ({ repository, baseRef, baseCommit, forkCommit }, question) =>
      unconfined.compareWithBase({ repository, baseRef, baseCommit, forkCommit }, question),
    compareWithRemote: (repository, question) => unconfined.compareWithRemote(repository, question),
    coversPullRequest: (repository, change) => unconfined.coversPullRequest(repository, change),
    contains: async (repository, commit, ancestor) =>
      commit === ancestor || unconfined.isAncestor(repository, ancestor, commit),
    findUnknownCommit: async (checkout, fork) => unconfined.findUnknownCommit(await historyOf(context, checkout), fork),

    planMerge: (repository, from, theirs, text) => unconfined.planMergeMove(repository, from, theirs, text),
    planRebase: (repository, from, rebase) => unconfined.planRebaseMove(repository, from, rebase),
    move,

    findMarkers,
    async markResolved(checkout, { tree }, conflict) {
      const worker = await workerWith(context, checkout, [tree, conflict.tree]);
      const [marked, untouched] = await Promise.all([
        findMarkers(checkout.repository, tree, conflict),
        worker.findUntouchedConflicts(worktreeOf(checkout), tree, conflict),
      ]);
      const unresolved = [...new Set([...marked, ...untouched])];
      if (unresolved.length === 0) await worker.stageResolved(worktreeOf(checkout));
      return unresolved;
    },
  };
}
