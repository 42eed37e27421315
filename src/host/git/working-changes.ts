import type { ChangedFile } from '@/domain/diff';
import type { ChangeList, Look } from '../host';
import { orderChanges, readListed } from './change-list';
import { diffFiles, untrackedFiles } from './changes';
import { tryGit } from './git';
import { pathsChanged, withIndexCopy } from './snapshot';
import type { MadeWorktree } from './worktree';

export const addedFile = (path: string): ChangedFile => ({ path, previousPath: null, status: 'added', lines: null });

/** A commit against the files as they are: committed, staged, modified or untracked. */
export async function listWorkingChanges(worktree: MadeWorktree, from: string, limit: number): Promise<ChangeList> {
  return readListed(worktree.path, await orderChanges(worktree.path, await workingChanges(worktree, from), limit));
}

/** What differs from a look, leaving out the files that only an update from the base has changed. */
export async function listChangesSince(worktree: MadeWorktree, look: Look, forkCommit: string, limit: number) {
  const [changed, ownNow, ownThen] = await Promise.all([
    diffWithUntracked(worktree, [look.tree]),
    workingChanges(worktree, forkCommit),
    pathsChanged(worktree.path, look.forkCommit, look.tree, 'ADMT'),
  ]);
  const own = new Set([...ownNow.flatMap(({ path, previousPath }) => [path, previousPath ?? path]), ...ownThen]);
  const files = changed.filter(({ path, previousPath }) => own.has(path) || own.has(previousPath ?? path));
  return readListed(worktree.path, await orderChanges(worktree.path, files, limit));
}

async function workingChanges(worktree: MadeWorktree, from: string) {
  const [tracked, untracked] = await Promise.all([diffFiles(worktree.path, [from]), untrackedFiles(worktree.path)]);
  const deleted = new Set(tracked.filter(({ status }) => status === 'deleted').map(({ path }) => path));
  const added = new Set(untracked);
  // A file that looks deleted may only have been moved, or taken out of the index.
  if (deleted.size === 0 || added.size === 0) return [...tracked, ...untracked.map(addedFile)];
  const paired = await diffWithUntracked(worktree, ['--diff-filter=RM', from]);
  const pairs = paired.filter(({ path, previousPath }) => added.has(path) && deleted.has(previousPath ?? path));
  const settled = new Set(pairs.flatMap(({ path, previousPath }) => [path, previousPath]));
  const isSingle = ({ path }: ChangedFile) => !settled.has(path) && !(added.has(path) && deleted.has(path));
  return [...[...tracked, ...untracked.map(addedFile)].filter(isSingle), ...pairs];
}

/** git compares only files that its index names, so a copy of the index is told of the untracked ones. */
const diffWithUntracked = (worktree: MadeWorktree, args: string[]) =>
  withIndexCopy(worktree, async (env) => {
    await tryGit(worktree.path, ['add', '--intent-to-add', '--sparse', '--ignore-errors', '.'], { env });
    return diffFiles(worktree.path, args, { env });
  });
