import { markersLeft } from '@/domain/checkout-move';
import { AppError } from '@/domain/error';
import { branchOfRef, commitsOf } from '@/domain/git-state';
import { listPaths } from '@/domain/paths';
import { type Phrase, phrase } from '@/domain/phrase';
import { findMarkersOfMerge } from '../git/conflict-markers';
import { branchPoint } from '../git/fork-point';
import { combineBases, mergeTrees, overlappingEdits, unmergedPaths } from '../git/merge';
import { commitOf, treeOf } from '../git/repository';
import { readState } from '../git/snapshot';
import { findNestedWork, isBeingRebased, isRebasing } from '../git/unsaved-work';
import { type MadeWorktree, worktreeOn } from '../git/worktree';

const conflict = (message: Phrase) => new AppError('conflict', message);

export async function refuseUndeliverable(checkout: MadeWorktree, name: string) {
  const { path } = checkout;
  const unmerged = await unmergedPaths(path);
  if (unmerged.length > 0)
    throw conflict(
      phrase`${name} has unresolved conflicts. Resolve them, and mark each with "git add":\n${listPaths(unmerged)}`,
    );
  if (isRebasing(checkout)) throw conflict(phrase`${name} is in the middle of a rebase. Finish or abort it first.`);
  const { state } = await readState(checkout);
  const marked = state.merging ? await findMarkersOfMerge(path, state.tree, commitsOf(state)) : [];
  if (marked.length > 0) throw markersLeft(name, marked);
  const nested = await findNestedWork(path, state.tree);
  if (nested) {
    throw conflict(
      phrase`In ${name}, ${nested} is a repository of its own, and a commit would hold none of its work. Push that work, or remove its .git.`,
    );
  }
}

/**
 * The tree that merging a commit into the base branch would give, and the checkout that has that branch, if any.
 * `fork` is where that commit's work leaves the base.
 */
export async function planMerge(repository: string, name: string, baseRef: string, commit: string, fork: string) {
  const branch = branchOfRef(baseRef);
  const tip = branch !== baseRef && (await commitOf(repository, baseRef));
  if (!tip)
    throw new AppError('precondition', phrase`${name} has no local branch ${branch} to merge into. Use Push instead.`);
  if (await isBeingRebased(repository, branch))
    throw conflict(phrase`${branch} of ${name} is being rebased. Merge once that is over.`);
  const { tree, conflicts } = await mergeTrees(repository, tip, commit);
  if (conflicts.length > 0)
    throw conflict(
      phrase`Merging into ${branch} of ${name} conflicts, so nothing was merged:\n${listPaths(conflicts)}`,
    );
  const home = await worktreeOn(repository, branch);
  const overlap = home ? await overlappingEdits(home, tree) : [];
  if (overlap.length > 0) {
    throw conflict(
      phrase`Your checkout of ${name} has uncommitted edits in files that this merge changes. Commit or stash them first:\n${listPaths(overlap)}`,
    );
  }
  // The work may build on fetched commits that the local branch lacks. They come along, and are not the task's change.
  const fetched = (fork !== tip && (await branchPoint(repository, fork, baseRef))) || tip;
  const base = await combineBases(repository, tip, [fetched]);
  const parent = base === fetched ? fetched : tip;
  return { base, tip, parent, tree, home, isNeeded: tree !== (await treeOf(repository, base)) };
}
