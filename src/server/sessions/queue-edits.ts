import { AppError } from '@/domain/error';
import { phrase } from '@/domain/phrase';
import { drivesWorkflow } from '@/domain/session-lifecycle';
import type { Chat } from './chat';
import { hasQueued, isNextBeingEdited, readQueue, reviseQueued } from './queue';
import { completeTurn } from './step-triggers';
import { deliverQueued, startNextTurn } from './turns';

/** Makes a change to the queue. If an idle agent was waiting for an edit that this ends, the chat goes on. */
export async function changeQueue(chat: Chat, change: () => Promise<unknown>) {
  const { task, session } = chat;
  const wasHeld = await isNextBeingEdited(chat);
  await change();
  if (!wasHeld || session.state !== 'waiting_for_input' || (await isNextBeingEdited(chat))) return;
  // An edit can outlast the agent's process.
  if (await hasQueued(chat)) return drivesWorkflow(session, task) ? deliverQueued(chat) : startNextTurn(chat);
  await startNextTurn(chat);
  // The queued message may have been all that kept the last turn from ending its step.
  if (session.turnEnding === 'finished') await completeTurn(chat, { wasStopped: false });
}

/** One person edits a message at a time, and only they end their edit. */
export async function holdForEdit(chat: Chat, messageId: string, name: string, isHeld: boolean) {
  const editor = (await readQueue(chat.tx.db, chat.session.id)).find(({ id }) => id === messageId)?.editor ?? name;
  if (editor === name) await changeQueue(chat, () => reviseQueued(chat, messageId, { editor: isHeld ? name : null }));
  else if (isHeld) throw new AppError('conflict', phrase`${editor} is editing this message.`);
}
