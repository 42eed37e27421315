import { lstat, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { changedMeanwhile } from '@/domain/changed-meanwhile';
import { NO_FILE } from '@/domain/diff';
import { AppError } from '@/domain/error';
import { phrase } from '@/domain/phrase';
import { undoHunk } from '@/domain/undo-hunk';
import { replaceFile, requirePlainFolders, requireVersion } from '../files/guarded-write';
import type { Revert } from '../host';
import { exactHunks, literal, untrackedFiles } from './changes';
import { git, WITHOUT_HOOKS } from './git';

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
  const hunk = (await exactHunks(checkout, from, revert)).find(
    ({ oldStart, newStart }) => oldStart === wanted.oldStart && newStart === wanted.newStart,
  );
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
  if (previousPath !== null) {
    await requirePlainFolders(checkout, previousPath);
    await requireVersion(checkout, previousPath, NO_FILE);
  }
  const isKnown = async (name: string) =>
    (await git(checkout, 'ls-files', `--with-tree=${from}`, '-z', '--', literal(name))).split('\0').includes(name);
  const isUntracked = (await untrackedFiles(checkout, path)).includes(path);
  const isPathKnown = await isKnown(path);
  // No snapshot holds an ignored file, not even one that stands where the base has a file.
  const isSaved = isUntracked || version === NO_FILE || (await git(checkout, 'ls-files', '--', literal(path))) !== '';
  if (!isSaved || !(isUntracked || isPathKnown)) {
    throw new AppError('precondition', phrase`git does not track ${path}, so it cannot be reverted.`);
  }

  await requireVersion(checkout, path, version);
  const restored = [...(isPathKnown ? [path] : []), ...(previousPath === null ? [] : [previousPath])];
  if (restored.length > 0) {
    const restore = ['restore', `--source=${from}`, '--staged', '--worktree'];
    await git(checkout, ...WITHOUT_HOOKS, ...restore, '--', ...restored.map(literal));
  }
  if (!isPathKnown) await rm(join(checkout, path), { force: true });
}
