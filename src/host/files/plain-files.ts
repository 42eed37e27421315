import { createHash } from 'node:crypto';
import { createReadStream, existsSync } from 'node:fs';
import { mkdir, readdir, readFile, realpath, rm, stat } from 'node:fs/promises';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { AppError } from '@/domain/error';
import { limits, megabytes } from '@/domain/limits';
import { phrase } from '@/domain/phrase';
import { succeeds } from '../git/git';

const PIECE_BYTES = 1024 * 1024;

export const pathExists = (path: string) => existsSync(path);

export async function makeFolder(path: string) {
  await mkdir(path, { recursive: true });
}

async function resolveInside(folder: string, path: string, within: string) {
  const real = await realpath(resolve(folder, path)).catch(() => null);
  return real?.startsWith(within + sep) ? real : null;
}

export const resolveAllInside = (folder: string, paths: string[], within: string) =>
  Promise.all(paths.map((path) => resolveInside(folder, path, within)));

/** The plain file at a path, or null if there is none. A link that leads out of the folder is none. */
async function findPlainFile(folder: string, path: string) {
  const real = await resolveInside(folder, path, folder);
  const stats = real ? await stat(real) : null;
  return real && stats?.isFile() ? { real, stats } : null;
}

export const hasPlainFile = async (folder: string, path: string) => (await findPlainFile(folder, path)) !== null;

export async function readPlainText(folder: string, path: string) {
  const file = await findPlainFile(folder, path);
  if (!file) return null;
  if (file.stats.size > limits.checkedFileBytes) {
    throw new AppError(
      'validation',
      phrase`${path} is larger than the limit of ${megabytes(limits.checkedFileBytes)}.`,
    );
  }
  return new TextDecoder().decode(await readFile(file.real));
}

const UNSEARCHED = ['.git', 'node_modules'];

export async function matchPlainFiles(folder: string, glob: string) {
  const { default: picomatch } = await import('picomatch');
  const { base, isGlob } = picomatch.scan(glob);
  if (!isGlob) return (await hasPlainFile(folder, glob)) ? [glob] : [];
  const matches = picomatch(glob, { dot: true });
  const found: string[] = [];
  const folders = base === '' || (await resolveInside(folder, base, folder)) ? [base] : [];
  for (const inner of folders) {
    for (const entry of await readdir(join(folder, inner), { withFileTypes: true }).catch(() => [])) {
      const path = join(inner, entry.name);
      if (entry.isDirectory() && !UNSEARCHED.includes(entry.name)) folders.push(path);
      if (entry.isFile() && matches(path)) found.push(path);
    }
  }
  return found.sort();
}

export async function removePlainFile(folder: string, path: string) {
  if (await findPlainFile(folder, path)) await rm(join(folder, path), { force: true });
}

export const isTrackedFile = (folder: string, path: string) =>
  succeeds(folder, '--literal-pathspecs', 'ls-files', '--error-unmatch', '--', path);

export async function fingerprintFile(folder: string, path: string) {
  const file = await findPlainFile(folder, path);
  if (!file) return null;
  const hash = createHash('sha256');
  await pipeline(createReadStream(file.real), hash);
  return {
    realPath: file.real,
    sha256: hash.digest('hex'),
    bytes: file.stats.size,
    modifiedAt: file.stats.mtime.toISOString(),
    isTracked: await isTrackedFile(dirname(file.real), basename(file.real)),
  };
}

/** The next piece of a file. Empty at its end. */
export const readPieceAsBase64 = async (path: string, start: number) =>
  (await buffer(createReadStream(path, { start, end: start + PIECE_BYTES - 1 }))).toString('base64');
