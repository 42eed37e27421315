import { AppError } from '@/domain/error';
import { listPaths } from '@/domain/paths';
import { phrase } from '@/domain/phrase';
import { fields, git, gitIn, tryGit, WITHOUT_HOOKS } from './git';
import { SCRATCH_IDENTITY } from './identity';
import { isAncestor } from './repository';

/**
 * Merges two commits without touching any checkout. With conflicts, the tree holds their markers, and `entries` are what
 * the index would hold for each side.
 */
export async function mergeTrees(repository: string, ours: string, theirs: string) {
  const result = await tryGit(repository, ['merge-tree', '--write-tree', '--no-messages', '-z', ours, theirs]);
  const [tree, ...entries] = fields(result.stdout);
  if (!tree)
    throw new AppError(
      'precondition',
      phrase`git could not merge (this needs git 2.38 or newer): ${result.stderr.slice(0, 300)}`,
    );
  const conflicts = [...new Set(entries.map((entry) => entry.slice(entry.indexOf('\t') + 1)))];
  return { tree, conflicts, entries };
}

/**
 * One commit that holds all of these: the newest if it has the others, and else a merge on no branch, which is the same
 * commit every time. One that conflicts with those before it is left out.
 */
export async function combineBases(repository: string, first: string, others: string[]) {
  const env = { ...SCRATCH_IDENTITY, GIT_AUTHOR_DATE: '@0 +0000', GIT_COMMITTER_DATE: '@0 +0000' };
  let combined = first;
  for (const commit of others) {
    if (commit === combined || (await isAncestor(repository, commit, combined))) continue;
    if (await isAncestor(repository, combined, commit)) {
      combined = commit;
      continue;
    }
    const { tree, conflicts } = await mergeTrees(repository, combined, commit);
    if (conflicts.length > 0) continue;
    const commitTree = ['commit-tree', tree, '-p', combined, '-p', commit, '-m', 'Combine two copies of the base'];
    combined = await gitIn(repository, { env })(...commitTree);
    // It is stored as a checkout's fork, so `git gc` must spare it.
    await tryGit(repository, [...WITHOUT_HOOKS, 'update-ref', `refs/taskproof/bases/${combined}`, combined]);
  }
  return combined;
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
