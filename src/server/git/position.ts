import { git, succeeds, tryGit } from './git';
import { branchOfRef, commitOf } from './repository';
import { worktreeOn } from './worktree';

/** Where a checkout's HEAD stands. */
export interface Position {
  head: string;
  /** Null on a detached HEAD. */
  branch: string | null;
}

/**
 * Whether more than the checkout's own new commits lies between two of its HEADs: a merge, a rebase, or a fast-forward
 * along the base. The files of one, committed on top of the other, would then undo or repeat other people's work.
 */
export async function differInOthersWork(checkout: string, baseRef: string, one: string, other: string) {
  if (one === other) return false;
  const isAncestor = (older: string, newer: string) => succeeds(checkout, 'merge-base', '--is-ancestor', older, newer);
  if (!(await isAncestor(one, other)) && !(await isAncestor(other, one))) return true;
  if (await git(checkout, 'rev-list', '--merges', '--max-count=1', `${one}...${other}`)) return true;

  const name = branchOfRef(baseRef);
  const remotes = await git(checkout, 'for-each-ref', '--format=%(refname)', `refs/remotes/*/${name}`);
  for (const base of [baseRef, `${name}@{upstream}`, ...remotes.split('\n').filter(Boolean)]) {
    // First parents only: the task's own commits, once merged, are second parents.
    const behind = async (head: string) =>
      (await tryGit(checkout, ['rev-list', '--count', '--first-parent', '--end-of-options', base, `^${head}`, '--']))
        .stdout;
    if ((await behind(one)) !== (await behind(other))) return true;
  }
  return false;
}

/**
 * Puts HEAD and the index back, gives up a merge in progress, and leaves the files alone. A branch is moved only if the
 * checkout was on it both then and now. Otherwise HEAD returns to its branch if that is as it was, or else detaches.
 */
export async function returnTo(checkout: string, current: Position, { head, branch }: Position) {
  if (current.branch !== branch) {
    const ref = `refs/heads/${branch}`;
    const isAsItWas = branch && (await commitOf(checkout, ref)) === head && !(await worktreeOn(checkout, branch));
    if (isAsItWas) await git(checkout, 'symbolic-ref', 'HEAD', ref);
    else await git(checkout, 'update-ref', '--no-deref', 'HEAD', head);
  }
  await git(checkout, 'reset', '--quiet', '--mixed', head, '--');
}
