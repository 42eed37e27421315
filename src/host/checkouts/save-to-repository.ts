import { hasOwnRepository, objectsOf } from '@/domain/git-state';
import type { HostContext } from '../context';
import { worktreeOf } from '../git/worktree';
import type { CheckoutRef, MadeCheckoutRef } from '../host';
import { exportState, publishTaskBranch } from '../private-repository/export';
import { refreshBorrowed } from '../private-repository/refresh';

export const notOurCheckout = ({ name }: CheckoutRef) =>
  new Error(`The folder of ${name} is no longer the worktree that was made.`);

/** Saves a sound checkout for an archive, and keeps its objects in the real repository. */
export async function saveToRepository(context: HostContext, checkout: MadeCheckoutRef, isUnattended: boolean) {
  const { workers, layout } = context;
  const { name, baseCommit, workspace, repository } = checkout;
  // A copied branch whose commits the real repository has dropped would fail git below.
  await refreshBorrowed(context, checkout);
  const saved = await workers.in(workspace).saveCheckout(worktreeOf(checkout), {
    name,
    baseCommit,
    copiesFolder: layout.savedCopiesOf(checkout),
    isPrivate: hasOwnRepository(workspace),
    isUnattended,
  });
  const state = await exportState(context, checkout, saved.state);
  await workers.unconfined.keepObjects(repository, workspace.id, objectsOf(state));
  await publishTaskBranch(context, checkout, state);
  return { state, leftOut: saved.leftOut };
}
