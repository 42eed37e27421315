import type { CheckoutState } from '@/domain/git-state';
import { listPaths } from '@/domain/paths';
import { filteredPaths } from '../git/filters';
import { gitIn } from '../git/git';
import { pathsChanged, readState, withIndexCopy } from '../git/snapshot';
import { findNestedWork, isMidOperation } from '../git/unsaved-work';
import type { MadeWorktree } from '../git/worktree';
import { listOwnRefs } from '../private-repository/borrowed-refs';
import { isRebuilt, sortIgnored } from './ignored-files';
import { saveCopies } from './saved-copies';

interface Saving {
  name: string;
  baseCommit: string;
  copiesFolder: string;
  isPrivate: boolean;
  /** Nobody was asked, so no ignored file that may be someone's work is given up. */
  isUnattended: boolean;
}

/** Reads all that an archive keeps of a checkout. Fails, with the reason, if the folder has to stay. */
export async function saveCheckout(worktree: MadeWorktree, saving: Saving) {
  const { path } = worktree;
  const { name, baseCommit, copiesFolder, isPrivate, isUnattended } = saving;
  if (isMidOperation(worktree)) throw new Error(`${name} is in the middle of a merge or rebase.`);

  const { state, isPartial } = await readState(worktree, { thorough: true });
  if (isPartial) throw new Error(`git could not save every file of ${name}.`);
  const nested = await findNestedWork(path, state.tree);
  if (nested) throw new Error(`${name} has work inside a submodule or a nested repository: ${nested}`);
  const { kept, leftOut } = await sortIgnored(path);
  const unasked = isUnattended ? leftOut.filter((entry) => !isRebuilt(entry)) : [];
  if (unasked.length > 0) {
    throw new Error(
      `${name} has ignored files that an archive cannot keep. To delete them, unarchive the task and archive it by hand:\n${listPaths(unasked)}`,
    );
  }

  // A filter's own store, as `git lfs prune` shows, does not keep what only a hidden ref points to.
  const filtered = await filteredPaths(path, await pathsChanged(path, baseCommit, state.tree, 'd'));
  const saved: CheckoutState = {
    ...state,
    index: await withIndexCopy(worktree, (env) => gitIn(path, { env })('write-tree')),
    copies: await saveCopies(path, copiesFolder, [...kept, ...filtered]),
    ownRefs: isPrivate ? await listOwnRefs(worktree) : undefined,
  };
  return { state: saved, leftOut };
}
