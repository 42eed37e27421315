import { randomUUID } from 'node:crypto';
import { copyFile, rm, stat, utimes } from 'node:fs/promises';
import { join } from 'node:path';
import { git, gitIn, SCRATCH_IDENTITY, tryGit } from './git';
import type { MadeWorktree } from './worktree';

/** All that is needed to bring a checkout back. */
export interface CheckoutState {
  head: string;
  /** Null on a detached HEAD. */
  branch: string | null;
  /** Every file but the ignored ones. */
  tree: string;
  /** What was staged; recorded only by an archive. */
  index?: string;
}

/** Lends a copy of the index, so that the work neither changes the real one nor waits for its lock. */
export async function withIndexCopy<Result>(
  { gitDir }: MadeWorktree,
  work: (env: { GIT_INDEX_FILE: string }) => Promise<Result>,
) {
  const index = join(gitDir, 'index');
  const copy = join(gitDir, `taskproof-index-${randomUUID()}`);
  try {
    const { mtime } = await stat(index);
    await copyFile(index, copy);
    // git distrusts entries as new as the index itself. A newer date would hide an edit made in that same second.
    await utimes(copy, mtime, mtime);
    return await work({ GIT_INDEX_FILE: copy });
  } finally {
    await rm(copy, { force: true });
  }
}

/** Writes the working tree into the repository. `skipped` is git's word on any file that it could not take. */
export function readState(worktree: MadeWorktree) {
  return withIndexCopy(worktree, async (env) => {
    const [added, position] = await Promise.all([
      tryGit(worktree.path, ['-c', 'core.safecrlf=false', 'add', '--all', '--ignore-errors'], { env }),
      git(worktree.path, 'rev-parse', 'HEAD', '--symbolic-full-name', 'HEAD'),
    ]);
    const [head = '', ref = ''] = position.split('\n');
    const branch = ref.startsWith('refs/heads/') ? ref.slice('refs/heads/'.length) : null;
    const state: CheckoutState = { head, branch, tree: await gitIn(worktree.path, { env })('write-tree') };
    return { state, skipped: added.failed ? added.stderr : null };
  });
}

/** Makes the working tree what `target` holds. `current` is its tree now: only files in that are ever removed. */
export const replaceFiles = (worktree: MadeWorktree, current: string, target: string) =>
  withIndexCopy(worktree, async (env) => {
    await gitIn(worktree.path, { env })('read-tree', '--reset', current);
    await gitIn(worktree.path, { env })('read-tree', '--reset', '-u', target);
  });

const refFolder = (workspaceId: string) => `refs/taskproof/${workspaceId}`;

/** Hidden refs, named after what they point to, keep a state safe from `git gc`. */
export async function keepState(repository: string, workspaceId: string, { head, tree, index = tree }: CheckoutState) {
  const input = [...new Set([head, tree, index])]
    .map((id) => `update ${refFolder(workspaceId)}/${id} ${id}\n`)
    .join('');
  await gitIn(repository, { input })('update-ref', '--stdin');
}

export async function dropStates(repository: string, workspaceId: string) {
  const listed = await tryGit(repository, ['for-each-ref', '--format=delete %(refname)', refFolder(workspaceId)]);
  if (listed.stdout) await tryGit(repository, ['update-ref', '--stdin'], { input: `${listed.stdout}\n` });
}

/** A state's files as a commit on its HEAD, on no branch. */
export const commitState = (repository: string, { head, tree }: CheckoutState, message = 'Uncommitted work') =>
  gitIn(repository, { env: SCRATCH_IDENTITY })('commit-tree', tree, '-p', head, '-m', message);

export const treeOf = (repository: string, commit: string) => git(repository, 'rev-parse', `${commit}^{tree}`);
