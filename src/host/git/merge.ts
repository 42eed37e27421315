import { AppError } from '@/domain/error';
import { listPaths } from '@/domain/paths';
import { fields, git, gitIn, tryGit } from './git';
import { SCRATCH_IDENTITY } from './identity';
import { isAncestor } from './repository';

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

export async function combineWork(repository: string, ours: string, theirs: string) {
  if (await isAncestor(repository, theirs, ours)) return { commit: ours, conflictNote: '' };
  const { tree, conflicts } = await mergeTrees(repository, ours, theirs);
  const conflictNote =
    conflicts.length > 0 ? `The tasks before conflict. These files hold both sides:\n${listPaths(conflicts)}` : '';
  const message = `Combine the work of the tasks before\n\n${conflictNote}`.trim();
  const commitTree = ['commit-tree', tree, '-p', ours, '-p', theirs, '-m', message];
  return { commit: await gitIn(repository, { env: SCRATCH_IDENTITY })(...commitTree), conflictNote };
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
