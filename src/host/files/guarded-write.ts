import { randomUUID } from 'node:crypto';
import { lstat, mkdir, open, rename, rm } from 'node:fs/promises';
import { dirname, join, normalize } from 'node:path';
import { changedMeanwhile } from '@/domain/changed-meanwhile';
import { AppError } from '@/domain/error';
import { phrase } from '@/domain/phrase';
import { fileVersion } from './file-version';

const PERMISSIONS = 0o7777;

export async function requireVersion(root: string, path: string, version: string) {
  if ((await fileVersion(root, path)) !== version) throw changedMeanwhile(path);
}

/** Refuses a path that passes through a link or a file, since a write would land elsewhere or replace that. */
export async function requirePlainFolders(root: string, path: string) {
  // The folder of `a//b` would be `a/`, for which even lstat follows a link.
  for (let folder = dirname(normalize(path)); folder !== '.'; folder = dirname(folder)) {
    const stats = await lstat(join(root, folder)).catch(() => null);
    if (stats && !stats.isDirectory()) throw new AppError('precondition', phrase`${folder} is not a plain folder.`);
  }
}

/** Replaces a file in one step and keeps its mode, provided that it is still that version. A failure leaves it whole. */
export async function replaceFile(root: string, path: string, version: string, content: Buffer) {
  const target = join(root, path);
  const draft = join(dirname(target), `.taskproof-${randomUUID()}`);
  const mode = (await lstat(target).catch(() => null))?.mode;
  try {
    await mkdir(dirname(target), { recursive: true });
    const file = await open(draft, 'wx', mode);
    try {
      await file.writeFile(content);
      // The umask may have taken some of it.
      if (mode !== undefined) await file.chmod(mode & PERMISSIONS);
      await file.sync();
    } finally {
      await file.close();
    }
    // Last of all, since nothing can lock an agent out.
    await requireVersion(root, path, version);
    await rename(draft, target);
  } catch (error) {
    await rm(draft, { force: true });
    if (error instanceof AppError) throw error;
    const { code } = error as NodeJS.ErrnoException;
    throw new AppError('precondition', phrase`${path} cannot be written (${String(code)}).`);
  }
}
