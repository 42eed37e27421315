import { BRANCHES, type CheckoutState } from '@/domain/git-state';
import { git } from '../git/git';
import { mergeTrees } from '../git/merge';
import { commitOf, isAncestor } from '../git/repository';
import { commitState, replaceFiles } from '../git/snapshot';
import { type MadeWorktree, worktreeOn } from '../git/worktree';
import { restoreOwnRefs } from '../private-repository/borrowed-refs';
import { putCopiesBack } from './saved-copies';

/**
 * The state in which a saved checkout comes back: on its branch if that can be, with the saved work carried over
 * whatever the branch has gained since. Else detached, as saved.
 */
export async function stateToBringBack(
  repository: string,
  saved: CheckoutState,
  { isPrivate }: { isPrivate: boolean },
): Promise<CheckoutState> {
  const { branch, head, tree, index, ownRefs } = saved;
  const detached = { branch: null, head, tree, index, ownRefs };
  if (!branch || (!isPrivate && (await worktreeOn(repository, branch)))) return detached;
  const tip = await commitOf(repository, BRANCHES + branch);
  // A private repository's branch can have commits that the real one lacks, and carrying the files over would drop them.
  const hasOwnCommits = isPrivate && tip !== null && !(await isAncestor(repository, head, tip));
  if (!tip || tip === head || hasOwnCommits) return { ...detached, branch };
  const merged = await mergeTrees(repository, tip, await commitState(repository, saved));
  return merged.conflicts.length > 0 ? detached : { branch, head: tip, tree: merged.tree, ownRefs };
}

/** Turns a clean checkout of `state.head` into `state`, and puts back the copies that were kept with `saved`. */
export async function putStateBack(
  worktree: MadeWorktree,
  state: CheckoutState,
  saved: CheckoutState,
  copiesFolder: string,
) {
  const { path } = worktree;
  const hasFilterFailed = await replaceFiles(worktree, 'HEAD', state.tree);
  if (state.index) await git(path, 'read-tree', '--reset', state.index);
  if (saved.ownRefs) await restoreOwnRefs(path, saved.ownRefs);
  return { hasFilterFailed, notBroughtBack: await putCopiesBack(path, copiesFolder, saved, state.tree) };
}
