import type { CheckoutState } from '@/domain/git-state';
import { unconvertedFiles } from '../git/filters';
import { differInOthersWork, resumeMerge, returnTo } from '../git/position';
import { isAncestor } from '../git/repository';
import { filesInTheWay, replaceFiles } from '../git/snapshot';
import { isRebasing } from '../git/unsaved-work';
import type { MadeWorktree } from '../git/worktree';

export const findRestoreObstacles = async (worktree: MadeWorktree, from: CheckoutState, to: CheckoutState) => ({
  isRebasing: isRebasing(worktree),
  ignoredFiles: await filesInTheWay(worktree.path, from.tree, to.tree),
});

/** Commits stay, unless the old files on top of them would undo other people's work. */
export async function restoreState(
  worktree: MadeWorktree,
  from: CheckoutState,
  to: CheckoutState,
  { hadUnconverted }: { hadUnconverted: boolean },
) {
  const { path } = worktree;
  const crossesOthersWork = await differInOthersWork(path, from, to.head);
  const movesHead = Boolean(crossesOthersWork || from.merging || to.merging);
  const moveHead = () => returnTo(path, from, crossesOthersWork ? to : from);
  // If this is cut short, new files on an old HEAD are harmless. Old files on a new one revert people's work.
  const goesForward = crossesOthersWork && (await isAncestor(path, from.head, to.head));
  if (movesHead && !goesForward) await moveHead();
  const hasFilterFailed = await replaceFiles(worktree, from.tree, to.tree);
  if (goesForward) await moveHead();
  if (to.merging) await resumeMerge(worktree, to.merging, to.tree);
  return {
    movedHead: movesHead,
    unconverted: hasFilterFailed || hadUnconverted ? await unconvertedFiles(path, to.tree) : [],
  };
}
