import { watch } from 'node:fs';
import { dirname, join } from 'node:path';
import parcel from '@parcel/watcher';
import { ignoredEntries } from '@/host/git/changes';
import type { MadeCheckout } from './workspace-row';

/** Calls back when a checkout's files or its HEAD change, or its folder is moved. Returns the way to stop. */
export async function watchCheckout({ path, gitDir }: MadeCheckout, onChange: () => void) {
  const ignoredFolders = (await ignoredEntries(path))
    .filter((entry) => entry.endsWith('/'))
    .map((entry) => join(path, entry.slice(0, -1)));
  const files = await parcel.subscribe(path, onChange, { ignore: [...ignoredFolders, '**/node_modules/**'] });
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
