import { mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { and, asc, eq, ne, notExists } from 'drizzle-orm';
import { AppError } from '@/domain/error';
import type { WorkspaceStatus } from '@/domain/task';
import type { Db } from '../db/database';
import { newId } from '../db/id';
import { checkouts, repositories, tasks, workspaces } from '../db/schema';
import { addWorktree, isCheckout, removeWorktree } from '../git/worktree';
import { Lanes } from '../lanes';
import type { EventLog, Tx } from '../live/event-log';
import { registerRepository, type Source } from './repositories';

export type Checkout = Awaited<ReturnType<typeof listCheckouts>>[number];

export function listCheckouts(db: Db, workspaceId: string) {
  return db
    .select({
      repositoryId: repositories.id,
      name: repositories.name,
      repository: repositories.path,
      path: checkouts.path,
      branch: workspaces.branch,
      baseBranch: checkouts.baseBranch,
      baseCommit: checkouts.baseCommit,
    })
    .from(checkouts)
    .innerJoin(repositories, eq(repositories.id, checkouts.repositoryId))
    .innerJoin(workspaces, eq(workspaces.id, checkouts.workspaceId))
    .where(eq(checkouts.workspaceId, workspaceId))
    .orderBy(asc(checkouts.position));
}

export async function requireCheckout({ name, path }: Checkout) {
  if (await isCheckout(path)) return;
  throw new AppError(
    'precondition',
    `The workspace is missing: the checkout of ${name} is no longer at ${path}. Put the folder back, then try again.`,
  );
}

/** Makes and removes the folders that agents work in: one git worktree per repository. */
export class Workspaces {
  private readonly lanes = new Lanes();

  constructor(
    private readonly log: EventLog,
    private readonly root: string,
  ) {}

  /** Stores what a new task's workspace will be. Nothing is made until an agent needs it. */
  async plan(tx: Tx, projectId: string, branch: string, sources: Source[]) {
    const workspaceId = newId('workspace');
    await tx.db.insert(workspaces).values({ id: workspaceId, projectId, branch });
    const taken = new Set<string>();
    for (const [position, { root, baseBranch }] of sources.entries()) {
      const { id: repositoryId, name } = await registerRepository(tx, projectId, root);
      let folder = name;
      while (taken.has(folder.toLowerCase())) folder += `-${position + 1}`;
      taken.add(folder.toLowerCase());
      const path = join(this.folderOf(workspaceId), folder);
      await tx.db.insert(checkouts).values({ projectId, workspaceId, repositoryId, position, baseBranch, path });
    }
    return workspaceId;
  }

  /** Makes what was never made, and returns the folder that an agent starts in. A lost checkout is never remade. */
  prepare(workspaceId: string) {
    return this.lanes.run(workspaceId, async () => {
      const all = await listCheckouts(this.log.db, workspaceId);
      if (all.length === 0) throw new AppError('not_found', 'The workspace was deleted.');
      try {
        for (const checkout of all)
          await (checkout.baseCommit ? requireCheckout(checkout) : this.make(workspaceId, checkout));
      } catch (error) {
        await this.setStatus(workspaceId, 'error');
        throw error;
      }
      await this.setStatus(workspaceId, 'ready');
      return this.workingFolder(workspaceId, all);
    });
  }

  /** The checkout itself if there is one; otherwise the folder that holds them all. */
  workingFolder(workspaceId: string, all: Checkout[]) {
    return all.length === 1 && all[0] ? all[0].path : this.folderOf(workspaceId);
  }

  /** Removes the folders of deleted tasks, and keeps their branches. */
  async sweep() {
    const { db } = this.log;
    const owners = db.select().from(tasks).where(eq(tasks.workspaceId, workspaces.id));
    for (const { id } of await db.select().from(workspaces).where(notExists(owners))) {
      await this.lanes.run(id, async () => {
        for (const checkout of await listCheckouts(db, id)) await removeWorktree(checkout);
        await rm(this.folderOf(id), { recursive: true, force: true, maxRetries: 5 });
        await db.delete(workspaces).where(eq(workspaces.id, id));
      });
    }
  }

  async recover() {
    const unfinished = await this.log.db.select().from(workspaces).where(eq(workspaces.status, 'pending'));
    for (const { id } of unfinished) await this.setStatus(id, 'none');
    await this.sweep();
  }

  drain() {
    return this.lanes.drain();
  }

  private folderOf(workspaceId: string) {
    return join(this.root, workspaceId);
  }

  private async make(workspaceId: string, checkout: Checkout) {
    await this.setStatus(workspaceId, 'pending');
    await mkdir(this.folderOf(workspaceId), { recursive: true });
    // git reads every worktree's files while it adds one, and fails on another's half-written ones.
    const baseCommit = await this.lanes.run(checkout.repository, () =>
      addWorktree(checkout, checkout.branch, checkout.baseBranch),
    );
    await this.log.db
      .update(checkouts)
      .set({ baseCommit })
      .where(and(eq(checkouts.workspaceId, workspaceId), eq(checkouts.repositoryId, checkout.repositoryId)));
  }

  private setStatus(workspaceId: string, status: WorkspaceStatus) {
    return this.log.commit(async (tx) => {
      const changed = await tx.db
        .update(workspaces)
        .set({ status })
        .where(and(eq(workspaces.id, workspaceId), ne(workspaces.status, status)))
        .returning({ id: workspaces.id });
      if (changed.length > 0) tx.raise('workspace_changed', { workspaceId });
    });
  }
}
