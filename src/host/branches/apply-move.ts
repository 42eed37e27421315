// Runs in a checkout, confined as its workspace is.

import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { CheckoutMove, MergeConflict } from '@/domain/checkout-move';
import { git, gitIn, tryGit, WITHOUT_HOOKS } from '../git/git';
import { unmergedPaths } from '../git/merge';
import { pathsChanged } from '../git/snapshot';
import { nestedRepositories } from '../git/unsaved-work';
import type { MadeWorktree } from '../git/worktree';

/** The reflog's word for a commit that was made in this checkout, which is how the task's own are known. */
const MADE_HERE = 'commit: made by an update';

/** Moves HEAD and the index, after the files. `head` is where it stands now. */
export async function moveHead({ path }: MadeWorktree, head: string, { to, made }: CheckoutMove) {
  for (const commit of made.slice(made.indexOf(head) + 1)) {
    await git(path, ...WITHOUT_HOOKS, 'update-ref', '-m', MADE_HERE, 'HEAD', commit);
  }
  await git(path, ...WITHOUT_HOOKS, 'reset', '--quiet', '--mixed', to.head, '--');
}

/** Leaves the index as `git merge` would, so that git's own tools work on the conflicts. */
export async function beginMerge({ path, gitDir }: MadeWorktree, conflict: NonNullable<CheckoutMove['conflict']>) {
  const { theirs, tree, entries } = conflict;
  await git(path, ...WITHOUT_HOOKS, 'reset', '--quiet', tree, '--', '.');
  const paths = new Set(entries.map((entry) => entry.slice(entry.indexOf('\t') + 1)));
  const removals = [...paths].map((name) => `0 ${'0'.repeat(tree.length)}\t${name}`);
  const input = [...removals, ...entries].map((entry) => `${entry}\0`).join('');
  await gitIn(path, { input })(...WITHOUT_HOOKS, 'update-index', '-z', '--index-info');
  await tryGit(path, [...WITHOUT_HOOKS, 'update-index', '-q', '--unmerged', '--refresh']);
  await writeFile(join(gitDir, 'MERGE_MSG'), `Merge ${theirs.name}\n`);
  await writeFile(join(gitDir, 'MERGE_HEAD'), `${theirs.commit}\n`);
}

/** The submodules that are checked out here, and that the move puts on another commit. */
export async function listMovedSubmodules({ path }: MadeWorktree, { from, to }: CheckoutMove) {
  const present = (await nestedRepositories(path, to.tree)).filter((name) => existsSync(join(path, name, '.git')));
  if (present.length === 0) return [];
  const changed = new Set(await pathsChanged(path, from.tree, to.tree, 'M'));
  return present.filter((name) => changed.has(name));
}

/**
 * A conflict without markers, as over a picture or a deleted file, is settled by changing the file or by `git add`.
 * Returns those with neither.
 */
export async function findUntouchedConflicts({ path }: MadeWorktree, tree: string, conflict: MergeConflict) {
  const changed = new Set(await pathsChanged(path, conflict.tree, tree, 'ADMT'));
  return (await unmergedPaths(path)).filter((name) => !changed.has(name));
}

/** An agent may be unable to write the index, or forget to. */
export async function stageResolved({ path }: MadeWorktree) {
  const input = (await unmergedPaths(path)).join('\0');
  const add = ['--literal-pathspecs', 'add', '--all', '--sparse', '--pathspec-from-file=-', '--pathspec-file-nul'];
  if (input) await gitIn(path, { input })(...add);
}
