import { existsSync } from 'node:fs';
import { lstat, readdir } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { limits } from '@/domain/limits';
import { fields, git } from '../git/git';
import { nestedRepositories } from '../git/unsaved-work';

const IGNORED_MARK = '!! ';

/** Folders that an install or a build makes again. */
const REBUILT_FOLDERS = new Set([
  '.build',
  '.cache',
  '.gradle',
  '.mypy_cache',
  '.next',
  '.nuxt',
  '.tox',
  '.turbo',
  '.venv',
  '__pycache__',
  'Pods',
  'build',
  'coverage',
  'dist',
  'node_modules',
  'target',
  'vendor',
  'venv',
]);

export const isRebuilt = (entry: string) => entry.endsWith('/') && REBUILT_FOLDERS.has(basename(entry));

/**
 * A folder that holds only ignored files is one entry, which ends in a slash. With `within`, that folder is taken apart
 * into what the ignore rules name.
 */
async function listIgnored(checkout: string, within?: string) {
  const mode = within ? ['--ignored=matching', '--', `:(literal)${within}`] : ['--ignored=traditional'];
  const options = ['--no-renames', '--ignore-submodules=all', '--untracked-files=normal', ...mode];
  return fields(await git(checkout, 'status', '--porcelain', '-z', ...options))
    .filter((line) => line.startsWith(IGNORED_MARK))
    .map((line) => line.slice(IGNORED_MARK.length));
}

async function listIgnoredInSubmodules(checkout: string): Promise<string[]> {
  const entries: string[] = [];
  for (const name of await nestedRepositories(checkout, 'HEAD')) {
    const folder = join(checkout, name);
    if (!existsSync(join(folder, '.git'))) continue;
    const inside = [...(await listIgnored(folder)), ...(await listIgnoredInSubmodules(folder))];
    entries.push(...inside.map((entry) => `${name}/${entry}`));
  }
  return entries;
}

/** Sorts a checkout's ignored files into those that an archive keeps, smallest first, and those that it cannot. */
export async function sortIgnored(checkout: string) {
  const entries: { name: string; bytes: number }[] = [];
  const sizeOf = (name: string) => measure(join(checkout, name)).catch(() => Infinity);
  for (const name of await listIgnored(checkout)) {
    const bytes = await sizeOf(name);
    // A small .env must not go with the node_modules beside it. Half a virtual environment is of no use, though.
    if (bytes < Infinity || !name.endsWith('/') || isRebuilt(name)) entries.push({ name, bytes });
    else for (const part of await listIgnored(checkout, name)) entries.push({ name: part, bytes: await sizeOf(part) });
  }

  const kept: string[] = [];
  // git checks a submodule out only into an empty folder, so nothing can be put back there.
  const leftOut = await listIgnoredInSubmodules(checkout);
  let total = 0;
  for (const { name, bytes } of entries.sort((a, b) => a.bytes - b.bytes || 0)) {
    total += bytes;
    (total <= limits.archivedIgnoredBytes ? kept : leftOut).push(name);
  }
  return { kept, leftOut: leftOut.sort() };
}

/** The bytes in a file or folder. It stops with Infinity at the limit for one entry, so a huge folder is not walked. */
export async function measure(path: string) {
  const found = [path];
  let bytes = 0;
  for (const next of found) {
    const stats = await lstat(next);
    if (stats.isDirectory()) for (const name of await readdir(next)) found.push(join(next, name));
    else bytes += stats.size;
    if (bytes > limits.archivedIgnoredEntryBytes || found.length > limits.archivedIgnoredEntryFiles) return Infinity;
  }
  return bytes;
}
