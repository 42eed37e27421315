import { lstat, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { changedMeanwhile } from '@/domain/changed-meanwhile';
import { NO_FILE } from '@/domain/diff';
import { AppError } from '@/domain/error';
import { phrase } from '@/domain/phrase';
import { undoHunk } from '@/domain/undo-hunk';
import { fileVersion } from '../files/file-version';
import { replaceFile, requirePlainFolders, requireVersion } from '../files/guarded-write';
import type { Revert } from '../host';
import { exactHunks, literal, untrackedFiles } from './changes';
import { filteredPaths } from './filters';
import { git, gitFailure, succeeds, tryGit, WITHOUT_HOOKS } from './git';

/** Makes a file, or one hunk of it, what it is in the commit `from`. */
export async function revertChange(checkout: string, from: string, revert: Revert) {
  const { path, version, hunk } = revert;
  await requirePlainFolders(checkout, path);
  await requireVersion(checkout, path, version);
  const stats = await lstat(join(checkout, path)).catch(() => null);
  if (stats && !stats.isFile() && (hunk || !stats.isSymbolicLink())) {
    throw new AppError('validation', phrase`${path} is not a plain file.`);
  }
  await (hunk ? revertHunk(checkout, from, revert, hunk) : revertFile(checkout, from, revert));
}

async function revertHunk(checkout: string, from: string, revert: Revert, wanted: NonNullable<Revert['hunk']>) {
  const { path, version } = revert;
  const hunks = await exactHunks(checkout, from, revert);
  if (!hunks) {
    throw new AppError(
      'precondition',
      phrase`${path} was added, deleted or replaced, so it can only be reverted whole.`,
    );
  }
  const hunk = hunks.find(({ oldStart, newStart }) => oldStart === wanted.oldStart && newStart === wanted.newStart);
  if (!hunk || version === NO_FILE) throw changedMeanwhile(path);
  const content = undoHunk(await readFile(join(checkout, path), 'latin1'), hunk);
  if (content === null) {
    throw new AppError(
      'precondition',
      phrase`git converts ${path} when it stores it, so it can only be reverted whole.`,
    );
  }
  await replaceFile(checkout, path, version, Buffer.from(content, 'latin1'));
}

async function revertFile(checkout: string, from: string, { path, previousPath, version }: Revert) {
  if (previousPath !== null) await requireFreeName(checkout, previousPath);
  const isKnown = async (name: string) =>
    (await git(checkout, 'ls-files', `--with-tree=${from}`, '-z', '--', literal(name))).split('\0').includes(name);
  const isUntracked = (await untrackedFiles(checkout, path)).includes(path);
  const isPathKnown = await isKnown(path);
  // No snapshot holds an ignored file, not even one that stands where the base has a file.
  const isSaved = isUntracked || version === NO_FILE || (await git(checkout, 'ls-files', '--', literal(path))) !== '';
  if (!isSaved || !(isUntracked || isPathKnown)) {
    throw new AppError('precondition', phrase`git does not track ${path}, so it cannot be reverted.`);
  }

  const restored = [...(isPathKnown ? [path] : []), ...(previousPath === null ? [] : [previousPath])];
  await requireWorkingFilters(checkout, from, restored);
  await requireVersion(checkout, path, version);
  if (restored.length > 0) {
    const restore = ['restore', `--source=${from}`, '--staged', '--worktree'];
    await git(checkout, ...WITHOUT_HOOKS, ...restore, '--', ...restored.map(literal));
  }
  if (!isPathKnown) await rm(join(checkout, path), { force: true });
}

async function requireFreeName(checkout: string, oldName: string) {
  await requirePlainFolders(checkout, oldName);
  if ((await fileVersion(checkout, oldName)) === NO_FILE) return;
  throw new AppError('precondition', phrase`Another file now has the old name. Revert ${oldName} first.`);
}

/** git removes a file before it runs the filter that writes the new one, and Git LFS fails without its server. */
async function requireWorkingFilters(checkout: string, from: string, paths: string[]) {
  for (const path of await filteredPaths(checkout, paths)) {
    const blob = `${from}:${path}`;
    if (!(await succeeds(checkout, 'cat-file', '-e', blob))) continue;
    // git prints nothing until the filter has succeeded.
    const { failed, isTooLarge, stderr } = await tryGit(checkout, ['cat-file', '--filters', blob], {
      maxBytes: 65_536,
    });
    if (failed && !isTooLarge) throw gitFailure(stderr);
  }
}
