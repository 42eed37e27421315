import { KeyedQueue } from '@/common/keyed-queue';
import type { CommitText } from '@/domain/commit-text';
import { AppError } from '@/domain/error';
import { hasOwnRepository, isOwnCheckout } from '@/domain/git-state';
import { phrase } from '@/domain/phrase';
import type { HostContext } from '../context';
import { WITHOUT_HOOKS } from '../git/git';
import { worktreeOf } from '../git/worktree';
import type { MadeCheckoutRef } from '../host';
import { historyOf, readExportedState } from '../private-repository/export';
import { refreshBorrowed } from '../private-repository/refresh';
import type { Delivery, MergePlan } from './delivery';
import { DeliveryCommands } from './delivery-commands';
import { locateBranches, openPullRequest, preparePullRequest } from './pull-request';
import { planPush, push } from './push';

export function createDelivery(context: HostContext): Delivery {
  const { workers } = context;
  const { unconfined } = workers;
  /** By repository: merges move branches that all its tasks share. */
  const merges = new KeyedQueue();

  async function commit(
    checkout: MadeCheckoutRef,
    { message, author, coAuthors = [] }: CommitText,
    signal?: AbortSignal,
  ) {
    const worker = workers.in(checkout.workspace);
    const index = await worker.stagePending(worktreeOf(checkout));
    if (!index) return null;
    try {
      const env = { GIT_INDEX_FILE: index, ...(await worker.identityFor(checkout.path, author)) };
      const trailers = coAuthors.map((coAuthor) => `--trailer=Co-authored-by: ${coAuthor}`);
      const args = ['commit', '--quiet', `--message=${message}`, ...trailers];
      await new DeliveryCommands(context, checkout, signal).git(phrase`The commit`, args, env);
    } finally {
      await worker.removeFolder(index);
    }
    return worker.concludeCommit(checkout.path);
  }

  async function findFork(checkout: MadeCheckoutRef) {
    const { baseRef, baseCommit, forkCommit } = checkout;
    return unconfined.forkPoint(await historyOf(context, checkout), baseRef, baseCommit, forkCommit ?? baseCommit);
  }

  /** Its owner can switch it to any branch, with other work in it, so no branch there is the task's. */
  function refuseOwnCheckout(checkout: MadeCheckoutRef) {
    if (!isOwnCheckout(checkout)) return;
    throw new AppError(
      'precondition',
      phrase`This task works in your own checkout of ${checkout.name}, so it has no branch of its own to merge. Use Commit and Push.`,
    );
  }

  /** Makes the merge commit apart from any checkout, then moves the base branch onto it. */
  async function merge(checkout: MadeCheckoutRef, text: CommitText, guard: (plan: MergePlan) => Promise<void>) {
    const { repository, name, baseRef, workspace } = checkout;
    const commands = new DeliveryCommands(context, checkout);
    const head = await commands.head();
    const fork = await findFork(checkout);
    const { home, tip, parent, ...plan } = await unconfined.planMerge(repository, name, baseRef, head, fork);
    if (!plan.isNeeded) return false;

    await guard(plan);
    const merged = await unconfined.makeMergeCommit(commands.trustedDirectory, {
      tree: plan.tree,
      parents: [parent, head],
      ...text,
    });
    // A fast-forward keeps unrelated edits in that checkout, staged or not. Either way git refuses if the branch has moved.
    const move = home
      ? ['-C', home, 'merge', '--quiet', '--ff-only', '--no-autostash', '--no-overwrite-ignore', merged]
      : ['update-ref', baseRef, merged, tip];
    // Where hooks are tracked files, the post-merge hook would be the one that the agent has just written.
    const options = hasOwnRepository(workspace) ? WITHOUT_HOOKS : [];
    await commands.unconfined({ what: phrase`The merge`, argv: ['git', ...options, ...move] });
    return true;
  }

  return {
    async refuseUndeliverable(checkout) {
      // So that a hook which a person has installed since is run too.
      await refreshBorrowed(context, checkout);
      await workers.in(checkout.workspace).refuseUndeliverable(worktreeOf(checkout), checkout.name);
    },
    commit,
    async planMerge(checkout) {
      refuseOwnCheckout(checkout);
      if (context.layout.isClone(checkout.repository)) {
        throw new AppError(
          'precondition',
          phrase`${checkout.name} is a clone that only Taskproof sees, so a merge there would reach nobody. Push the branch, or open a pull request.`,
        );
      }
      const { repository, name, baseRef } = checkout;
      const { state } = await readExportedState(context, checkout);
      const [work, fork] = await Promise.all([unconfined.commitState(repository, state), findFork(checkout)]);
      return unconfined.planMerge(repository, name, baseRef, work, fork);
    },
    async runMergeHook(checkout) {
      const args = ['hook', 'run', '--ignore-missing', 'pre-merge-commit'];
      await new DeliveryCommands(context, checkout).git(phrase`The merge`, args);
    },
    merge: (checkout, ...rest) => merges.run(checkout.repository, () => merge(checkout, ...rest)),
    hasOwnCommits: async (checkout) =>
      (await findFork(checkout)) !== (await new DeliveryCommands(context, checkout).head()),
    planPush: (checkout) => planPush(context, checkout),
    push: (checkout, plan, options) => push(context, checkout, plan, options),
    async locateBranches(checkout) {
      refuseOwnCheckout(checkout);
      return locateBranches(context, checkout);
    },
    async requirePullRequests(checkout) {
      refuseOwnCheckout(checkout);
      await preparePullRequest(context, checkout);
    },
    openPullRequest: (checkout, text) => openPullRequest(context, checkout, text),
  };
}
