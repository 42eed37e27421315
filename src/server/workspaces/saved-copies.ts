import { existsSync } from 'node:fs';
import { constants, cp, lstat, mkdir, rename } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { messageOf } from '@/domain/error';
import { fields, git, gitIn } from '@/host/git/git';
import { pathsChanged } from '@/host/git/snapshot';
import { removeFolder } from '@/host/git/worktree';
import type { Checkout } from './workspace-row';

/**
 * Beside a workspace's folder, an archive keeps plain copies of the files that git cannot give back by itself: ignored
 * ones, and those of which a filter stores only a pointer. They may be secret, so they stay out of the repository.
 */
export const savedCopiesOf = (workspaceFolder: string) => `${workspaceFolder}.saved`;

const folderOf = ({ path }: Checkout) => join(savedCopiesOf(dirname(path)), basename(path));

const copy = (from: string, to: string) =>
  cp(from, to, {
    recursive: true,
    verbatimSymlinks: true,
    preserveTimestamps: true,
    mode: constants.COPYFILE_FICLONE,
    // A socket or a pipe holds nothing.
    filter: (path) => lstat(path).then((stats) => !stats.isSocket() && !stats.isFIFO()),
  });

export const dropCopies = (checkout: Checkout) => removeFolder(folderOf(checkout));

/** Returns the names that it copied. */
export async function saveCopies(checkout: Checkout, names: string[]) {
  const folder = folderOf(checkout);
  await dropCopies(checkout);
  const saved: string[] = [];
  for (const name of names) {
    // A sparse checkout leaves some of a tree's files out.
    if (!(await exists(join(checkout.path, name)))) continue;
    await copy(join(checkout.path, name), join(folder, name));
    if (await exists(join(folder, name))) saved.push(name);
  }
  return saved;
}

const exists = (path: string) => lstat(path).then(Boolean, () => false);

/**
 * Copies them into a checkout that holds `tree`, and returns the names that it could not. `saved` is the state that they
 * belong to: a path that has changed in git since then is left as git has it.
 */
export async function putCopiesBack(
  checkout: Checkout,
  saved: { tree: string; copies?: string[] },
  tree: string,
  log: (text: string) => void,
) {
  const { path } = checkout;
  const { copies = [] } = saved;
  if (copies.length === 0) return [];
  const changed = await pathsChanged(path, saved.tree, tree, 'AMDT');
  const overlaps = (one: string, other: string) => `${one}/`.startsWith(join(other, '/'));
  const failed: string[] = [];
  for (const name of copies) {
    try {
      if (changed.some((other) => overlaps(name, other) || overlaps(other, name)))
        throw new Error('The branch has changed it since.');
      const [from, to] = [join(folderOf(checkout), name), join(path, name.replace(/\/$/, ''))];
      await lstat(from);
      // A hook may have put a link there, which must not be written through.
      await removeFolder(to);
      await copy(from, to);
    } catch (error) {
      log(`${name} was not brought back. ${messageOf(error)}\n`);
      failed.push(name);
    }
  }
  await forgetSizes(path, new Set(copies));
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

/** Moves the copies beside the checkout, where a person can find them. Returns that folder, or null if there are none. */
export async function moveCopiesAside(checkout: Checkout) {
  if (!existsSync(folderOf(checkout))) return null;
  const aside = `${checkout.path}.saved-${Date.now()}`;
  await mkdir(dirname(aside), { recursive: true });
  await rename(folderOf(checkout), aside);
  return aside;
}
