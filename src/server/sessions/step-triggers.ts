import { isDeepStrictEqual } from 'node:util';
import { isLive } from '@/domain/session';
import { drivesWorkflow } from '@/domain/session-lifecycle';
import { fire } from '@/domain/step-rules';
import { isActive, isAtGate } from '@/domain/task';
import type { Step, Workflow } from '@/domain/workflow';
import { currentEntry } from '../tasks/task-row';
import { fireTrigger, unblockTask } from '../tasks/transition';
import { findStep, lockWorkflow } from '../workflows/workflows';
import type { Chat } from './chat';
import { holdForLimit } from './limit-hold';
import { announceNext, hasQueuedWork } from './queue';
import { readOpenQuestions } from './transcript';

/** It is read inside the change that it guards, so a look-up that fails stops that change too. */
export const hasOpenQuestion = async ({ tx, session }: Chat) => (await readOpenQuestions(tx.db, session.id)).length > 0;

/** The session's latest turn is work on the step that the task is in now. */
export const worksOnStep = ({ session, task }: Chat) =>
  drivesWorkflow(session, task) && session.turnEntry === currentEntry(task);

/**
 * Whether the next message may go out now. A person's message first fires the step's turn-start trigger, which may
 * hand it to another session; delivery is then taken up again after that trigger's actions.
 */
export async function clearToDeliver(chat: Chat) {
  const { tx, task, session } = chat;
  if (task.awaitsDependencies && isActive(task.state)) return false;
  if (await holdForLimit(chat)) return false;
  if (!isLive(session.state) || !drivesWorkflow(session, task)) return true;
  if (task.awaitsSlot) return false;
  if (session.state === 'running' || !(await announceNext(chat))) return true;
  await unblockTask(tx, task);
  if (!(await fireTrigger(tx, task, 'on_turn_start'))) return true;
  tx.raise('delivery_due', { taskId: task.id });
  return false;
}

/** A turn ends its step only if nothing is left to say in it: no message waits behind it, and no question is open. */
export async function completeTurn(chat: Chat, { wasStopped }: { wasStopped: boolean }) {
  const { tx, task, session } = chat;
  if (!worksOnStep(chat) || session.planFirst || (await hasOpenQuestion(chat))) return;
  if (await hasQueuedWork(chat)) return;
  if (isAtGate(task) || task.blocker !== null) return;
  const workflow = await lockWorkflow(tx, task);
  const step = findStep(workflow, task.stepId);
  if (wasStopped && !step.stopCompletesTurn) return;
  const lacksSignal = step.requiresSignal && !wasStopped && session.turnSummary === null;
  if (lacksSignal) return void (await fireTrigger(tx, task, 'on_turn_complete', 'signal'));
  const wouldCutWorkOff = session.hasBackgroundWork && mayEndAgent(workflow, step);
  await fireTrigger(tx, task, 'on_turn_complete', wouldCutWorkOff ? 'background' : undefined);
}

/** A handoff and a reset of the context each end the agent's process, and whatever it has left running. */
function mayEndAgent(workflow: Workflow, step: Step) {
  const next = fire(workflow, step, 'on_turn_complete').move?.step;
  if (!next) return false;
  const resets = fire(workflow, next, 'on_enter').sessionActions.some(({ type }) => type === 'reset_agent_context');
  return resets || !isDeepStrictEqual(next.profile, step.profile);
}
