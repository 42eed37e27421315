// Folders that nobody works in, each with a sandbox of its own if the workspace that it stands for has one.
import { mkdir, readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { newId } from '@/common/id';
import type { HostContext } from '../context';
import type { WorkspaceRef } from '../host';
import type { Layout } from '../layout';

/** A sandboxed one is named apart, so that git is never run in one that a crash left behind. */
export const SANDBOXED_PREFIX = 'sandboxed';
/** Release 0.1.0 made worktrees of people's repositories in folders of this name. */
const WORKTREE_PREFIX = 'scratch';

export function newScratch(layout: Layout, original: WorkspaceRef): WorkspaceRef {
  const id = newId(original.sandboxed ? SANDBOXED_PREFIX : 'clean');
  return { ...original, id, folder: join(layout.scratch, id), scratchOf: { id: original.id, folder: original.folder } };
}

export async function removeScratch({ workers, sandboxes, layout }: HostContext, id: string) {
  const folder = join(layout.scratch, id);
  if (id.startsWith(SANDBOXED_PREFIX)) {
    await Promise.all([sandboxes.endAll(id), workers.end(id)]);
    await workers.unconfined.removeFolder(layout.sandboxOf({ id }).top);
  }
  if (id.startsWith(WORKTREE_PREFIX)) await workers.unconfined.unregisterWorktreesIn(folder);
  await workers.unconfined.removeFolder(folder);
}

/** Finds what an earlier server left. Returns its removal, which leaves alone all that is made meanwhile. */
export async function recoverScratch(context: HostContext) {
  const ids = await readdir(context.layout.scratch).catch(() => []);
  return async () => {
    for (const id of ids) await removeScratch(context, id);
  };
}

export async function lendCopy<Result>(
  context: HostContext,
  original: WorkspaceRef,
  work: (workspace: WorkspaceRef) => Promise<Result>,
) {
  const workspace = newScratch(context.layout, original);
  try {
    await mkdir(workspace.folder, { recursive: true });
    await context.workers.in(workspace).copyPlainFolder(original.folder, workspace.folder);
    return await work(workspace);
  } finally {
    await removeScratch(context, workspace.id);
  }
}
