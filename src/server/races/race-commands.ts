import { type Actor, requireRole } from '@/domain/access';
import { limits } from '@/domain/limits';
import type { EntrantFileInput, EntrantReference, PickInput } from '@/domain/race-input';
import { awaitsWinner } from '@/domain/race-summary';
import type { Host } from '@/host/host';
import { type Db, readTogether } from '../db/database';
import type { EventLog } from '../live/event-log';
import { restoreUnarchived } from '../tasks/archive';
import { commitOnTask } from '../tasks/change-task';
import { findTaskRow } from '../tasks/task-row';
import type { Cleanup } from '../workspaces/cleanup';
import { checkoutOf } from '../workspaces/workspace-row';
import type { Workspaces } from '../workspaces/workspaces';
import { readEntrantTrees } from './entrant-work';
import { keepEntrant } from './keep-entrant';
import { observeEntrants } from './observe-entrants';
import { refuseOutdatedPick, refuseUnready, refuseWhileWorkIsInUse } from './pick-refusals';
import { entrantOf, listEntrants, lockRace, noSuchEntrant, notARace } from './race-rows';
import { readRace } from './race-view';

interface RaceDeps {
  db: Db;
  log: EventLog;
  host: Host;
  workspaces: Workspaces;
  cleanup: Cleanup;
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
    const { workspaces, cleanup } = this.deps;
    const { task, workspaceId } = await this.findEntrant(actor.projectId, input);
    await cleanup.settle(workspaceId);
    // In the workspace's queue, so that a merge or a push that has begun is over first.
    const { wasArchived } = await workspaces.queue.run(task.workspaceId, () => this.commitPick(actor, input));
    if (wasArchived) await restoreUnarchived(workspaces, actor, input.taskId);
    return this.show(actor, input.taskId);
  }

  private commitPick(actor: Actor, input: PickInput) {
    return commitOnTask(this.deps.log, actor, 'race.pick', input, async (tx, task, person) => {
      const race = await lockRace(tx, task);
      const entrant = entrantOf(race, input.entrantId);
      if (task.race?.winner === input.entrantId) return { wasArchived: false };
      refuseOutdatedPick(race, input);
      await refuseUnready(race, entrant);
      if (awaitsWinner(task)) await observeEntrants(race);
      else await refuseWhileWorkIsInUse(race);
      const { archived } = entrant.task;
      await keepEntrant(race, entrant, person);
      return { wasArchived: archived };
    });
  }

  private findEntrant(projectId: string, { taskId, entrantId }: EntrantReference) {
    return readTogether(this.deps.db, async (db) => {
      const task = await findTaskRow(db, projectId, taskId);
      if (!task.race) throw notARace(task);
      const row = (await listEntrants(db, taskId)).find((entrant) => entrant.taskId === entrantId);
      if (!row) throw noSuchEntrant(entrantId);
      const holder = task.race.winner === entrantId ? task : await findTaskRow(db, projectId, entrantId);
      return { task, row, workspaceId: holder.workspaceId };
    });
  }

  private async readTrees(actor: Actor, input: EntrantReference) {
    requireRole(actor, 'member');
    const { row, workspaceId } = await this.findEntrant(actor.projectId, input);
    return readEntrantTrees(this.deps.db, row, workspaceId);
  }
}
