import { readFile, realpath, stat } from 'node:fs/promises';
import { resolve, sep } from 'node:path';
import { AppError } from '@/domain/error';
import { limits, megabytes } from '@/domain/limits';

/** The plain file at a path, or null if there is none. A link that leads out of the folder is none. */
export async function locateInside(folder: string, path: string) {
  const real = await realpath(resolve(folder, path)).catch(() => null);
  const stats = real?.startsWith(folder + sep) ? await stat(real) : null;
  return real && stats?.isFile() ? { real, bytes: stats.size, modified: stats.mtime } : null;
}

export async function readTextInside(folder: string, path: string) {
  const file = await locateInside(folder, path);
  if (!file) return null;
  if (file.bytes > limits.checkedFileBytes) {
    throw new AppError('validation', `${path} is larger than the limit of ${megabytes(limits.checkedFileBytes)}.`);
  }
  return new TextDecoder().decode(await readFile(file.real));
}
