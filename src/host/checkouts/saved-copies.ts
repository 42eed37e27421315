// The plain copies that an archive keeps, in a folder outside git.
import { constants, cp, lstat } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf } from '@/domain/error';
import { removeFolder } from '../files/remove-folder';
import { fields, git, gitIn } from '../git/git';
import { pathsChanged } from '../git/snapshot';

const copy = (from: string, to: string) =>
  cp(from, to, {
    recursive: true,
    verbatimSymlinks: true,
    preserveTimestamps: true,
    mode: constants.COPYFILE_FICLONE,
    // A socket or a pipe holds nothing.
    filter: (path) => lstat(path).then((stats) => !stats.isSocket() && !stats.isFIFO()),
  });

const exists = (path: string) => lstat(path).then(Boolean, () => false);

/** Returns the names that it copied. */
export async function saveCopies(checkout: string, folder: string, names: string[]) {
  await removeFolder(folder);
  const saved: string[] = [];
  for (const name of names) {
    // A sparse checkout leaves some of a tree's files out.
    if (!(await exists(join(checkout, name)))) continue;
    await copy(join(checkout, name), join(folder, name));
    if (await exists(join(folder, name))) saved.push(name);
  }
  return saved;
}

/**
 * Copies them into a checkout that holds `tree`, and returns those that it could not. `saved` is the state that they
 * belong to: a path that has changed in git since then is left as git has it.
 */
export async function putCopiesBack(
  checkout: string,
  folder: string,
  saved: { tree: string; copies?: string[] },
  tree: string,
) {
  const { copies = [] } = saved;
  if (copies.length === 0) return [];
  const changed = await pathsChanged(checkout, saved.tree, tree, 'AMDT');
  const overlaps = (one: string, other: string) => `${one}/`.startsWith(join(other, '/'));
  const failed: { name: string; cause: string }[] = [];
  for (const name of copies) {
    try {
      if (changed.some((other) => overlaps(name, other) || overlaps(other, name))) {
        throw new Error('The branch has changed it since.');
      }
      const from = join(folder, name);
      const to = join(checkout, name.replace(/\/$/, ''));
      await lstat(from);
      // A hook may have put a link there, which must not be written through.
      await removeFolder(to);
      await copy(from, to);
    } catch (error) {
      failed.push({ name, cause: messageOf(error) });
    }
  }
  await forgetSizes(checkout, new Set(copies));
  return failed;
}

/** git takes a file for modified, unread, if its size is not that of the pointer which it wrote there. */
async function forgetSizes(checkout: string, names: Set<string>) {
  const input = fields(await git(checkout, 'ls-files', '--stage', '-z'))
    .filter((entry) => names.has(entry.slice(entry.indexOf('\t') + 1)))
    .map((entry) => `${entry}\0`)
    .join('');
  if (input) await gitIn(checkout, { input })('update-index', '-z', '--index-info');
}

/** Returns false if there are none. They are copied, because a sandbox cannot rename from one mount to another. */
export async function moveCopies(folder: string, to: string) {
  if (!(await exists(folder))) return false;
  await copy(folder, to);
  await removeFolder(folder);
  return true;
}

/** For a folder that is no checkout of ours. A `.git` that only points elsewhere would lead back to the original. */
export const copyPlainFolder = (original: string, to: string) =>
  cp(original, to, {
    recursive: true,
    verbatimSymlinks: true,
    mode: constants.COPYFILE_FICLONE,
    filter: async (path) => !path.endsWith('/.git') || (await lstat(path)).isDirectory(),
  });
