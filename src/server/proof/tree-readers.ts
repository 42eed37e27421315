import { succeeds } from '@/host/git/git';
import { overlooksFiles, readState } from '@/host/git/snapshot';
import { statusDigest } from '@/host/git/status-digest';
import type { MadeWorktree } from '@/host/git/worktree';

/** Returns the id of the tree that a checkout's files make. */
export type TreeReader = (checkout: MadeWorktree) => Promise<string>;

/** Trusts sizes and dates, as git does. */
export const readQuickly: TreeReader = async (checkout) => (await readState(checkout)).state.tree;

/** Reads every file, so an edit that kept a file's size and date, or that git was told to overlook, is seen too. */
export const readThoroughly: TreeReader = async (checkout) =>
  (await readState(checkout, { thorough: true })).state.tree;

/** For showing a task, which is asked often: it reads every file only if one was touched. The gate never uses it. */
export class TreeCache {
  /** By checkout: its tree when it was last read whole, and its digest just before that. */
  private readonly lastRead = new Map<string, { digest: string; tree: string }>();

  readonly read: TreeReader = async (checkout) => {
    const { path } = checkout;
    const digest = await statusDigest(checkout);
    const last = this.lastRead.get(path);
    // No ref need hold the tree, so `git gc` may have taken it.
    if (last?.digest === digest && (await succeeds(path, 'cat-file', '-e', last.tree))) return last.tree;
    const [tree, overlooks] = await Promise.all([readThoroughly(checkout), overlooksFiles(path)]);
    if (digest && !overlooks) this.lastRead.set(path, { digest, tree });
    return tree;
  };
}
