import { rm } from 'node:fs/promises';
import type { CommitText } from '@/domain/commit-text';
import { git, gitIn, tryGit } from '../git/git';
import { identityFor } from '../git/identity';
import { readMerging } from '../git/position';
import { copyIndex } from '../git/snapshot';
import type { MadeWorktree } from '../git/worktree';

/**
 * Stages everything in a copy of the index, so that a refusing hook leaves the real one as it was. Returns the copy, or
 * null if there is nothing to commit.
 */
export async function stagePending(worktree: MadeWorktree) {
  const { path } = worktree;
  const env = { GIT_INDEX_FILE: await copyIndex(worktree) };
  let isPending = false;
  try {
    await gitIn(path, { env })('add', '--all', '--sparse');
    const isMerging = (await readMerging(worktree)) !== undefined;
    isPending = isMerging || (await tryGit(path, ['diff', '--cached', '--quiet'], { env })).failed;
    return isPending ? env.GIT_INDEX_FILE : null;
  } finally {
    if (!isPending) await rm(env.GIT_INDEX_FILE, { force: true });
  }
}

/** Brings the real index in line with the new commit, and returns that commit's short id. */
export async function concludeCommit(checkout: string) {
  await git(checkout, 'reset', '--quiet');
  return git(checkout, 'rev-parse', '--short', 'HEAD');
}

export const currentBranch = (checkout: string) => git(checkout, 'branch', '--show-current');

export const signingOptions = async (directory: string) =>
  (await tryGit(directory, ['config', '--bool', 'commit.gpgSign'])).stdout === 'true' ? ['-S'] : [];

/** Makes a merge commit apart from any checkout, signed if git is set to sign. */
export async function makeMergeCommit(directory: string, merge: CommitText & { tree: string; parents: string[] }) {
  const parents = merge.parents.flatMap((parent) => ['-p', parent]);
  const commitTree = ['commit-tree', merge.tree, ...parents, '-m', merge.message, ...(await signingOptions(directory))];
  return gitIn(directory, { env: await identityFor(directory, merge.author) })(...commitTree);
}
