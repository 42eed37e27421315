import { rm } from 'node:fs/promises';
import { changedFiles } from '@/host/git/changes';
import type { Db } from '../db/database';
import { outageOf } from '../db/failure';
import { look, readFolder, type Site } from '../proof/tree-state';
import { shadowOf } from '../workspaces/plain-folder';
import type { AttemptRow } from './attempt-row';

const NAMED_FILES = 5;

/** The files that an attempt works on: its registered directory's, else its task's. Null if they cannot be read. */
export async function readSites(db: Db, root: string, { id, projectId, taskId, frozen }: AttemptRow) {
  if (frozen.root === null) return (await look(db, root, { id: taskId, projectId }))?.sites ?? null;
  const site = await readFolder(root, { id, folder: frozen.root });
  return site && [site];
}

export const treeOf = (sites: Site[]) => sites.map(({ tree }) => tree).join('+');

/** Names what differs from before the launch, or null if nothing does. Files that cannot be read count as changed. */
export async function describeChange(db: Db, root: string, attempt: AttemptRow) {
  const unreadable = 'its files can no longer be read';
  try {
    const sites = await readSites(db, root, attempt);
    if (!sites) return unreadable;
    if (treeOf(sites) === attempt.treeBefore) return null;
    const before = attempt.treeBefore?.split('+') ?? [];
    const changes = sites.map(({ store, tree, base }, index) =>
      changedFiles(store, { from: before[index] ?? base, to: tree }),
    );
    const paths = (await Promise.all(changes)).flat().map(({ path }) => path);
    const more = paths.length > NAMED_FILES ? ` and ${paths.length - NAMED_FILES} more` : '';
    return paths.slice(0, NAMED_FILES).join(', ') + more;
  } catch (error) {
    if (outageOf(error)) throw error;
    return unreadable;
  }
}

export const forgetFiles = (root: string, attemptId: string) =>
  rm(shadowOf(root, attemptId), { recursive: true, force: true });
