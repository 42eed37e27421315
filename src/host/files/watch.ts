import { watch } from 'node:fs';
import { dirname, join } from 'node:path';
import parcel from '@parcel/watcher';
import type { MadeWorktree } from '../git/worktree';

const MOST_IGNORED_FOLDERS = 1000;

/** It opens no file, and tells only that something changed, so it may watch a sandboxed checkout from outside. */
export async function watchCheckout({ path, gitDir }: MadeWorktree, ignored: string[], onChange: () => void) {
  const ignoredFolders = ignored
    // The watcher would take such a name for a pattern, and match it inside the server.
    .filter((entry) => entry.endsWith('/') && !/[*?[\]{}()!|\\]/.test(entry))
    .slice(0, MOST_IGNORED_FOLDERS)
    .map((entry) => join(path, entry.slice(0, -1)));
  const files = await parcel.subscribe(path, onChange, { ignore: [...ignoredFolders, gitDir, '**/node_modules/**'] });
  try {
    // git rewrites COMMIT_EDITMSG, ORIG_HEAD or HEAD itself whenever HEAD moves. The index is left out: reading can touch it.
    const folders = [
      watch(gitDir, (_event, name) => /^(\w*HEAD|COMMIT_EDITMSG)$/.test(name ?? '') && onChange()),
      watch(dirname(path), onChange),
    ];
    for (const folder of folders) folder.on('error', onChange);
    return async () => {
      for (const folder of folders) folder.close();
      // It fails if the folder has gone, and then there is nothing left to stop.
      await files.unsubscribe().catch(() => {});
    };
  } catch (error) {
    await files.unsubscribe();
    throw error;
  }
}
