import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { AppError } from '@/domain/error';
import { fields, git, gitIn, SCRATCH_IDENTITY, tryGit } from './git';
import type { MadeWorktree } from './worktree';

/** Merges two commits without touching any checkout. With conflicts, the tree holds their markers. */
export async function mergeTrees(repository: string, ours: string, theirs: string) {
  const result = await tryGit(repository, [
    'merge-tree',
    '--write-tree',
    '--name-only',
    '--no-messages',
    '-z',
    ours,
    theirs,
  ]);
  const [tree, ...conflicts] = fields(result.stdout);
  if (!tree)
    throw new AppError(
      'precondition',
      `git could not merge (this needs git 2.38 or newer): ${result.stderr.slice(0, 300)}`,
    );
  return { tree, conflicts };
}

/**
 * The commit that committing these files would make, on no branch. In the middle of a merge it has that merge's
 * parents, without which the conflicts that were just resolved would come up again.
 */
export async function pendingCommit(
  { repository, gitDir }: MadeWorktree,
  { head, tree }: { head: string; tree: string },
  message = 'Uncommitted work',
) {
  const merging = (await readFile(join(gitDir, 'MERGE_HEAD'), 'utf8').catch(() => '')).split('\n').filter(Boolean);
  const parents = [head, ...merging].flatMap((parent) => ['-p', parent]);
  return gitIn(repository, { env: SCRATCH_IDENTITY })('commit-tree', tree, ...parents, '-m', message);
}

/** The paths that a checkout has uncommitted work in, and that going from HEAD to `tree` would also change. */
export async function overlappingEdits(checkout: string, tree: string) {
  const [status, incoming] = await Promise.all([
    git(checkout, 'status', '--porcelain', '-z', '--no-renames', '--untracked-files=all'),
    git(checkout, 'diff-tree', '-r', '--name-only', '-z', 'HEAD', tree),
  ]);
  const edited = new Set(fields(status).map((entry) => entry.slice('XY '.length)));
  return fields(incoming).filter((path) => edited.has(path));
}

export const unmergedPaths = async (checkout: string) =>
  fields(await git(checkout, 'diff', '--name-only', '--diff-filter=U', '-z'));
