import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { copyFile, rm, stat, utimes } from 'node:fs/promises';
import { join } from 'node:path';
import type { Environment } from '@/common/environment';
import { branchOfRef, type CheckoutState, commitsOf } from '@/domain/git-state';
import { lenientFilterOptions, writeDespiteFilters } from './filters';
import { fields, git, gitFailure, gitIn, tryGit } from './git';
import { SCRATCH_IDENTITY } from './identity';
import { readMerging } from './position';
import type { MadeWorktree } from './worktree';

/** Copies the index, so that work on the copy neither changes the real one nor waits for its lock. Returns the copy. */
export async function copyIndex({ gitDir }: MadeWorktree) {
  const index = join(gitDir, 'index');
  const copy = join(gitDir, `taskproof-index-${randomUUID()}`);
  const { mtime } = await stat(index);
  await copyFile(index, copy);
  // git distrusts entries as new as the index itself. A newer date would hide an edit made in that same second.
  await utimes(copy, mtime, mtime);
  return copy;
}

export async function withIndexCopy<Result>(
  worktree: MadeWorktree,
  work: (env: { GIT_INDEX_FILE: string }) => Promise<Result>,
) {
  const copy = await copyIndex(worktree);
  try {
    return await work({ GIT_INDEX_FILE: copy });
  } finally {
    await rm(copy, { force: true });
  }
}

/**
 * Writes the working tree into the repository. `isPartial` means that git could not take some file. `thorough` reads
 * every file anew, whatever its size and date, and even if git was told to assume it unchanged or to skip it.
 */
export function readState(worktree: MadeWorktree, { thorough = false } = {}) {
  const { path } = worktree;
  return withIndexCopy(worktree, async (env) => {
    if (thorough) await forgetStats(path, env);
    const [added, position, merging] = await Promise.all([
      tryGit(
        path,
        ['-c', 'core.safecrlf=false', '-c', 'core.fsmonitor=false', 'add', '--all', '--sparse', '--ignore-errors'],
        { env },
      ),
      git(path, 'rev-parse', 'HEAD', '--symbolic-full-name', 'HEAD'),
      readMerging(worktree),
    ]);
    // Exit code 1 is for files that it passed over. With any other, it has added nothing.
    if (added.failed && added.exitCode !== 1) throw gitFailure(added.stderr);
    const [head = '', ref = ''] = position.split('\n');
    const branch = ref === 'HEAD' ? null : branchOfRef(ref);
    const state: CheckoutState = { head, branch, merging, tree: await gitIn(path, { env })('write-tree') };
    return { state, isPartial: added.failed };
  });
}

/** For an entry of `ls-files --stage -v`: whether a sparse checkout leaves its file out. */
const isLeftOut = (checkout: string, entry: string) =>
  /^s/i.test(entry) && !existsSync(join(checkout, entry.slice(entry.indexOf('\t') + 1)));

/** Whether git was told to assume some file unchanged or to skip it, so that `git status` misses its edits. */
export async function overlooksFiles(checkout: string) {
  const entries = fields(await git(checkout, 'ls-files', '--stage', '-v', '-z'));
  return entries.some((entry) => /^[a-zS]/.test(entry) && !isLeftOut(checkout, entry));
}

/** An entry that is written anew has no flags and no date. One that a sparse checkout leaves out stays as it is. */
async function forgetStats(checkout: string, env: Environment) {
  const entries = fields(await gitIn(checkout, { env })('ls-files', '--stage', '-v', '-z'));
  const input = entries.flatMap((entry) => (isLeftOut(checkout, entry) ? [] : [`${entry.slice(2)}\0`])).join('');
  await gitIn(checkout, { env, input })('-c', 'core.ignoreStat=false', 'update-index', '-z', '--index-info');
  // This compares each file with its entry. `git add` would store it again wherever the objects are read-only.
  await tryGit(checkout, ['-c', 'core.fsmonitor=false', 'update-index', '-q', '--unmerged', '--refresh'], { env });
}

export const pathsChanged = async (checkout: string, from: string, to: string, filter: string) =>
  fields(await git(checkout, 'diff-tree', '-r', '--name-only', '-z', `--diff-filter=${filter}`, from, to));

/** Files that going to `target` would overwrite although `current` does not hold them: they are ignored by now. */
export const filesInTheWay = async (checkout: string, current: string, target: string) =>
  (await pathsChanged(checkout, current, target, 'A')).filter((name) => existsSync(join(checkout, name)));

/**
 * Makes the working tree what `target` holds. `current` is its tree now: only files in that are ever removed. Returns
 * whether a filter failed on some file, which is then written as git stores it.
 */
export const replaceFiles = (worktree: MadeWorktree, current: string, target: string) =>
  withIndexCopy(worktree, async (env) => {
    const { path } = worktree;
    const input = (await pathsChanged(path, current, target, 'd')).join('\0');
    const write = async (options: string[]) => {
      await gitIn(path, { env })('read-tree', '--reset', current);
      await gitIn(path, { env })(...options, 'read-tree', '--reset', '-u', target);
      // read-tree leaves out what lies outside a sparse checkout's cone.
      const writeListed = ['checkout-index', '--force', '--ignore-skip-worktree-bits', '-z', '--stdin'];
      await gitIn(path, { env, input })(...options, ...writeListed);
    };
    return writeDespiteFilters(write, () => lenientFilterOptions(path));
  });

/**
 * The commit that committing a state's files would make, on no branch. In the middle of a merge it has that merge's
 * parents, without which the conflicts that were just resolved would come up again.
 */
export function commitState(repository: string, state: CheckoutState, message = 'Uncommitted work') {
  const parents = commitsOf(state).flatMap((parent) => ['-p', parent]);
  return gitIn(repository, { env: SCRATCH_IDENTITY })('commit-tree', state.tree, ...parents, '-m', message);
}
