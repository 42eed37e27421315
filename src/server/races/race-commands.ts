import { and, eq } from 'drizzle-orm';
import { type Actor, requireRole } from '@/domain/access';
import { AppError, taskHasEnded } from '@/domain/error';
import { limits } from '@/domain/limits';
import { phrase } from '@/domain/phrase';
import type { EntrantFileInput, EntrantReference, PickInput } from '@/domain/race-input';
import { awaitsWinner } from '@/domain/race-summary';
import type { Host } from '@/host/host';
import { type Db, readTogether } from '../db/database';
import { pullRequests } from '../db/schema/pull-requests';
import type { EventLog } from '../live/event-log';
import { listSessions } from '../sessions/chat';
import { commitOnTask } from '../tasks/change-task';
import { agentWorksOn } from '../tasks/gate';
import { findTaskRow, refuseArchived } from '../tasks/task-row';
import type { Cleanup } from '../workspaces/cleanup';
import { checkoutOf, lockWorkspace } from '../workspaces/workspace-row';
import type { Workspaces } from '../workspaces/workspaces';
import { readEntrantTrees } from './entrant-work';
import { keepEntrant } from './keep-entrant';
import { observeEntrants } from './observe-entrants';
import {
  entrantOf,
  type LockedEntrant,
  type LockedRace,
  listEntrants,
  lockRace,
  noSuchEntrant,
  notARace,
} from './race-rows';
import { readRace } from './race-view';

interface RaceDeps {
  db: Db;
  log: EventLog;
  host: Host;
  workspaces: Workspaces;
  cleanup: Cleanup;
}

function refuseOutdatedPick(race: LockedRace, { replaces }: PickInput) {
  const winnerId = race.task.race?.winner;
  if (!winnerId || replaces === undefined || replaces === winnerId) return;
  const { label } = entrantOf(race, winnerId).row;
  throw new AppError('conflict', phrase`${label} has just been kept. Look at it before you take another instead.`);
}

async function refuseUnready({ tx, task }: LockedRace, entrant: LockedEntrant) {
  const { db } = tx;
  const { label } = entrant.row;
  refuseArchived(task);
  if (task.state === 'cancelled' || task.state === 'failed') throw taskHasEnded(task.state);
  if ((await listSessions(db, entrant.task.id)).every(({ turns }) => turns === 0))
    throw new AppError('precondition', phrase`${label} has done no work that could be kept.`);
  if (await agentWorksOn(db, entrant.task.id))
    throw new AppError('conflict', phrase`${label} is still working. Wait for its turn to end, or stop it.`);
  if ((await lockWorkspace(tx, entrant.task.workspaceId))?.cleaningUp)
    throw new AppError('conflict', phrase`The workspace is still being archived. Try again in a moment.`);
  if (task.proofDue?.stage === 'tree' || (await agentWorksOn(db, task.id)))
    throw new AppError(
      'conflict',
      phrase`This task’s agent or its checks are at work. Let them end before you take another entrant.`,
    );
  if ((await db.$count(pullRequests, and(eq(pullRequests.taskId, task.id), eq(pullRequests.state, 'open')))) > 0)
    throw new AppError(
      'precondition',
      phrase`This task has an open pull request. Close it before you take another entrant.`,
    );
}

/** What a person can see of a race, and do to it. No agent passes `requireRole`, so none sees its rivals here. */
export class RaceCommands {
  constructor(private readonly deps: RaceDeps) {}

  show(actor: Actor, taskId: string) {
    requireRole(actor, 'viewer');
    return readTogether(this.deps.db, async (db) => {
      const task = await findTaskRow(db, actor.projectId, taskId);
      const race = await readRace(db, task);
      if (!race) throw notARace(task);
      return race;
    });
  }

  /** One group for each repository. */
  async changes(actor: Actor, input: EntrantReference) {
    const listGroup = async ({ checkout, store, base, tree }: Awaited<ReturnType<typeof readEntrantTrees>>[number]) => {
      const files = await this.deps.host.trees.changedFiles(store, { from: base, to: tree });
      const { repositoryId, name } = checkout;
      return { repositoryId, name, tree, total: files.length, files: files.slice(0, limits.changedFilesPage) };
    };
    return Promise.all((await this.readTrees(actor, input)).map(listGroup));
  }

  async diff(actor: Actor, { repositoryId, path, previousPath = null, ...input }: EntrantFileInput) {
    const parts = (await this.readTrees(actor, input)).map((part) => ({ ...part.checkout, part }));
    const { store, base, tree } = checkoutOf(parts, repositoryId).part;
    const options = { mostLines: limits.diffLines };
    return this.deps.host.trees.diff(store, { from: base, to: tree }, { path, previousPath }, options);
  }

  /** Keeps an entrant, also in place of one that was kept before. */
  async pick(actor: Actor, input: PickInput) {
    requireRole(actor, 'member');
    const { log, workspaces, cleanup } = this.deps;
    const { projectId, name: by } = actor;
    await cleanup.settle((await this.findEntrant(projectId, input)).workspaceId);
    const { wasArchived } = await commitOnTask(log, actor, 'race.pick', input, async (tx, task, person) => {
      const race = await lockRace(tx, task);
      const entrant = entrantOf(race, input.entrantId);
      if (task.race?.winner === input.entrantId) return { wasArchived: false };
      refuseOutdatedPick(race, input);
      await refuseUnready(race, entrant);
      if (awaitsWinner(task)) await observeEntrants(race);
      const { archived } = entrant.task;
      await keepEntrant(race, entrant, person);
      return { wasArchived: archived };
    });
    // It is kept either way. A workspace that cannot follow shows why, with Retry.
    if (wasArchived) {
      await workspaces.open({ projectId, taskId: input.taskId, by }, 'restore').catch((error) => {
        if (!(error instanceof AppError)) throw error;
      });
    }
    return this.show(actor, input.taskId);
  }

  private findEntrant(projectId: string, { taskId, entrantId }: EntrantReference) {
    return readTogether(this.deps.db, async (db) => {
      const task = await findTaskRow(db, projectId, taskId);
      if (!task.race) throw notARace(task);
      const row = (await listEntrants(db, taskId)).find((entrant) => entrant.taskId === entrantId);
      if (!row) throw noSuchEntrant(entrantId);
      const holder = task.race.winner === entrantId ? task : await findTaskRow(db, projectId, entrantId);
      return { row, workspaceId: holder.workspaceId };
    });
  }

  private async readTrees(actor: Actor, input: EntrantReference) {
    requireRole(actor, 'member');
    const { row, workspaceId } = await this.findEntrant(actor.projectId, input);
    return readEntrantTrees(this.deps.db, row, workspaceId);
  }
}
