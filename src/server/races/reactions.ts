import { eq } from 'drizzle-orm';
import { hasEnded } from '@/domain/race';
import { awaitsWinner } from '@/domain/race-summary';
import { examinations, raceRuns } from '../db/schema/races';
import type { EventLog } from '../live/event-log';
import { setArchived } from '../tasks/archive';
import { deleteTask } from '../tasks/delete-task';
import { requestProof } from '../tasks/gate';
import { tryLockTask } from '../tasks/task-row';
import { advanceRace } from './advance-race';
import { createRace } from './create-race';
import { archiveEntrants } from './entrant-moves';
import { lockEntrantTasks, lockUndecided, updateSummary } from './race-rows';

/** What a race does when its task changes. It commits with the change, so a crash cannot come between the two. */
export function reactToRaces(log: EventLog, root: string) {
  log.during('race_requested', async (request, tx) => {
    const task = await tryLockTask(tx, request.taskId);
    if (task) await createRace(tx, task, request, root);
  });

  log.during('task_status_changed', async ({ before, after }, tx) => {
    const race = awaitsWinner(after) && (await lockUndecided(tx, after.id));
    if (!race) return;
    const isUnarchived = before?.archived && !race.task.archived;
    // Their workspaces come back when they are next opened.
    if (isUnarchived) for (const { task } of race.entrants) await setArchived(tx, task, false);
    await advanceRace(race);
    if (race.task.archived) await archiveEntrants(race);
  });

  log.during('race_checks_requested', async ({ raceId }, tx) => {
    const race = await lockUndecided(tx, raceId);
    if (!race) return;
    await tx.db.delete(examinations).where(eq(examinations.raceId, raceId));
    await tx.db.delete(raceRuns).where(eq(raceRuns.raceId, raceId));
    for (const { task, row } of race.entrants) {
      if (task.archived || !row.work || !hasEnded(row.facts)) continue;
      await requestProof(tx, task, { rerun: true });
      await updateSummary(race, { status: 'running', isBusy: true });
    }
  });

  log.during('task_deleted', async ({ id, race }, tx) => {
    for (const task of race ? await lockEntrantTasks(tx, id) : []) {
      await deleteTask(tx, task);
      tx.raise('cleanup_due', { workspaceId: task.workspaceId });
    }
  });
}
