import { lstat, rmdir } from 'node:fs/promises';
import { join } from 'node:path';
import { and, eq, ne, notExists, or } from 'drizzle-orm';
import type { Logger } from 'pino';
import { messageOf } from '@/domain/error';
import type { WorkspaceNote } from '@/domain/workspace';
import { filteredPaths } from '@/host/git/filters';
import { gitIn, listPaths } from '@/host/git/git';
import { dropStates, keepState, pathsChanged, readState, withIndexCopy } from '@/host/git/snapshot';
import { findNestedWork, isMidOperation } from '@/host/git/unsaved-work';
import { removeFolder, removeWorktree, worktreeFault } from '@/host/git/worktree';
import type { Db } from '../db/database';
import { outageOf, retryDuringOutage } from '../db/failure';
import { tasks } from '../db/schema/tasks';
import { workspaces } from '../db/schema/workspaces';
import type { EventLog, Tx } from '../live/event-log';
import { isRebuilt, sortIgnored } from './ignored-files';
import { lastingNotes, notesOf } from './notes';
import { shadowOf } from './plain-folder';
import { dropCopies, saveCopies, savedCopiesOf } from './saved-copies';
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
export async function previewArchive(db: Db, entry: WorkspaceRequest): Promise<WorkspaceNote[]> {
  const { workspace } = await findWorkspace(db, entry);
  const otherUsers = and(eq(tasks.workspaceId, workspace.id), eq(tasks.archived, false), ne(tasks.id, entry.taskId));
  if ((await db.$count(tasks, otherUsers)) > 0) return [];
  const notes: WorkspaceNote[] = [];
  for (const checkout of (await listCheckouts(db, workspace.id)).filter(isMade)) {
    if (await worktreeFault(checkout)) continue;
    // If git cannot read the checkout, the archive keeps its folder.
    const ignored = await sortIgnored(checkout.path).catch(() => null);
    notes.push(...notesOf('ignored_deleted', checkout, ignored?.leftOut ?? []));
  }
  return notes;
}

/** Frees the folders of archived and deleted tasks. Branches always stay. */
export class Cleanup {
  constructor(
    private readonly deps: {
      log: EventLog;
      logger: Logger;
      workspaces: Workspaces;
      activity: WorkspaceActivity;
      root: string;
    },
  ) {
    deps.log.after('cleanup_due', ({ workspaceId }) => {
      this.settle(workspaceId).catch((error) =>
        deps.logger.warn({ err: error, workspaceId }, 'A folder stays until the next start'),
      );
    });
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
      await this.remove(id).catch((error) =>
        logger.warn({ err: error, workspaceId: id }, 'A deleted task’s folder stays until the next start'),
      );
    });
  }

  async recover() {
    for (const { id } of await this.deps.log.db.select({ id: workspaces.id }).from(workspaces).where(this.isDue())) {
      await this.carryOut(id);
    }
  }

  private isDue() {
    const users = this.deps.log.db.select().from(tasks).where(eq(tasks.workspaceId, workspaces.id));
    return or(eq(workspaces.cleaningUp, true), notExists(users));
  }

  private async remove(id: string) {
    const { log, root } = this.deps;
    for (const checkout of await listCheckouts(log.db, id)) {
      await removeWorktree(checkout);
      await dropStates(checkout.repository, id);
    }
    await removeFolder(join(root, id));
    await removeFolder(savedCopiesOf(join(root, id)));
    await removeFolder(shadowOf(root, id));
    await log.db.delete(workspaces).where(eq(workspaces.id, id));
  }

  /** No folder goes until every one is saved. */
  private async archive(workspace: WorkspaceRow) {
    const { log, logger, root } = this.deps;
    const checkouts = await listCheckouts(log.db, workspace.id);
    let keptBecause: string | null = null;
    try {
      const saved = new Map<Checkout, Partial<Checkout>>();
      for (const checkout of checkouts.filter(isMade)) saved.set(checkout, await save(checkout, workspace));
      await log.commit(async (tx) => {
        for (const [checkout, fields] of saved) await updateCheckout(tx.db, checkout, { ...fields, stowed: true });
      });
      for (const checkout of checkouts.filter(({ stowed }) => stowed)) await removeWorktree(checkout);
      // Only if empty: beside several checkouts, an agent may have left files of its own.
      await rmdir(join(root, workspace.id)).catch(() => {});
    } catch (error) {
      if (outageOf(error)) throw error;
      keptBecause = messageOf(error);
      for (const checkout of checkouts.filter(isMade)) await dropCopies(checkout);
    }
    logger.info({ workspaceId: workspace.id, outcome: keptBecause ? 'kept' : 'freed' }, 'A workspace was archived');
    const status = workspace.status === 'none' ? 'none' : 'archived';
    await log.commit((tx) => updateWorkspace(tx, workspace, { status, cleaningUp: false, keptBecause }));
  }
}

/** Saves a checkout, and returns what its row must record. Fails, with the reason, if the folder has to stay. */
async function save(checkout: MadeCheckout, { archivedUnattended }: WorkspaceRow): Promise<Partial<Checkout>> {
  const { name, path } = checkout;
  const found = await lstat(path).catch(() => null);
  if (!found || found.isSymbolicLink()) return {};
  if (await worktreeFault(checkout)) throw new Error(`The folder of ${name} is no longer the worktree that was made.`);
  if (isMidOperation(checkout)) throw new Error(`${name} is in the middle of a merge or rebase.`);

  const { state, isPartial } = await readState(checkout, { thorough: true });
  if (isPartial) throw new Error(`git could not save every file of ${name}.`);
  const nested = await findNestedWork(path, state.tree);
  if (nested) throw new Error(`${name} has work inside a submodule or a nested repository: ${nested}`);
  const { kept, leftOut } = await sortIgnored(path);
  const unasked = archivedUnattended ? leftOut.filter((entry) => !isRebuilt(entry)) : [];
  if (unasked.length > 0) {
    throw new Error(
      `${name} has ignored files that an archive cannot keep. To delete them, unarchive the task and archive it by hand:\n${listPaths(unasked)}`,
    );
  }

  // A filter's own store, as `git lfs prune` shows, does not keep what only a hidden ref points to.
  const filtered = await filteredPaths(path, await pathsChanged(path, checkout.baseCommit, state.tree, 'd'));
  const lastState = {
    ...state,
    index: await withIndexCopy(checkout, (env) => gitIn(path, { env })('write-tree')),
    copies: await saveCopies(checkout, [...kept, ...filtered]),
  };
  await keepState(checkout.repository, checkout.workspaceId, lastState);
  return { lastState, notes: [...lastingNotes(checkout), ...notesOf('ignored_deleted', checkout, leftOut)] };
}
