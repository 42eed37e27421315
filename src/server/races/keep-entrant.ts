import { eq } from 'drizzle-orm';
import type { Person } from '@/domain/access';
import { hasEnded } from '@/domain/race';
import { isWaiting } from '@/domain/task';
import { examinations, raceRuns } from '../db/schema/races';
import { listSessions, updateSession } from '../sessions/chat';
import { handOver } from '../sessions/handoff';
import { completeTurn } from '../sessions/step-triggers';
import { requestProof } from '../tasks/gate';
import { announceEnd, currentEntry, type TaskRow, updateTask } from '../tasks/task-row';
import { blockTask, byRule, transition, unblockTask } from '../tasks/transition';
import { findStep, lockWorkflow } from '../workflows/workflows';
import { admitCleanup } from '../workspaces/cleanup';
import { isDueIn } from './due-examinations';
import { archiveEntrants, markFinished, markOut } from './entrant-moves';
import { moveWork } from './move-work';
import { entrantOf, type LockedEntrant, type LockedRace, updateRace, updateSummary } from './race-rows';

/** Over MCP it is the person's agent that picks, and a receipt must not pass that off as their own choice. */
const nameOf = ({ name, throughAgent }: Person) => (throughAgent ? `${name} (agent)` : name);

/** The comparison stays as it is at this moment. */
async function closeRace(race: LockedRace, winner: LockedEntrant) {
  const { tx, task } = race;
  for (const entrant of race.entrants.filter(({ row }) => !hasEnded(row.facts))) {
    if (entrant === winner) await markFinished(race, entrant);
    else await markOut(race, entrant, entrant.row.facts.phase === 'waiting' ? 'not_needed' : 'beaten');
  }
  await tx.db.delete(examinations).where(isDueIn(task.id));
  await tx.db.delete(raceRuns).where(eq(raceRuns.raceId, task.id));
}

/** The task goes back to the race's step, so that the steps after it see the new work too. */
async function returnWorkToEntrant(race: LockedRace, earlier: LockedEntrant, stepId: string) {
  const { tx, task } = race;
  await moveWork(tx, task, earlier.task);
  await updateTask(tx, task, { proofDue: null, runningCheckId: null });
  announceEnd(tx, { taskId: earlier.task.id, how: 'archived' });
  await admitCleanup(tx, earlier.task.workspaceId, { unattended: true });
  tx.raise('cleanup_due', { workspaceId: earlier.task.workspaceId });
  const workflow = await lockWorkflow(tx, task);
  await transition(tx, workflow, task, { type: 'move', step: findStep(workflow, stepId) }, { ...byRule, idle: true });
}

/** The workflow goes on as if the entrant's last turn had just ended in the task. */
async function continueWorkflow({ tx, task }: LockedRace, { stepId, blocker }: TaskRow) {
  const session = (await listSessions(tx.db, task.id)).find(({ id }) => id === task.primarySessionId);
  const chat = session && { tx, task, session };
  // Archiving ended the chat of an entrant that had lost.
  if (chat) await handOver(chat);
  await unblockTask(tx, task);
  if (blocker !== null) return blockTask(tx, task, blocker);
  if (task.stepId !== stepId) {
    // It was moved on during the race, and that step's actions have waited for a winner.
    const workflow = await lockWorkflow(tx, task);
    if (!isWaiting(task))
      await transition(tx, workflow, task, { type: 'admit', step: findStep(workflow, task.stepId) }, byRule);
  } else if (chat && (session.turnEnding === 'finished' || session.turnEnding === 'asked')) {
    await updateSession(chat, { turnEntry: currentEntry(task) });
    await completeTurn(chat, { wasStopped: false });
  }
}

/**
 * Makes an entrant's work the task's, and archives every entrant. Its agent is not at work.
 * `person` is null if the race picks by itself.
 */
export async function keepEntrant(race: LockedRace, winner: LockedEntrant, person: Person | null) {
  const { tx, task } = race;
  const { stepId, proofDue, opening } = winner.task;
  const earlierId = task.race?.winner;
  if (earlierId) await returnWorkToEntrant(race, entrantOf(race, earlierId), stepId);
  else await closeRace(race, winner);

  await moveWork(tx, winner.task, task);
  await updateTask(tx, task, { agentId: winner.row.agentId, opening, automaticMoves: 0 });
  await updateRace(race, { decidedAt: tx.now, keptBy: person && nameOf(person) });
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

  // Its files were not checked as they are now. Only a rerun also brings an archived workspace back for that.
  if (!winner.row.work) await requestProof(tx, task, { rerun: task.proof.checks > 0 });
  else if (proofDue) await requestProof(tx, task);
  await continueWorkflow(race, winner.task);
}
