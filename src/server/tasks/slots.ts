import { and, asc, eq, inArray, isNull, ne, not, notInArray, or, type SQL } from 'drizzle-orm';
import { activeStates } from '@/domain/task';
import type { Step, Workflow } from '@/domain/workflow';
import { tasks } from '../db/schema/tasks';
import type { Tx } from '../live/event-log';
import { readSettings } from '../team/projects';
import { freeSlots } from './occupancy';
import { hasMessageDue, hasSession, isAsking, isWorking } from './session-conditions';
import { tasksStartingAgents } from './starting-agents';
import { hasOwnCard, isUndecidedRace, type TaskRow } from './task-row';
import { byRule, moveByRule, transition } from './transition';

/** Gives a step's free slots to the tasks that queue in it, longest waiting first. */
export async function admitQueued(tx: Tx, workflow: Workflow, step: Step) {
  for (const task of await nextInLine(tx, step, and(eq(tasks.stepId, step.id), eq(tasks.awaitsSlot, true)))) {
    await transition(tx, workflow, task, { type: 'admit', step }, await causeOfAdmission(tx, task));
  }
}

/**
 * The move is credited to whoever queued the task, so a person's move still counts as a sign-off. If the project no
 * longer takes decisions from their channel it is a rule's, since a refusal would fail the change that freed the slot.
 */
async function causeOfAdmission({ db }: Tx, { projectId, queuedBy }: TaskRow) {
  if (queuedBy?.by.kind !== 'person' || queuedBy.by.channel === 'browser') return queuedBy ?? byRule;
  return (await readSettings(db, projectId)).decidesInBrowserOnly ? byRule : queuedBy;
}

/**
 * Fills a step's free slots from its own queue, then from its feeder: the step that it pulls tasks from. The task with
 * `excludedTaskId` is not pulled.
 */
export async function fillSlots(tx: Tx, workflow: Workflow, step: Step, excludedTaskId = '') {
  await admitQueued(tx, workflow, step);
  await pullFromFeeder(tx, workflow, step, excludedTaskId);
}

/** Only idle tasks are pulled: those that are not working, blocked or waiting for something. */
async function pullFromFeeder(tx: Tx, workflow: Workflow, step: Step, excludedTaskId: string) {
  if (!step.pullFromStepId || step.wipLimit === 0) return;
  const isIdleInFeeder = and(
    eq(tasks.stepId, step.pullFromStepId),
    notInArray(tasks.id, [excludedTaskId, ...tasksStartingAgents(tx)]),
    eq(tasks.awaitsSlot, false),
    ne(tasks.state, 'blocked'),
    isNull(tasks.pendingMove),
    not(tasks.runsAttempt),
    ne(tasks.control, 'awaiting_approval'),
    isNull(tasks.schedule),
    hasOwnCard,
    not(isUndecidedRace),
    not(hasSession(tx.db, or(isWorking, isAsking(tx.db), hasMessageDue(tx.db)))),
  );
  for (const task of await nextInLine(tx, step, isIdleInFeeder))
    await moveByRule(tx, workflow, task, { step, waitsForPerson: false });
}

async function nextInLine(tx: Tx, step: Step, candidates: SQL | undefined) {
  const free = await freeSlots(tx.db, step);
  if (free <= 0) return [];
  const mayStart = and(
    eq(tasks.archived, false),
    eq(tasks.observed, false),
    eq(tasks.awaitsDependencies, false),
    inArray(tasks.state, [...activeStates]),
  );
  return tx.db
    .select()
    .from(tasks)
    .where(and(candidates, mayStart))
    .orderBy(asc(tasks.enteredStepAt), asc(tasks.id))
    .limit(Math.min(free, Number.MAX_SAFE_INTEGER))
    .for('no key update');
}
