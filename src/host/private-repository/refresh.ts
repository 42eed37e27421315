import type { HostContext } from '../context';
import { worktreeOf } from '../git/worktree';
import type { MadeCheckoutRef } from '../host';

/** Gives a sandbox's own repository the branches, tags, settings and hooks that the real one has now. */
export async function refreshBorrowed({ workers }: HostContext, checkout: MadeCheckoutRef) {
  const { workspace, repository, baseRef } = checkout;
  if (!workspace.sandboxed) return;
  const seed = await workers.unconfined.readRepositorySeed(repository, baseRef);
  await workers.in(workspace).refreshPrivateRepository(worktreeOf(checkout), seed);
}
