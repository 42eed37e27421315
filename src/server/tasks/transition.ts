import { newId } from '@/common/id';
import type { Mover } from '@/domain/access';
import { limits } from '@/domain/limits';
import { stepPrompt } from '@/domain/step-prompt';
import { fire, unskippableStep } from '@/domain/step-rules';
import { type HoldReason, isActive, isWaiting, type TaskPosition } from '@/domain/task';
import { type Cause, type Decision, decideTransition, type Intent, type RequestedMove } from '@/domain/transition';
import {
  completesTask,
  type SessionAction,
  type Step,
  startsAgent,
  stepsFedBy,
  type Trigger,
  type Workflow,
} from '@/domain/workflow';
import { history } from '../db/schema/tasks';
import { addEvidence } from '../evidence/evidence';
import type { Tx } from '../live/event-log';
import { findStep, lockWorkflow } from '../workflows/workflows';
import { askGate, requestProof } from './gate';
import { freeSlots } from './occupancy';
import { noteStartingAgent } from './starting-agents';
import {
  announceEnd,
  announceStatus,
  followsRace,
  needsNoSlot,
  positionOf,
  refuseArchived,
  refuseObserved,
  type TaskRow,
  updateTask,
} from './task-row';

export const byRule: Cause = { by: { kind: 'rule' } };

/** Every change of a task's step or state goes through here. The caller holds the task's lock. */
export async function transition(tx: Tx, workflow: Workflow, task: TaskRow, intent: Intent, cause: Cause) {
  if (cause.occasion !== 'step_dropped') refuseArchived(task);
  refuseObserved(task);
  if (task.entrantOfId && intent.type === 'move' && cause.occasion !== 'step_dropped') return;
  const before = { ...task };
  const decision = await decide(tx, workflow, task, intent, cause);
  if (!decision) return;

  const { position, enters, completion } = decision;
  const step = findStep(workflow, position.stepId);
  const changesStep = step.id !== before.stepId;
  // A step that is being deleted is no longer in the workflow, and so has no exit actions.
  const leftStep = changesStep ? workflow.steps.find(({ id }) => id === before.stepId) : undefined;
  if (changesStep && cause.by.kind === 'person') tx.raise('step_left', { taskId: task.id });
  if (leftStep && !isWaiting(before) && before.state !== 'failed' && before.state !== 'cancelled') {
    raiseActions(tx, workflow, task, leftStep, fire(workflow, leftStep, 'on_exit').sessionActions);
  }
  await updateTask(tx, task, {
    ...position,
    ...(await completionFields(tx, before, decision, cause)),
    queuedBy: causeOfWaitingMove(workflow, before, position, cause),
    requestedMove: changesStep || !isActive(position.state) ? null : task.requestedMove,
    enteredStepAt: changesStep ? tx.now : task.enteredStepAt,
    stepEntries: enters ? { ...task.stepEntries, [step.id]: (task.stepEntries[step.id] ?? 0) + 1 } : task.stepEntries,
    automaticMoves: cause.by.kind === 'person' ? 0 : task.automaticMoves + Number(changesStep),
  });
  const isNew = cause.occasion === 'creation';
  if (isNew || changesStep || position.state !== before.state) await addHistory(tx, task, step, cause.by, completion);
  if (position.pendingMove?.reason === 'checks' && !cause.isFresh) await requestProof(tx, task);
  announceStatus(tx, isNew ? null : before, task);

  const entry = enters && !cause.idle && !followsRace(task) ? fire(workflow, step, 'on_enter', task.subtasks) : null;
  if (entry && startsAgent(step)) noteStartingAgent(tx, task.id);
  if (entry) raiseActions(tx, workflow, task, step, entry.sessionActions, cause);
  const { state } = position;
  if (state !== before.state && (state === 'completed' || state === 'failed' || state === 'cancelled')) {
    announceEnd(tx, { taskId: task.id, how: state });
  }
  if (entry?.move && isActive(state)) {
    await moveByRule(tx, workflow, task, entry.move, cause.occasion === 'message' ? { occasion: 'message' } : {});
  }
  if (enters) await fireSubtasksEnded(tx, task);
}

/**
 * Fires `on_children_completed` once. If the parent's step has no action for it, it stays pending until the parent
 * enters a step that has.
 */
export async function fireSubtasksEnded(tx: Tx, parent: TaskRow) {
  if (!parent.subtasksEndedUnseen || parent.subtasks.open > 0 || !firesTriggers(parent)) return;
  const workflow = await lockWorkflow(tx, parent);
  const { move, sessionActions } = fire(workflow, findStep(workflow, parent.stepId), 'on_children_completed');
  if (!move && sessionActions.length === 0) return;
  await updateTask(tx, parent, { subtasksEndedUnseen: false });
  await fireTrigger(tx, parent, 'on_children_completed');
}

const firesTriggers = (task: TaskRow) =>
  !task.archived && isActive(task.state) && !isWaiting(task) && !followsRace(task);

/**
 * Runs one of the current step's triggers, and returns whether it had anything to do. With `heldFor`, its move is only
 * shown to a person, and its other actions do not run.
 */
export async function fireTrigger(
  tx: Tx,
  task: TaskRow,
  trigger: Exclude<Trigger, 'on_enter' | 'on_exit'>,
  heldFor?: HoldReason,
) {
  if (!firesTriggers(task)) return false;
  const workflow = await lockWorkflow(tx, task);
  const step = findStep(workflow, task.stepId);
  const { move, sessionActions } = fire(workflow, step, trigger, task.subtasks);
  const requested = trigger === 'on_turn_complete' && (await takeRequestedMove(tx, workflow, task));
  if (requested) {
    raiseActions(tx, workflow, task, step, sessionActions);
    await moveForAgent(tx, workflow, task, requested.step, requested.cause);
    return true;
  }
  if (heldFor) {
    if (move) await transition(tx, workflow, task, { type: 'propose', step: move.step, reason: heldFor }, byRule);
    return move !== undefined;
  }
  raiseActions(tx, workflow, task, step, sessionActions);
  if (move) await moveByRule(tx, workflow, task, move, trigger === 'on_turn_start' ? { occasion: 'message' } : {});
  if (!move && trigger === 'on_turn_complete' && stepsFedBy(workflow, step.id).length > 0)
    tx.raise('task_rested', { ...task });
  return move !== undefined || sessionActions.length > 0;
}

/** Returns and clears the move that the agent asked for. At the end of a turn, it replaces the step's own move. */
async function takeRequestedMove(tx: Tx, workflow: Workflow, task: TaskRow) {
  const requested = task.requestedMove;
  await dropRequestedMove(tx, task);
  const step = workflow.steps.find(({ id }) => id === requested?.stepId);
  return requested && step ? { step, cause: requested.cause } : null;
}

export async function dropRequestedMove(tx: Tx, task: TaskRow) {
  if (task.requestedMove) await updateTask(tx, task, { requestedMove: null });
}

/** An agent's move that would skip another agent's step, or an approval, is only proposed: a person must make it. */
export function moveForAgent(tx: Tx, workflow: Workflow, task: TaskRow, step: Step, cause: RequestedMove['cause']) {
  return moveByRule(
    tx,
    workflow,
    task,
    { step, waitsForPerson: unskippableStep(workflow, task, step) !== undefined },
    cause,
  );
}

/** Withdraws a pending move, and lifts a blocker. */
export async function unblockTask(tx: Tx, task: TaskRow) {
  if (task.pendingMove || task.blocker !== null)
    await transition(tx, await lockWorkflow(tx, task), task, { type: 'carry_on' }, byRule);
}

export async function blockTask(tx: Tx, task: TaskRow, blocker: string) {
  await transition(tx, await lockWorkflow(tx, task), task, { type: 'block', blocker }, byRule);
}

export function moveByRule(
  tx: Tx,
  workflow: Workflow,
  task: TaskRow,
  { step, waitsForPerson }: { step: Step; waitsForPerson: boolean },
  cause: Partial<Cause> = {},
): Promise<void> {
  let reason: 'approval' | 'limit' | null = null;
  if (waitsForPerson) reason = 'approval';
  else if (task.automaticMoves >= limits.automaticMoves) reason = 'limit';
  const intent: Intent = reason ? { type: 'propose', step, reason } : { type: 'move', step };
  return transition(tx, workflow, task, intent, { ...byRule, ...cause });
}

async function decide(
  tx: Tx,
  workflow: Workflow,
  task: TaskRow,
  intent: Intent,
  cause: Cause,
): Promise<Decision | null> {
  const from: TaskPosition = positionOf(task);
  const step = intent.type === 'move' || intent.type === 'admit' ? intent.step : null;
  // An archived task moves only because its step is being deleted, so nothing else about it changes.
  if (step && task.archived) {
    return { position: { ...from, stepId: step.id, pendingMove: null }, enters: false, completion: null };
  }
  const needsGate = step && isActive(task.state) && completesTask(workflow, step);
  return decideTransition(workflow, from, intent, {
    hasRoom: !step || cause.idle || needsNoSlot(task) || (await freeSlots(tx.db, step, task.id)) > 0,
    gateAnswer: needsGate ? await askGate(tx, task, cause) : { passes: false, reason: 'sign_off' },
  });
}

/**
 * The columns that record why a task is completed. They are set on completion, left alone while the task stays
 * completed, and cleared when it is reopened.
 */
async function completionFields(
  tx: Tx,
  task: TaskRow,
  { position, completion }: Decision,
  { by, override = '' }: Cause,
) {
  if (!completion) return position.state === 'completed' ? {} : { provenTree: null, decisionId: null };
  const { basis, outcome } = completion;
  const isDecided = basis === 'sign_off' || basis === 'override';
  const decision = basis === 'override' ? { kind: basis, text: override } : ({ kind: 'sign_off' } as const);
  return { outcome, provenTree: task.tree, decisionId: isDecided ? await addEvidence(tx, task, by, decision) : null };
}

async function addHistory(tx: Tx, task: TaskRow, step: Step, by: Mover, completion: Decision['completion']) {
  await tx.db.insert(history).values({
    id: newId('history'),
    projectId: task.projectId,
    taskId: task.id,
    createdAt: tx.now,
    ...(by.kind === 'person' && { userId: by.userId, channel: by.channel }),
    ...(by.kind === 'agent' && { sessionId: by.sessionId }),
    step: step.name,
    state: task.state,
    signOff: completion?.basis === 'sign_off',
  });
}

/**
 * The cause to store for a move that waits for the checks, an approval or a slot; the move is later made with it. A person is
 * stored as the mover only if the step completes tasks now, so that a later edit of the workflow cannot turn their move
 * into a sign-off.
 */
function causeOfWaitingMove(
  workflow: Workflow,
  before: TaskRow,
  position: TaskPosition,
  { by, occasion, override, handoff }: Cause,
): Cause | null {
  if (position.pendingMove?.reason === 'checks') return { by, override };
  // By the time of the approval, the project may take sign-offs from browsers only.
  if (position.pendingMove?.reason === 'review')
    return by.kind === 'person' && by.channel === 'browser' ? { by } : null;
  if (!position.awaitsSlot || !isActive(position.state)) return null;
  if (before.awaitsSlot && before.stepId === position.stepId) return before.queuedBy;
  if (occasion === 'message') return { ...byRule, occasion };
  if (handoff) return { by, handoff };
  return completesTask(workflow, findStep(workflow, position.stepId)) ? { by, override } : null;
}

/**
 * The task may have moved on by the time that the signal is handled, so the signal carries all that a session needs.
 */
function raiseActions(tx: Tx, workflow: Workflow, task: TaskRow, step: Step, actions: SessionAction[], entry?: Cause) {
  if (actions.length === 0 && !entry) return;
  const needsAgent = entry || actions.some(({ type }) => type === 'auto_start_agent');
  const prompt = stepPrompt(workflow, step, task, task.stepEntries[step.id] ?? 1);
  tx.raise('step_actions_due', {
    taskId: task.id,
    actions,
    profile: needsAgent ? (step.profile ?? workflow.profile) : null,
    prompt: entry?.handoff ? `${prompt}\n\nFrom the agent that moved the task here:\n\n${entry.handoff}` : prompt,
    forMessage: entry?.occasion === 'message',
  });
}
