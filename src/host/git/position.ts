import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { HeadPosition } from '@/domain/git-state';
import { git } from './git';
import { ownCommits } from './reflog';
import { commitOf, isAncestor } from './repository';
import { type MadeWorktree, worktreeOn } from './worktree';

export async function readMerging({ gitDir }: MadeWorktree) {
  const text = await readFile(join(gitDir, 'MERGE_HEAD'), 'utf8').catch(() => null);
  return text?.split('\n').filter(Boolean);
}

/**
 * Whether more than the checkout's own new commits lies between two of its positions: a merge, a rebase, or commits that
 * it only moved to. The files of one, committed on top of the other, would then undo or repeat other people's work.
 */
export async function differInOthersWork(checkout: string, { head: one, branch }: HeadPosition, other: string) {
  if (one === other) return false;
  if (!(await isAncestor(checkout, one, other)) && !(await isAncestor(checkout, other, one))) return true;
  const between = async (...options: string[]) =>
    (await git(checkout, 'rev-list', `${one}...${other}`, ...options)).split('\n').filter(Boolean);
  if ((await between('--merges')).length > 0) return true;

  const madeHere = await ownCommits(checkout, branch ? ['HEAD', `refs/heads/${branch}`] : ['HEAD']);
  // A reflog expires. A commit that no other branch has is the checkout's own all the same.
  const onlyHere = new Set(
    await between('--not', ...(branch ? [`--exclude=${branch}`] : []), '--branches', '--remotes'),
  );
  return (await between()).some((id) => !madeHere.has(id) && !onlyHere.has(id));
}

/**
 * Puts HEAD and the index back, gives up a merge in progress, and leaves the files alone. A branch is moved only if the
 * checkout was on it both then and now. Otherwise HEAD returns to its branch if that is as it was, or else detaches.
 */
export async function returnTo(checkout: string, current: HeadPosition, { head, branch }: HeadPosition) {
  if (current.branch !== branch) {
    const ref = `refs/heads/${branch}`;
    const isAsItWas = branch && (await commitOf(checkout, ref)) === head && !(await worktreeOn(checkout, branch));
    if (isAsItWas) await git(checkout, 'symbolic-ref', 'HEAD', ref);
    else await git(checkout, 'update-ref', '--no-deref', 'HEAD', head);
  }
  await git(checkout, 'reset', '--quiet', '--mixed', head, '--');
}

/** Takes a merge up again, with `tree` staged: a merge committed from HEAD's own index would undo the other side. */
export async function resumeMerge({ path, gitDir }: MadeWorktree, merging: string[], tree: string) {
  await git(path, 'read-tree', '--reset', tree);
  await writeFile(join(gitDir, 'MERGE_HEAD'), merging.map((id) => `${id}\n`).join(''));
}
