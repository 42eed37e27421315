import { AppError } from '@/domain/error';
import { branchOfRef } from '@/domain/git-state';
import { listPaths } from '@/domain/paths';
import { mergeTrees, overlappingEdits, unmergedPaths } from '../git/merge';
import { commitOf, treeOf } from '../git/repository';
import { readState } from '../git/snapshot';
import { findNestedWork, isBeingRebased, isRebasing } from '../git/unsaved-work';
import { type MadeWorktree, worktreeOn } from '../git/worktree';

const conflict = (message: string) => new AppError('conflict', message);

export async function refuseUndeliverable(checkout: MadeWorktree, name: string) {
  const { path } = checkout;
  const unmerged = await unmergedPaths(path);
  if (unmerged.length > 0)
    throw conflict(
      `${name} has unresolved conflicts. Resolve them, and mark each with "git add":\n${listPaths(unmerged)}`,
    );
  if (isRebasing(checkout)) throw conflict(`${name} is in the middle of a rebase. Finish or abort it first.`);
  const nested = await findNestedWork(path, (await readState(checkout)).state.tree);
  if (nested) {
    throw conflict(
      `In ${name}, ${nested} is a repository of its own, and a commit would hold none of its work. Push that work, or remove its .git.`,
    );
  }
}

/** The tree that merging a commit into the base branch would give, and the checkout that has that branch, if any. */
export async function planMerge(repository: string, name: string, baseRef: string, commit: string) {
  const branch = branchOfRef(baseRef);
  const base = branch !== baseRef && (await commitOf(repository, baseRef));
  if (!base)
    throw new AppError('precondition', `${name} has no local branch ${branch} to merge into. Use Push instead.`);
  if (await isBeingRebased(repository, branch))
    throw conflict(`${branch} of ${name} is being rebased. Merge once that is over.`);
  const { tree, conflicts } = await mergeTrees(repository, base, commit);
  if (conflicts.length > 0)
    throw conflict(`Merging into ${branch} of ${name} conflicts, so nothing was merged:\n${listPaths(conflicts)}`);
  const home = await worktreeOn(repository, branch);
  const overlap = home ? await overlappingEdits(home, tree) : [];
  if (overlap.length > 0) {
    throw conflict(
      `Your checkout of ${name} has uncommitted edits in files that this merge changes. Commit or stash them first:\n${listPaths(overlap)}`,
    );
  }
  return { base, tree, home, isNeeded: tree !== (await treeOf(repository, base)) };
}
