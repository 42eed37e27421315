import { and, eq, isNull } from 'drizzle-orm';
import type { Person } from '@/domain/access';
import { hasEnded } from '@/domain/race';
import { examinations, raceRuns } from '../db/schema/races';
import { listSessions } from '../sessions/chat';
import { handOver } from '../sessions/handoff';
import { requestProof } from '../tasks/gate';
import { announceEnd, updateTask } from '../tasks/task-row';
import { blockTask, byRule, fireTrigger, transition, unblockTask } from '../tasks/transition';
import { findStep, lockWorkflow } from '../workflows/workflows';
import { admitCleanup } from '../workspaces/cleanup';
import { archiveEntrants } from './entrant-moves';
import { moveWork } from './move-work';
import { entrantOf, type LockedEntrant, type LockedRace, updateEntrant, updateRace, updateSummary } from './race-rows';

/** The comparison stays as it is at this moment. */
async function closeRace(race: LockedRace, winner: LockedEntrant) {
  const { tx, task } = race;
  for (const entrant of race.entrants.filter(({ row }) => !hasEnded(row.facts))) {
    const { facts } = entrant.row;
    const loss = facts.phase === 'waiting' ? 'not_needed' : 'beaten';
    const ending = entrant === winner ? ({ phase: 'finished' } as const) : ({ phase: 'out', loss } as const);
    await updateEntrant(race, entrant, { facts: { ...facts, ...ending, endedAt: tx.now.toISOString() }, work: null });
  }
  await tx.db.delete(examinations).where(and(eq(examinations.raceId, task.id), isNull(examinations.counts)));
  await tx.db.delete(raceRuns).where(eq(raceRuns.raceId, task.id));
}

/** The task goes back to the race's step, so that the steps after it see the new work too. */
async function giveBack(race: LockedRace, earlier: LockedEntrant, stepId: string) {
  const { tx, task } = race;
  await moveWork(tx, task, earlier.task);
  await updateTask(tx, task, { proofDue: null, runningCheckId: null });
  announceEnd(tx, { taskId: earlier.task.id, how: 'archived' });
  await admitCleanup(tx, earlier.task.workspaceId, { unattended: true });
  tx.raise('cleanup_due', { workspaceId: earlier.task.workspaceId });
  const workflow = await lockWorkflow(tx, task);
  await transition(tx, workflow, task, { type: 'move', step: findStep(workflow, stepId) }, { ...byRule, idle: true });
}

/** Archiving ended the chat of an entrant that had lost. It leads the task again. */
async function takeOverChat({ tx, task }: LockedRace) {
  const session = (await listSessions(tx.db, task.id)).find(({ id }) => id === task.primarySessionId);
  if (session) await handOver({ tx, task, session });
}

/**
 * Makes an entrant's work the task's, archives every entrant, and lets the workflow go on as after that agent's turn.
 * Its agent is not at work. `person` is null if the race picks by itself.
 */
export async function keepEntrant(race: LockedRace, winner: LockedEntrant, person: Person | null) {
  const { tx, task } = race;
  const { stepId, blocker, proofDue, opening } = winner.task;
  const earlierId = task.race?.winner;
  if (earlierId) await giveBack(race, entrantOf(race, earlierId), stepId);
  else await closeRace(race, winner);

  await moveWork(tx, winner.task, task);
  await updateTask(tx, task, { agentId: winner.row.agentId, opening, automaticMoves: 0 });
  await updateRace(race, { decidedAt: tx.now, keptBy: person?.name ?? null });
  await updateSummary(race, {
    status: 'decided',
    winner: winner.task.id,
    ended: race.entrants.length,
    verified: race.entrants.filter(({ row }) => row.facts.isVerified).length,
    isBusy: false,
    isAsking: false,
  });
  await archiveEntrants(race);
  if (person) tx.raise('person_acted', { person, taskId: task.id, action: 'kept', subject: winner.row.label });

  await takeOverChat(race);
  if (proofDue) await requestProof(tx, task);
  await unblockTask(tx, task);
  if (blocker !== null) await blockTask(tx, task, blocker);
  else if (winner.row.facts.phase === 'finished' && task.stepId === stepId)
    await fireTrigger(tx, task, 'on_turn_complete');
}
