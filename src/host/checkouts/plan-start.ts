import { type CheckoutState, type HeadPosition, hasOwnRepository } from '@/domain/git-state';
import type { HostContext } from '../context';
import type { CheckoutRef, CheckoutStart } from '../host';

export interface StartPlan {
  position: HeadPosition;
  /** For a checkout that is brought back: the files and refs that it gets. */
  state: CheckoutState | null;
}

export async function planStart(context: HostContext, checkout: CheckoutRef, start: CheckoutStart): Promise<StartPlan> {
  const { workspace, repository, branch } = checkout;
  if (start.kind !== 'saved') {
    return { position: { head: start.commit, branch: start.kind === 'branch' ? branch : null }, state: null };
  }
  const options = { isPrivate: hasOwnRepository(workspace) };
  const state = await context.workers.unconfined.stateToBringBack(repository, start.state, options);
  return { position: state, state };
}

/** The real repository has the task's branch from the start, as it would with a worktree. */
export async function publishStart({ workers }: HostContext, checkout: CheckoutRef, { head, branch }: HeadPosition) {
  if (branch !== checkout.branch) return;
  await workers.unconfined.publishBranch(checkout.repository, checkout.workspace.id, branch, head);
}
