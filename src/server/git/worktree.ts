import { realpath, rm } from 'node:fs/promises';
import { AppError } from '@/domain/error';
import { git, tryGit } from './git';
import { commitOf } from './repository';

export interface Worktree {
  repository: string;
  path: string;
}

/** Makes a worktree on a new branch and returns its base commit. Whatever an interrupted call left is replaced. */
export async function addWorktree(worktree: Worktree, branch: string, base: string) {
  const commit = await commitOf(worktree.repository, base);
  if (!commit) {
    throw new AppError(
      'precondition',
      `The base branch ${base} was not found in ${worktree.repository}. Restore it, then restart the agent.`,
    );
  }
  await removeWorktree(worktree);
  await git(worktree.repository, 'worktree', 'add', '--quiet', '-B', branch, worktree.path, commit);
  return commit;
}

/** Keeps the branch. Succeeds too when the folder or the repository is already gone. */
export async function removeWorktree({ repository, path }: Worktree) {
  await rm(path, { recursive: true, force: true });
  // Forced twice, because git locks a worktree while making it.
  await tryGit(repository, ['worktree', 'remove', '--force', '--force', path]);
}

/** True if the folder is itself, not a link, and the top of a working checkout. */
export async function isCheckout(path: string) {
  if ((await realpath(path).catch(() => null)) !== path) return false;
  return (await tryGit(path, ['rev-parse', '--show-toplevel'])).stdout === path;
}
