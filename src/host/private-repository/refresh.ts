import { join } from 'node:path';
import type { HostContext } from '../context';
import type { CheckoutRef, MadeCheckoutRef } from '../host';

/** Gives a checkout's own repository the branches, tags, settings and hooks that the real one has now. */
export async function refreshOwnRepository({ workers }: HostContext, checkout: CheckoutRef) {
  const { workspace, repository, baseRef, path } = checkout;
  const seed = await workers.unconfined.readRepositorySeed(repository, baseRef);
  await workers.in(workspace).refreshPrivateRepository({ path, gitDir: join(path, '.git') }, seed);
}

/** A checkout outside the sandbox is a worktree, and needs nothing. */
export async function refreshBorrowed(context: HostContext, checkout: MadeCheckoutRef) {
  if (checkout.workspace.sandboxed) await refreshOwnRepository(context, checkout);
}
