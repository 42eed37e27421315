import { isLive } from '@/domain/session';
import { isActive } from '@/domain/task';
import type { Tx } from '../live/event-log';
import type { Signals } from '../live/signal';
import { currentEntry, type TaskRow, tryLockTask } from '../tasks/task-row';
import { type Chat, listSessions, updateSession } from './chat';
import { chatFor, leadChat } from './handoff';
import { enqueuePrompt, hasQueued } from './queue';
import { storeModes } from './step-mode';
import { readLast } from './transcript';
import { wake } from './turns';

/** Whatever order a step lists them in: profile, reset, mode, prompt. */
export async function runStepActions({ taskId, actions, profile, prompt }: Signals['step_actions_due'], tx: Tx) {
  const task = await tryLockTask(tx, taskId);
  if (!task) return;
  const has = (type: (typeof actions)[number]['type']) => actions.some((action) => action.type === type);
  const lead = await leadChat(tx, task);
  // A task that has no agent gets none from a profile alone, and completing one leaves its conversation as it is.
  const chat = has('auto_start_agent') || (lead && isActive(task.state)) ? await chatFor(tx, task, profile) : lead;
  if (!chat) return;
  if (has('reset_agent_context')) await updateSession(chat, { resetDue: true });
  await storeModes(chat, actions);
  if (has('auto_start_agent')) await giveWork(chat, prompt);
  tx.raise('delivery_due', { taskId });
}

/** An agent that is at work on that very prompt is not handed it a second time: its turn counts for the new entry. */
async function giveWork(chat: Chat, prompt: string) {
  const { tx, task, session } = chat;
  const isWorking = session.state === 'running' && !session.stopping && !session.resetDue;
  if (isWorking && (await readLast(tx.db, session.id, { kind: 'user', author: null }))?.text === prompt) {
    await updateSession(chat, { turnEntry: currentEntry(task) });
  } else {
    await enqueuePrompt(chat, prompt);
  }
}

/** Wakes the sessions whose messages waited for the task: the leading one, and any that has never been started. */
export async function deliverHeld(tx: Tx, task: TaskRow) {
  for (const session of await listSessions(tx.db, task.id)) {
    const chat = { tx, task, session };
    const waited = session.state === 'created' || (session.id === task.primarySessionId && isLive(session.state));
    if (waited && (await hasQueued(chat))) await wake(chat);
  }
}
