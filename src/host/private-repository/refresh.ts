import { join } from 'node:path';
import { hasOwnRepository } from '@/domain/git-state';
import type { HostContext } from '../context';
import type { CheckoutRef, MadeCheckoutRef } from '../host';
import { readSeed } from './source';

/** Gives a checkout's own repository the branches, tags, settings and hooks that the real one has now. */
export async function refreshOwnRepository(context: HostContext, checkout: CheckoutRef) {
  const { workspace, path } = checkout;
  if (workspace.placement && context.remote) return context.remote.refresh(checkout);
  const seed = await readSeed(context, checkout);
  await context.workers.in(workspace).refreshPrivateRepository({ path, gitDir: join(path, '.git') }, seed);
}

/** A worktree needs nothing. */
export async function refreshBorrowed(context: HostContext, checkout: MadeCheckoutRef) {
  if (hasOwnRepository(checkout.workspace)) await refreshOwnRepository(context, checkout);
}
