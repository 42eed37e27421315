import { appendFile, lstat, mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { removeFolder } from '../files/remove-folder';
import { lenientFilterOptions, writeDespiteFilters } from '../git/filters';
import { git } from '../git/git';
import type { TreeAtCommit } from './clean';

/** A copy has other inodes and change times, for which git would write every file anew. */
export const ignoreInodes = (checkout: string) =>
  appendFile(join(checkout, '.git/config'), '[core]\n\tcheckStat = minimal\n\ttrustctime = false\n');

/** Gives a repository of our own the files of `tree`, as changes that are staged on `head`. */
export async function switchFiles(checkout: string, { head, tree }: TreeAtCommit) {
  await writeFile(join(checkout, '.git/HEAD'), `${head}\n`);
  await writeDespiteFilters(
    (options) => git(checkout, ...options, 'read-tree', '--reset', '-u', '--no-recurse-submodules', tree),
    () => lenientFilterOptions(checkout),
  );
}

/** `files` are by path, in base64. Whatever stands in the way is replaced, so that no link can lead one elsewhere. */
export async function overlayFiles(folder: string, files: Record<string, string>) {
  for (const [path, content] of Object.entries(files)) {
    let parent = folder;
    for (const name of path.split('/').slice(0, -1)) {
      parent = join(parent, name);
      if ((await lstat(parent).catch(() => null))?.isDirectory()) continue;
      await removeFolder(parent);
      await mkdir(parent);
    }
    await removeFolder(join(folder, path));
    await writeFile(join(folder, path), content, { encoding: 'base64', mode: 0o755 });
  }
}
