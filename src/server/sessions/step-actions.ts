import { awaitsWinner } from '@/domain/race-summary';
import { followsSchedule } from '@/domain/run';
import { isLive } from '@/domain/session';
import { isActive } from '@/domain/task';
import type { Tx } from '../live/event-log';
import type { Signals } from '../live/signal';
import { currentEntry, type TaskRow, tryLockTask } from '../tasks/task-row';
import { type Chat, listSessions, updateSession } from './chat';
import { chatFor, leadChat } from './handoff';
import { applyOpening } from './opening';
import { enqueuePrompt, hasQueued } from './queue';
import { storeModes } from './step-mode';
import { readLast } from './transcript';
import { deliverQueued } from './turns';

/** Whatever order a step lists them in: profile, reset, mode, prompt. */
export async function runStepActions(
  { taskId, actions, profile, prompt, forMessage }: Signals['step_actions_due'],
  tx: Tx,
) {
  const task = await tryLockTask(tx, taskId);
  if (!task || followsSchedule(task) || task.provesPull || awaitsWinner(task)) return;
  const has = (type: (typeof actions)[number]['type']) => actions.some((action) => action.type === type);
  const lead = await leadChat(tx, task);
  // A task that has no agent gets none from a profile alone, and completing one leaves its conversation as it is.
  const chat = has('auto_start_agent') || (lead && isActive(task.state)) ? await chatFor(tx, task, profile) : lead;
  if (!chat) return;
  await applyOpening(chat);
  if (has('reset_agent_context')) await updateSession(chat, { resetDue: true });
  await storeModes(chat, actions);
  if (has('auto_start_agent')) await giveWork(chat, prompt, forMessage);
  tx.raise('delivery_due', { taskId });
}

async function giveWork(chat: Chat, prompt: string, forMessage: boolean) {
  const { task, session } = chat;
  if (forMessage && (await hasQueued(chat))) {
    // The message stands in for the prompt. An agent that has not heard of the task yet gets both in one turn.
    const knowsTask = session.turnPosition > session.contextStart && !session.resetDue;
    if (!knowsTask) await updateSession(chat, { briefing: [session.briefing, prompt].filter(Boolean).join('\n\n') });
  } else if (await isStillAtIt(chat, prompt)) {
    await updateSession(chat, { turnEntry: currentEntry(task), turnSummary: null });
  } else {
    await enqueuePrompt(chat, prompt);
  }
}

/** The task left this step and came back within one turn, which then counts for the new entry. */
async function isStillAtIt({ tx, task, session }: Chat, prompt: string) {
  const { state, stopping, resetDue, turnEntry } = session;
  const cameBack = turnEntry?.startsWith(task.stepId) && turnEntry !== currentEntry(task);
  if (!cameBack || state !== 'running' || stopping || resetDue) return false;
  return (await readLast(tx.db, session.id, { kind: 'user', author: null }))?.text === prompt;
}

/** Wakes the sessions whose messages waited for the task: the leading one, and any that has never been started. */
export async function deliverHeld(tx: Tx, task: TaskRow) {
  for (const session of await listSessions(tx.db, task.id)) {
    const chat = { tx, task, session };
    const waited = session.state === 'created' || (session.id === task.primarySessionId && isLive(session.state));
    if (waited) await deliverQueued(chat);
  }
}
