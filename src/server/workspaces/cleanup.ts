import { and, eq, ne, notExists, or, type SQL } from 'drizzle-orm';
import type { Logger } from 'pino';
import { messageOf } from '@/domain/error';
import { isOwnCheckout } from '@/domain/git-state';
import type { WorkspaceNote } from '@/domain/workspace';
import type { Host } from '@/host/host';
import type { Db } from '../db/database';
import { outageOf, retryDuringOutage } from '../db/failure';
import { tasks } from '../db/schema/tasks';
import { placementId, workspaces } from '../db/schema/workspaces';
import type { EventLog, Tx } from '../live/event-log';
import { lastingNotes, notesOf } from './notes';
import type { WorkspaceActivity } from './workspace-activity';
import {
  type Checkout,
  findWorkspace,
  isMade,
  listCheckouts,
  lockWorkspace,
  type MadeCheckout,
  updateCheckout,
  updateWorkspace,
  type WorkspaceRequest,
  type WorkspaceRow,
  workspaceRefOf,
} from './workspace-row';
import type { Workspaces } from './workspaces';

/**
 * Call in the change that archives or deletes a task. Once no task needs the workspace, its owner or a borrower, this
 * raises the barrier: the generation moves on, and nothing is admitted until `Cleanup.settle` has run.
 */
export async function admitCleanup(tx: Tx, workspaceId: string, { unattended = false } = {}) {
  const workspace = await lockWorkspace(tx, workspaceId);
  const needs = await tx.db.$count(tasks, and(eq(tasks.workspaceId, workspaceId), eq(tasks.archived, false)));
  if (!workspace || needs > 0 || workspace.cleaningUp) return;
  const status = workspace.status === 'none' || workspace.status === 'archived' ? workspace.status : 'idle';
  await updateWorkspace(tx, workspace, {
    cleaningUp: true,
    archivedUnattended: unattended,
    generation: workspace.generation + 1,
    status,
    attempt: null,
  });
}

/** The ignored files that archiving the task would delete. It opens nothing, and a broken checkout loses nothing. */
export async function previewArchive(db: Db, host: Host, request: WorkspaceRequest): Promise<WorkspaceNote[]> {
  const { workspace } = await findWorkspace(db, request);
  const otherUsers = and(eq(tasks.workspaceId, workspace.id), eq(tasks.archived, false), ne(tasks.id, request.taskId));
  if ((await db.$count(tasks, otherUsers)) > 0) return [];
  const notes: WorkspaceNote[] = [];
  for (const checkout of (await listCheckouts(db, workspace.id)).filter(isMade)) {
    if (await host.checkouts.inspect(checkout)) continue;
    // If git cannot read the checkout, the archive keeps its folder.
    const leftOut = await host.checkouts.listUnsavable(checkout).catch(() => []);
    notes.push(...notesOf('ignored_deleted', checkout, leftOut));
  }
  return notes;
}

/** Frees the folders of archived and deleted tasks. Branches always stay. */
export class Cleanup {
  constructor(
    private readonly deps: {
      log: EventLog;
      host: Host;
      logger: Logger;
      workspaces: Workspaces;
      activity: WorkspaceActivity;
      root: string;
    },
  ) {
    deps.log.after('cleanup_due', ({ workspaceId }) => this.settleLater(workspaceId));
  }

  /** Carries out the cleanup that was admitted, if there is one. */
  settle(id: string) {
    return retryDuringOutage(this.deps.workspaces.closing, () => this.carryOut(id));
  }

  /** It can be repeated after a crash at any point. */
  private async carryOut(id: string) {
    const { log, logger, workspaces: open, activity } = this.deps;
    const admitted = async () =>
      (
        await log.db
          .select()
          .from(workspaces)
          .where(and(eq(workspaces.id, id), this.isDue()))
      )[0];
    const first = await admitted();
    if (!first) return;
    await open.evict(id, first.generation);
    await activity.processesEnded(id);
    await open.queue.run(id, async () => {
      const workspace = await admitted();
      if (!workspace) return;
      const isDeleted = (await log.db.$count(tasks, eq(tasks.workspaceId, id))) === 0;
      if (!isDeleted) return this.archive(workspace);
      await this.remove(workspace).catch((error) =>
        logger.warn({ err: error, workspaceId: id }, 'A deleted task’s folder stays until the next start'),
      );
    });
  }

  async recover() {
    for (const { id, placement } of await this.listDue()) {
      // The server's start must not wait for a runner or a container.
      if (placement) this.settleLater(id);
      else await this.carryOut(id);
    }
  }

  /** For a runner that is back, or will never be: the folders of the tasks that were deleted meanwhile. */
  async settleOn(runnerId: string) {
    for (const { id } of await this.listDue(eq(placementId, runnerId))) this.settleLater(id);
  }

  private settleLater(workspaceId: string) {
    this.settle(workspaceId).catch((error) =>
      this.deps.logger.warn({ err: error, workspaceId }, 'A folder stays until the next start'),
    );
  }

  private listDue(condition?: SQL) {
    const { id, placement } = workspaces;
    return this.deps.log.db.select({ id, placement }).from(workspaces).where(and(this.isDue(), condition));
  }

  private isDue() {
    const users = this.deps.log.db.select().from(tasks).where(eq(tasks.workspaceId, workspaces.id));
    return or(eq(workspaces.cleaningUp, true), notExists(users));
  }

  private async remove(workspace: WorkspaceRow) {
    const { log, host, root } = this.deps;
    const checkouts = await listCheckouts(log.db, workspace.id);
    await host.checkouts.remove(workspaceRefOf(root, workspace, checkouts), checkouts);
    await log.db.delete(workspaces).where(eq(workspaces.id, workspace.id));
  }

  /** No folder goes until every one is saved. */
  private async archive(workspace: WorkspaceRow) {
    const { log, host, logger, root } = this.deps;
    const checkouts = await listCheckouts(log.db, workspace.id);
    let keptBecause: string | null = null;
    try {
      const saved = new Map<Checkout, Partial<Checkout>>();
      const toStow = checkouts.filter(isMade).filter((checkout) => !isOwnCheckout(checkout));
      for (const checkout of toStow) saved.set(checkout, await save(host, checkout, workspace));
      await log.commit(async (tx) => {
        for (const [checkout, fields] of saved) await updateCheckout(tx.db, checkout, { ...fields, stowed: true });
      });
      const stowed = checkouts.filter((checkout) => checkout.stowed);
      await host.checkouts.stow(workspaceRefOf(root, workspace, checkouts), stowed);
    } catch (error) {
      if (outageOf(error)) throw error;
      keptBecause = messageOf(error);
      // If the cause is that no sandbox can start, nothing was copied either.
      for (const checkout of checkouts.filter(isMade)) await host.checkouts.dropSavedCopies(checkout).catch(() => {});
    }
    logger.info({ workspaceId: workspace.id, outcome: keptBecause ? 'kept' : 'freed' }, 'A workspace was archived');
    const status = workspace.status === 'none' ? 'none' : 'archived';
    await log.commit((tx) => updateWorkspace(tx, workspace, { status, cleaningUp: false, keptBecause }));
  }
}

/** Saves a checkout, and returns what its row must record. Fails, with the reason, if the folder has to stay. */
async function save(host: Host, checkout: MadeCheckout, workspace: WorkspaceRow): Promise<Partial<Checkout>> {
  const saved = await host.checkouts.save(checkout, { isUnattended: workspace.archivedUnattended });
  if (!saved) return {};
  return {
    lastState: saved.state,
    notes: [...(await lastingNotes(host, checkout)), ...notesOf('ignored_deleted', checkout, saved.leftOut)],
  };
}
