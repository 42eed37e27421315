import { drivesWorkflow, type LifecycleEvent } from '@/domain/session-lifecycle';
import { fireTrigger } from '../tasks/transition';
import { closeAttempt, openAttempt } from './attempt';
import { applyEvent, type Chat, updateSession } from './chat';
import { hasQueued, takeNext } from './queue';
import { closeOpenMessages, type Notice, noticeDraft, putMessage } from './transcript';

/** Gets the queue moving: claims a runtime if there is none, or starts a turn if the agent is idle. */
export async function wake(chat: Chat) {
  await applyEvent(chat, 'wake');
  if (chat.session.state !== 'starting') return startNextTurn(chat);
  if (await hasQueued(chat)) await openAttempt(chat, 'queued');
}

/**
 * Moves the next queued message into the transcript and marks the session running. The agent is prompted only after
 * this commits, so a crash can interrupt a turn but never repeat one.
 */
export async function startNextTurn(chat: Chat) {
  const { tx, task, session } = chat;
  if (session.state !== 'waiting_for_input' || !session.hasRuntime) return;
  const next = await takeNext(chat);
  if (!next) return closeAttempt(chat, 'cancelled');

  const { id, text, author, attachments } = next;
  await applyEvent(chat, 'turn_started');
  await updateSession(chat, {
    turnPosition: await putMessage(chat, { id, text, body: { kind: 'user', author, attachments } }),
  });
  await openAttempt(chat, 'running');
  if (author !== null && drivesWorkflow(session, task)) await fireTrigger(tx, task, 'on_turn_start');
}

/** The agent answered the prompt. With a notice, the turn fell short, and the workflow does not move on. */
export async function endTurn(chat: Chat, shortfall: Notice | null) {
  const { tx, task, session } = chat;
  const notice: Notice | null = session.stopping ? { code: 'stopped' } : shortfall;
  if (!(await applyEvent(chat, 'turn_ended'))) return;
  await closeOpenMessages(chat);
  await closeAttempt(chat, notice?.code === 'stopped' ? 'cancelled' : 'finished');
  if (notice) await putMessage(chat, noticeDraft(notice));
  // A turn that fell short may never have reached the model, so the transcript goes with the next one too.
  else if (session.owesContext) await updateSession(chat, { owesContext: false });
  if (!notice && drivesWorkflow(session, task)) await fireTrigger(tx, task, 'on_turn_complete');
  await startNextTurn(chat);
}

/** Applies an event that takes the session's runtime or claim away, and closes whatever that leaves open. */
export async function letGo(
  chat: Chat,
  event: LifecycleEvent,
  execution: 'finished' | 'cancelled' | 'lost',
  notice?: Notice,
) {
  if (!(await applyEvent(chat, event))) return;
  await closeOpenMessages(chat);
  await closeAttempt(chat, execution);
  if (notice) await putMessage(chat, noticeDraft(notice));
}

/** A person or the task ends the session, whatever it is doing. */
export const interrupt = (chat: Chat, event: 'end' | 'cancel') =>
  letGo(chat, event, 'cancelled', chat.session.state === 'running' ? { code: 'stopped' } : undefined);

export async function stop(chat: Chat) {
  if (chat.session.state === 'starting') return letGo(chat, 'stop', 'cancelled', { code: 'stopped' });
  if (await applyEvent(chat, 'stop')) await closeOpenMessages(chat, 'permission');
}
