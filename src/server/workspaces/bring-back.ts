import { mergeTrees } from '@/host/git/merge';
import { commitOf } from '@/host/git/repository';
import { type CheckoutState, commitState } from '@/host/git/snapshot';
import { worktreeOn } from '@/host/git/worktree';

/**
 * The state in which a saved checkout comes back: on its branch if that can be, with the saved work carried over
 * whatever the branch has gained since. Else detached, as saved.
 */
export async function stateToBringBack(repository: string, saved: CheckoutState): Promise<CheckoutState> {
  const { branch, head, tree, index } = saved;
  const detached = { branch: null, head, tree, index };
  if (!branch || (await worktreeOn(repository, branch))) return detached;
  const tip = await commitOf(repository, `refs/heads/${branch}`);
  if (!tip || tip === head) return { ...detached, branch };
  const merged = await mergeTrees(repository, tip, await commitState(repository, saved));
  return merged.conflicts.length > 0 ? detached : { branch, head: tip, tree: merged.tree };
}
