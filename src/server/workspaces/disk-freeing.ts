import { and, asc, eq, exists, inArray, ne, or, sql } from 'drizzle-orm';
import type { Logger } from 'pino';
import type { Clock } from '@/common/clock';
import { RepeatingWork } from '@/common/repeating-work';
import { type Actor, requireRole } from '@/domain/access';
import { AppError } from '@/domain/error';
import { phrase } from '@/domain/phrase';
import type { Host } from '@/host/host';
import { only } from '../db/database';
import { sessions } from '../db/schema/sessions';
import { tasks } from '../db/schema/tasks';
import { projects } from '../db/schema/team';
import { checkouts, repositories, workspaces } from '../db/schema/workspaces';
import type { EventLog, Tx } from '../live/event-log';
import { type FoundFolders, findRebuilt, measureRebuilt } from './disk-use';
import { withNotesOf } from './notes';
import type { WorkspaceActivity } from './workspace-activity';
import {
  admit,
  listCheckouts,
  lockWorkspace,
  updateCheckout,
  updateWorkspace,
  type WorkspaceRow,
} from './workspace-row';
import type { Workspaces } from './workspaces';

export const SWEEP_MS = 10 * 60_000;
/** Each may start a sandbox for a minute. */
const WORKSPACES_PER_SWEEP = 20;

interface FreeingDeps {
  log: EventLog;
  clock: Clock;
  logger: Logger;
  host: Host;
  workspaces: Workspaces;
  activity: WorkspaceActivity;
}

const inUse = () =>
  new AppError(
    'conflict',
    phrase`An agent, a check, a set-up, a preview or a terminal is using this workspace, so nothing was deleted. End it, or try again later.`,
  );

/** Deletes the folders that a set-up or a build makes again: when a person asks, and from workspaces that stand unused. */
export class DiskFreeing {
  readonly sweeps: RepeatingWork;

  constructor(private readonly deps: FreeingDeps) {
    this.sweeps = new RepeatingWork(deps.clock, SWEEP_MS, () =>
      this.sweep().catch((error) => deps.logger.warn({ err: error }, 'Could not look for unused workspaces')),
    );
  }

  async settings(actor: Actor) {
    requireRole(actor, 'viewer');
    const { db } = this.deps.log;
    const { id, freeAfterDays } = projects;
    return only(await db.select({ freeAfterDays }).from(projects).where(eq(id, actor.projectId)));
  }

  async saveSettings(actor: Actor, settings: { freeAfterDays: number | null }) {
    requireRole(actor, 'owner');
    await this.deps.log.db.update(projects).set(settings).where(eq(projects.id, actor.projectId));
    return settings;
  }

  /** Returns what was deleted. */
  async free(actor: Actor, taskId: string) {
    requireRole(actor, 'member');
    const { log, host, workspaces: open } = this.deps;
    const request = { projectId: actor.projectId, taskId, by: null };
    const { id, status } = (await admit(log.db, request)).workspace;
    // Refused now, since the workspace's queue is held for as long as its set-up takes.
    if (status === 'pending') throw inUse();
    return open.queue.run(id, async () => {
      const admitted = await admit(log.db, request);
      if (admitted.workspace.status === 'error')
        throw new AppError('precondition', phrase`This workspace could not be opened. Retry or recreate it first.`);
      const found = await findRebuilt(host, admitted.checkouts, 'all');
      const freed = await measureRebuilt(host, found);
      if (found.length > 0 && !(await this.remove(admitted.workspace, found))) throw inUse();
      return freed;
    });
  }

  private async sweep() {
    const { logger, workspaces: open } = this.deps;
    for (const { id } of await this.findUnused()) {
      if (this.sweeps.isClosed) return;
      await open.queue
        .run(id, () => this.freeIfUnused(id))
        .catch((error) => logger.warn({ err: error, workspaceId: id }, 'Could not free an unused workspace'));
    }
  }

  private async freeIfUnused(id: string) {
    const { log, host } = this.deps;
    const [workspace] = await this.findUnused(id);
    if (!workspace) return;
    try {
      const withSetup = (await listCheckouts(log.db, id)).filter(({ setupCommand }) => setupCommand !== '');
      const found = await findRebuilt(host, withSetup, 'installed');
      if (found.length > 0) await this.remove(workspace, found);
    } finally {
      // Even after a failure, so that broken workspaces do not take every sweep's places.
      const isUnchanged = and(eq(workspaces.id, id), eq(workspaces.status, 'idle'));
      await log.db.update(workspaces).set({ unusedSince: null }).where(isUnchanged);
    }
  }

  private findUnused(onlyId?: string) {
    const { db } = this.deps.log;
    const now = this.deps.clock.now().toISOString();
    const withSetup = db
      .select({ id: checkouts.repositoryId })
      .from(checkouts)
      .innerJoin(repositories, eq(repositories.id, checkouts.repositoryId))
      .where(and(eq(checkouts.workspaceId, workspaces.id), ne(repositories.setupCommand, '')));
    return db
      .select({ id: workspaces.id, generation: workspaces.generation })
      .from(workspaces)
      .innerJoin(projects, eq(projects.id, workspaces.projectId))
      .where(
        and(
          eq(workspaces.status, 'idle'),
          sql`${workspaces.unusedSince} + make_interval(days => ${projects.freeAfterDays}) <= ${now}::timestamptz`,
          exists(withSetup),
          onlyId ? eq(workspaces.id, onlyId) : undefined,
        ),
      )
      .orderBy(asc(workspaces.unusedSince))
      .limit(WORKSPACES_PER_SWEEP);
  }

  /**
   * Call it in the workspace's queue. Returns false if the workspace is in use. The set-up is marked as due first, so a
   * crash is safe. The workspace is closed, so whoever comes meanwhile waits in that queue.
   */
  private async remove({ id, generation }: Pick<WorkspaceRow, 'id' | 'generation'>, found: FoundFolders[]) {
    const { log, logger, host, activity, workspaces: open } = this.deps;
    const isClosed = await log.commit(async (tx) => {
      if (await isWantedByTask(tx, id)) return false;
      const workspace = await lockWorkspace(tx, id);
      if (workspace?.generation !== generation || workspace.status === 'pending' || workspace.cleaningUp) return false;
      if (activity.hasProcesses(id) || open.hasTerminal(id)) return false;
      for (const { checkout, folders } of found) {
        // One that never ran to its end must still run in full.
        const setup = checkout.setup === 'due' || checkout.setup === 'stopped' ? checkout.setup : 'freed';
        await updateCheckout(tx.db, checkout, { setup, notes: withNotesOf('freed', checkout, folders) });
      }
      await updateWorkspace(tx, workspace, { status: 'idle', generation: generation + 1, attempt: null });
      return true;
    });
    if (!isClosed) return false;
    await open.evict(id, generation + 1);
    for (const { checkout, folders } of found) await host.capacity.removeFolders(checkout, folders);
    logger.info({ workspaceId: id }, 'A workspace’s rebuilt folders were deleted');
    return true;
  }
}

/** It locks the workspace's tasks, so that none starts an agent or a check before this change commits. */
async function isWantedByTask({ db }: Tx, workspaceId: string) {
  const users = await db
    .select({ id: tasks.id, proofDue: tasks.proofDue, runsAttempt: tasks.runsAttempt })
    .from(tasks)
    .where(eq(tasks.workspaceId, workspaceId))
    .for('no key update');
  if (users.some(({ proofDue, runsAttempt }) => proofDue !== null || runsAttempt)) return true;
  const taskIds = users.map(({ id }) => id);
  const hasAgent = or(eq(sessions.hasRuntime, true), eq(sessions.state, 'starting'));
  return (await db.$count(sessions, and(inArray(sessions.taskId, taskIds), hasAgent))) > 0;
}
