import { KeyedQueue } from '@/common/keyed-queue';
import { AppError } from '@/domain/error';
import { isOwnCheckout } from '@/domain/git-state';
import type { HostContext } from '../context';
import { worktreeOf } from '../git/worktree';
import type { Delivery, MadeCheckoutRef, MergePlan } from '../host';
import { readExportedState } from '../private-repository/export';
import { refreshBorrowed } from '../private-repository/refresh';
import { DeliveryCommands } from './delivery-commands';
import { openPullRequest, preparePullRequest } from './pull-request';
import { push } from './push';

export function createDelivery(context: HostContext): Delivery {
  const { workers } = context;
  const { unconfined } = workers;
  /** By repository: merges move branches that all its tasks share. */
  const merges = new KeyedQueue();

  async function commit(checkout: MadeCheckoutRef, message: string, author: string | null) {
    const worker = workers.in(checkout.workspace);
    const index = await worker.stagePending(worktreeOf(checkout));
    if (!index) return null;
    try {
      const env = { GIT_INDEX_FILE: index, ...(await worker.identityFor(checkout.path, author)) };
      await new DeliveryCommands(context, checkout).git(
        'The commit',
        ['commit', '--quiet', `--message=${message}`],
        env,
      );
    } finally {
      await worker.removeFolder(index);
    }
    return worker.concludeCommit(checkout.path);
  }

  /** Its owner can switch it to any branch, with other work in it, so no branch there is the task's. */
  function refuseOwnCheckout(checkout: MadeCheckoutRef) {
    if (!isOwnCheckout(checkout)) return;
    throw new AppError(
      'precondition',
      `This task works in your own checkout of ${checkout.name}, so it has no branch of its own to merge. Use Commit and Push.`,
    );
  }

  /** Makes the merge commit apart from any checkout, then moves the base branch onto it. */
  async function merge(
    checkout: MadeCheckoutRef,
    message: string,
    author: string | null,
    guard: (plan: MergePlan) => Promise<void>,
  ) {
    const { repository, name, baseRef, workspace } = checkout;
    const commands = new DeliveryCommands(context, checkout);
    const head = await commands.head();
    const { home, ...plan } = await unconfined.planMerge(repository, name, baseRef, head);
    if (!plan.isNeeded) return false;

    await guard(plan);
    const merged = await unconfined.makeMergeCommit(commands.trustedDirectory, {
      tree: plan.tree,
      parents: [plan.base, head],
      message,
      author,
    });
    // A fast-forward keeps unrelated edits in that checkout, staged or not. Either way git refuses if the branch has moved.
    const move = home
      ? ['-C', home, 'merge', '--quiet', '--ff-only', '--no-autostash', '--no-overwrite-ignore', merged]
      : ['update-ref', baseRef, merged, plan.base];
    // Where hooks are tracked files, the post-merge hook would be the one that the agent has just written.
    const options = workspace.sandboxed ? ['-c', 'core.hooksPath=/dev/null'] : [];
    await commands.unconfined({ what: 'The merge', argv: ['git', ...options, ...move] });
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
      const { repository, name, baseRef } = checkout;
      const { state } = await readExportedState(context, checkout);
      return unconfined.planMerge(repository, name, baseRef, await unconfined.commitState(repository, state));
    },
    async runMergeHook(checkout) {
      const args = ['hook', 'run', '--ignore-missing', 'pre-merge-commit'];
      await new DeliveryCommands(context, checkout).git('The merge', args);
    },
    merge: (checkout, ...rest) => merges.run(checkout.repository, () => merge(checkout, ...rest)),
    push: (checkout) => push(context, checkout),
    async requirePullRequests(checkout) {
      refuseOwnCheckout(checkout);
      await preparePullRequest(context, checkout);
    },
    openPullRequest: (checkout, text) => openPullRequest(context, checkout, text),
  };
}
