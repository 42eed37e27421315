import { type FSWatcher, watch } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { MadeCheckoutRef } from '../host';

/** Bounds the watches that are open, and how long a change that they miss goes unseen. */
const LONGEST_MS = 5 * 60_000;

/** Calls back when whatever `inspect` looks at may have been moved, made or deleted. Returns the way to stop. */
export function watchSoundness({ path, gitDir, repository }: MadeCheckoutRef, onDoubt: () => void) {
  const watchers: FSWatcher[] = [];
  const timer = setTimeout(onDoubt, LONGEST_MS);
  try {
    const objects = join(gitDir, 'objects');
    const alternates = join(objects, 'info/alternates');
    for (const entry of [
      dirname(path),
      path,
      gitDir,
      objects,
      dirname(alternates),
      alternates,
      join(repository, '.git'),
    ]) {
      const isAboutEntry = (event: string, name: string | null) => event === 'rename' && name === basename(entry);
      watchers.push(watch(dirname(entry), (...told) => isAboutEntry(...told) && onDoubt()).on('error', onDoubt));
    }
  } catch {
    // A folder is gone, or the system has no more watches to give.
    onDoubt();
  }
  return () => {
    clearTimeout(timer);
    for (const watcher of watchers) watcher.close();
  };
}
