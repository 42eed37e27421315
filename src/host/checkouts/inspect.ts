import { existsSync } from 'node:fs';
import { lstat, realpath } from 'node:fs/promises';
import { join } from 'node:path';
import { hasOwnRepository, isOwnCheckout } from '@/domain/git-state';
import type { FailureCause } from '@/domain/workspace';
import { isLinkedWorktree } from '../git/worktree';
import type { MadeCheckoutRef } from '../host';

/** In a sandboxed checkout it opens no file, so it needs no worker. */
export async function inspectCheckout(checkout: MadeCheckoutRef): Promise<FailureCause | null> {
  const { repository, path, gitDir, workspace } = checkout;
  if (!existsSync(join(repository, '.git'))) return 'repository_missing';
  // No other cause is given for a person's own checkout, since those offer to make it anew.
  if (isOwnCheckout(checkout))
    return existsSync(join(path, '.git')) && existsSync(gitDir) ? null : 'repository_missing';
  if (!(await lstat(path).catch(() => null))) return 'checkout_missing';
  if ((await realpath(path).catch(() => null)) !== path) return 'checkout_linked';
  const isOurs = hasOwnRepository(workspace) ? await borrowsObjects(gitDir) : await isLinkedWorktree(checkout);
  return isOurs ? null : 'checkout_foreign';
}

/** A repository that `git init` made in its place does not. */
async function borrowsObjects(gitDir: string) {
  const alternates = join(gitDir, 'objects/info/alternates');
  return (await realpath(alternates).catch(() => null)) === alternates;
}
