import type { FolderTree, WorkspaceRef } from '@/host/host';
import type { Db } from '../db/database';
import { outageOf } from '../db/failure';
import { readTree, type TreeDeps } from '../proof/tree-state';
import { readSandboxSettings } from '../sandbox/sandbox-state';
import type { AttemptRow } from './attempt-row';

const NAMED_FILES = 5;

/** For reading a registered folder, which belongs to no task. Sandboxed agents may have worked in it. */
export async function registeredFolderRef(db: Db, projectId: string, folder: string): Promise<WorkspaceRef> {
  const { isOn } = await readSandboxSettings(db, projectId);
  return { id: `registered_${projectId}`, projectId, folder, sandboxed: isOn, repositories: [] };
}

/** The files that an attempt works on: its registered directory's, else its task's. Null if they cannot be read. */
export async function readAttemptTrees(deps: TreeDeps, { id, projectId, taskId, frozen }: AttemptRow) {
  if (frozen.root === null) return (await readTree(deps, { id: taskId, projectId }))?.parts ?? null;
  const tree = await deps.host.trees.readFolder(await registeredFolderRef(deps.db, projectId, frozen.root), id);
  return tree && [tree];
}

export const treeOf = (parts: FolderTree[]) => parts.map(({ tree }) => tree).join('+');

/** Names what differs from before the launch, or null if nothing does. Files that cannot be read count as changed. */
export async function describeChange(deps: TreeDeps, attempt: AttemptRow) {
  const unreadable = 'its files can no longer be read';
  try {
    const parts = await readAttemptTrees(deps, attempt);
    if (!parts) return unreadable;
    if (treeOf(parts) === attempt.treeBefore) return null;
    const before = attempt.treeBefore?.split('+') ?? [];
    const changes = parts.map(({ store, tree, base }, index) =>
      deps.host.trees.changedFiles(store, { from: before[index] ?? base, to: tree }),
    );
    const paths = (await Promise.all(changes)).flat().map(({ path }) => path);
    const more = paths.length > NAMED_FILES ? ` and ${paths.length - NAMED_FILES} more` : '';
    return paths.slice(0, NAMED_FILES).join(', ') + more;
  } catch (error) {
    if (outageOf(error)) throw error;
    return unreadable;
  }
}

export async function forgetFiles({ db, host }: TreeDeps, { id, projectId, frozen }: AttemptRow) {
  if (frozen.root !== null) await host.trees.forgetFolder(await registeredFolderRef(db, projectId, frozen.root), id);
}
