import { and, asc, eq } from 'drizzle-orm';
import { type Actor, requireRole } from '@/domain/access';
import type { DiskUse, RebuiltFolders } from '@/domain/capacity';
import { limits } from '@/domain/limits';
import type { Host } from '@/host/host';
import type { Db } from '../db/database';
import { tasks } from '../db/schema/tasks';
import { workspaces } from '../db/schema/workspaces';
import {
  type Checkout,
  findWorkspace,
  isMade,
  listCheckouts,
  type MadeCheckout,
  workspaceRefOf,
} from './workspace-row';

export interface FoundFolders {
  checkout: MadeCheckout;
  folders: string[];
}

/** The checkouts that have folders which can be made again. A broken checkout has none, and no container is started to look. */
export async function findRebuilt(host: Host, checkouts: Checkout[], which: 'all' | 'installed') {
  const found: FoundFolders[] = [];
  for (const checkout of checkouts.filter(isMade)) {
    if (host.runners.isAsleep(checkout.workspace) || (await host.checkouts.inspect(checkout))) continue;
    const folders = await host.capacity.listRebuilt(checkout, which);
    if (folders.length > 0) found.push({ checkout, folders });
  }
  return found;
}

export async function measureRebuilt(host: Host, found: FoundFolders[]): Promise<RebuiltFolders> {
  let bytes = 0;
  for (const { checkout, folders } of found) bytes += await host.capacity.measureFolders(checkout, folders);
  const all = found.flatMap(({ checkout, folders }) => folders.map((folder) => `${checkout.name}/${folder}`));
  const paths = all.slice(0, limits.notedPaths);
  return { bytes, paths, more: all.length - paths.length };
}

/** Measures when asked, one folder at a time. It opens no workspace. */
export class DiskQueries {
  /** By project. Those who ask meanwhile share the answer. */
  private readonly measuring = new Map<string, Promise<DiskUse>>();

  constructor(private readonly deps: { db: Db; host: Host; root: string }) {}

  use(actor: Actor) {
    requireRole(actor, 'member');
    const { projectId } = actor;
    const use =
      this.measuring.get(projectId) ?? this.measure(projectId).finally(() => this.measuring.delete(projectId));
    this.measuring.set(projectId, use);
    return use;
  }

  /** What freeing the task's workspace by hand would delete. */
  async previewFree(actor: Actor, taskId: string) {
    requireRole(actor, 'member');
    const { workspace } = await findWorkspace(this.deps.db, { projectId: actor.projectId, taskId });
    return this.rebuiltIn(await listCheckouts(this.deps.db, workspace.id));
  }

  private async rebuiltIn(checkouts: Checkout[]) {
    return measureRebuilt(this.deps.host, await findRebuilt(this.deps.host, checkouts, 'all'));
  }

  private async measure(projectId: string): Promise<DiskUse> {
    const { db, host, root } = this.deps;
    const measured = [];
    for (const { workspace, taskId, title } of await this.listWorkspaces(projectId)) {
      const checkouts = await listCheckouts(db, workspace.id);
      const bytes = await host.capacity.measureWorkspace(workspaceRefOf(root, workspace, checkouts));
      if (bytes > 0) measured.push({ taskId, title, bytes, checkouts });
    }
    measured.sort((a, b) => b.bytes - a.bytes);

    const largest = [];
    for (const { checkouts, ...use } of measured.slice(0, limits.listedWorkspaces)) {
      // One that git cannot read has nothing that could be freed, and must not hide the others.
      const rebuilt = await this.rebuiltIn(checkouts).catch(() => ({ bytes: 0, paths: [], more: 0 }));
      largest.push({ ...use, rebuilt });
    }
    return {
      freeBytes: await host.capacity.freeBytes(),
      cleanCheckoutBytes: await host.clean.measure(projectId),
      packageCacheBytes: await host.capacity.measurePackageCache(projectId),
      cloneBytes: await host.remotes.measureClones(projectId),
      workspaceBytes: measured.reduce((sum, { bytes }) => sum + bytes, 0),
      workspaceCount: measured.length,
      largest,
    };
  }

  /** Each under its oldest task that is not archived, if it has one. */
  private listWorkspaces(projectId: string) {
    const { id, sandboxed, folder } = workspaces;
    return this.deps.db
      .selectDistinctOn([id], {
        workspace: { id, sandboxed, folder, projectId: workspaces.projectId },
        taskId: tasks.id,
        title: tasks.title,
      })
      .from(workspaces)
      .innerJoin(tasks, and(eq(tasks.workspaceId, id), eq(tasks.observed, false)))
      .where(eq(workspaces.projectId, projectId))
      .orderBy(id, asc(tasks.archived), asc(tasks.createdAt));
  }
}
