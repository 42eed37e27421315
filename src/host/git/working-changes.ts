import { lstat, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { ChangedFile } from '@/domain/diff';
import { limits } from '@/domain/limits';
import type { ChangeList } from '../host';
import { byPath, diffFiles, untrackedFiles } from './changes';
import { tryGit } from './git';
import { withIndexCopy } from './snapshot';
import type { MadeWorktree } from './worktree';

/** git calls a file binary if there is a NUL in this many bytes of its start. */
const SNIFFED_BYTES = 8000;
const NEWLINE = 0x0a;

export const addedFile = (path: string): ChangedFile => ({ path, previousPath: null, status: 'added', lines: null });

/** A commit against the files as they are: committed, staged, modified or untracked. */
export async function listWorkingChanges(worktree: MadeWorktree, from: string, limit: number): Promise<ChangeList> {
  const files = await workingChanges(worktree, from);
  return { total: files.length, files: await withLineCounts(worktree.path, files.slice(0, limit)) };
}

async function workingChanges(worktree: MadeWorktree, from: string) {
  const [tracked, untracked] = await Promise.all([diffFiles(worktree.path, [from]), untrackedFiles(worktree.path)]);
  const deleted = new Set(tracked.filter(({ status }) => status === 'deleted').map(({ path }) => path));
  const added = new Set(untracked);
  const renames = deleted.size > 0 && added.size > 0 ? await renamesWithUntracked(worktree, from) : [];
  const moves = renames.filter(({ path, previousPath }) => added.has(path) && deleted.has(previousPath ?? ''));
  const moved = new Set(moves.flatMap(({ path, previousPath }) => [path, previousPath]));
  const others = [...tracked, ...untracked.map(addedFile)].filter(({ path }) => !moved.has(path));
  return [...others, ...moves].sort(byPath);
}

/** git pairs only files that its index names, so a copy of the index is told of the untracked ones. */
const renamesWithUntracked = (worktree: MadeWorktree, from: string) =>
  withIndexCopy(worktree, async (env) => {
    await tryGit(worktree.path, ['add', '--intent-to-add', '--sparse', '--ignore-errors', '.'], { env });
    return diffFiles(worktree.path, ['--diff-filter=R', from], { env });
  });

/** Counts the lines of untracked files. It reads them, so it is for the page that is shown. */
export async function withLineCounts(folder: string, files: ChangedFile[]) {
  const counted: ChangedFile[] = [];
  let bytesLeft: number = limits.countedBytes;
  for (const file of files) {
    const path = join(folder, file.path);
    // The agent may remove a file at any moment.
    const stats = file.status === 'added' && !file.lines ? await lstat(path).catch(() => null) : null;
    let added: number | null = stats?.isSymbolicLink() ? 1 : null;
    if (stats?.isFile() && stats.size <= Math.min(limits.diffBytes, bytesLeft)) {
      bytesLeft -= stats.size;
      added = await readFile(path).then(countLines, () => null);
    }
    counted.push(added === null ? file : { ...file, lines: { added, removed: 0 } });
  }
  return counted;
}

/** Null for a binary file. */
function countLines(content: Buffer) {
  if (content.subarray(0, SNIFFED_BYTES).includes(0)) return null;
  let lines = content.length > 0 && content.at(-1) !== NEWLINE ? 1 : 0;
  for (let index = 0; index < content.length; index++) if (content[index] === NEWLINE) lines++;
  return lines;
}
