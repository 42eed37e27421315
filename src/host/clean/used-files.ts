// Tells which files of a checkout a set-up read, by their access times.
import { lstatSync, readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const NEVER = 0;

const statsOf = (file: string) => {
  try {
    return lstatSync(file);
  } catch {
    return null;
  }
};

/** A file system can be mounted so that it records no reads. */
function recordsReads(gitDir: string) {
  const probe = join(gitDir, 'taskproof-probe');
  writeFileSync(probe, 'probe');
  utimesSync(probe, NEVER, new Date());
  readFileSync(probe);
  const { atimeMs } = lstatSync(probe);
  rmSync(probe);
  return atimeMs !== NEVER;
}

/** Returns the time of the marking, or null if reads cannot be told here. */
export function markUnread(checkout: string, paths: string[]) {
  const gitDir = join(checkout, '.git');
  if (!recordsReads(gitDir)) return null;
  let markedAt = 0;
  for (const file of paths.map((path) => join(checkout, path))) {
    const stats = statsOf(file);
    if (!stats?.isFile()) continue;
    utimesSync(file, NEVER, stats.mtimeMs / 1000);
    markedAt = Math.max(markedAt, lstatSync(file).ctimeMs);
  }
  // git reads every file that is as new as its index, so a set-up that runs `git status` would seem to need them all.
  const later = new Date(Date.now() + 2000);
  utimesSync(join(gitDir, 'index'), later, later);
  return markedAt;
}

/** A program that hides a read by setting the access time back moves the change time, and so shows as well. */
export function listUsed(checkout: string, paths: string[], markedAt: number) {
  return paths.filter((path) => {
    const stats = statsOf(join(checkout, path));
    // Nothing records that a link was followed, so each counts as read.
    if (!stats?.isFile()) return true;
    // Deleted, so that git writes it anew even if it kept its size and was written within the same second.
    if (stats.mtimeMs > markedAt) rmSync(join(checkout, path));
    return stats.atimeMs !== NEVER || stats.ctimeMs > markedAt;
  });
}
