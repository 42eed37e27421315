// What a race does to its entrants.
import type { Loss } from '@/domain/race';
import { stepPrompt } from '@/domain/step-prompt';
import { fire } from '@/domain/step-rules';
import { assessTask } from '../evidence/evidence';
import { listSessions } from '../sessions/chat';
import { deliver } from '../sessions/deliver';
import { deliverHeld, runStepActions } from '../sessions/step-actions';
import { stop } from '../sessions/turns';
import { archiveTask } from '../tasks/archive';
import { updateTask } from '../tasks/task-row';
import { findStep, lockWorkflow } from '../workflows/workflows';
import { changeSizeOf, turnsOf } from './observe-entrants';
import { type LockedEntrant, type LockedRace, updateEntrant } from './race-rows';

const GO_ON =
  'Your last turn was cut off when the server stopped. The files are as you left them. Go on with the task from there.';

const markQueued = (race: LockedRace, entrant: LockedEntrant) =>
  updateEntrant(race, entrant, { facts: { ...entrant.row.facts, phase: 'queued', loss: null, endedAt: null } });

/** It gets its step's prompt and mode, but not the step's agent, since agents are what entrants differ in. */
export async function startEntrant(race: LockedRace, entrant: LockedEntrant) {
  const { tx, task } = race;
  const { id, prompt: description, stepId } = entrant.task;
  const workflow = await lockWorkflow(tx, task);
  const step = findStep(workflow, stepId);
  const modes = fire(workflow, step, 'on_enter').sessionActions.filter(({ type }) => type === 'set_session_mode');
  const prompt = stepPrompt(workflow, step, { ...task, id, prompt: description }, 1);
  await runStepActions(
    { taskId: id, actions: [...modes, { type: 'auto_start_agent' }], profile: null, prompt, forMessage: false },
    tx,
  );
  await deliverHeld(tx, entrant.task);
  await markQueued(race, entrant);
}

export async function resumeEntrant(race: LockedRace, entrant: LockedEntrant) {
  await deliver(race.tx, entrant.task, {}, { text: GO_ON, author: 'Taskproof' });
  await updateEntrant(race, entrant, { resumes: entrant.row.resumes + 1 });
  await markQueued(race, entrant);
}

/** Uses up the entrant's fix attempts, so that no failed check starts another turn. */
export async function endFixAttempts({ tx }: LockedRace, { task }: LockedEntrant) {
  // Write only if needed: each write publishes the entrant, which advances the race again.
  if (task.fixesSent < task.fixAttempts) await updateTask(tx, task, { fixesSent: task.fixAttempts });
}

/** For an entrant that is being archived, whose task the race will not read again. */
export function markOut(race: LockedRace, entrant: LockedEntrant, loss: Loss) {
  const facts = { ...entrant.row.facts, phase: 'out', loss, endedAt: race.tx.now.toISOString() } as const;
  return updateEntrant(race, entrant, { facts, work: null });
}

/** For a winner that is kept early. The race will not see its checks end, so it must not show them as running. */
export async function markFinished(race: LockedRace, entrant: LockedEntrant) {
  const { db, now } = race.tx;
  const { facts } = entrant.row;
  const finished = {
    ...facts,
    phase: 'finished',
    verdict: facts.verdict === 'checking' ? 'unchecked' : facts.verdict,
    change: changeSizeOf((await assessTask(db, entrant.task)).evidence),
    endedAt: now.toISOString(),
  } as const;
  await updateEntrant(race, entrant, { facts: finished, work: null });
}

/** Its files are still checked, and a person's message brings it back into the race. */
export async function stopEntrant(race: LockedRace, entrant: LockedEntrant, loss: Loss) {
  const { tx } = race;
  const { task, row } = entrant;
  const chats = await listSessions(tx.db, task.id);
  const turns = turnsOf(chats);
  if (row.stopped?.turns === turns) return;
  await updateEntrant(race, entrant, { stopped: { loss, turns } });
  await endFixAttempts(race, entrant);
  for (const session of chats) await stop({ tx, task, session });
}

export async function archiveEntrants({ tx, entrants }: LockedRace) {
  for (const { task } of entrants.filter((entrant) => !entrant.task.archived)) {
    await archiveTask(tx, task, { unattended: true });
    tx.raise('cleanup_due', { workspaceId: task.workspaceId });
  }
}
