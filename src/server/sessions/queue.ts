import { and, asc, eq } from 'drizzle-orm';
import { AppError } from '@/domain/error';
import { limits } from '@/domain/limits';
import type { QueuedMessage } from '@/domain/message';
import type { Db } from '../db/database';
import { newId } from '../db/id';
import { queuedMessages } from '../db/schema/sessions';
import { chatStream } from '../live/stream';
import type { Chat } from './chat';

export function readQueue(db: Db, sessionId: string): Promise<QueuedMessage[]> {
  const { id, text, author, attachments } = queuedMessages;
  return db
    .select({ id, text, author, attachments })
    .from(queuedMessages)
    .where(eq(queuedMessages.sessionId, sessionId))
    .orderBy(asc(queuedMessages.ordinal));
}

export const hasQueued = async ({ tx, session }: Chat) => (await readQueue(tx.db, session.id)).length > 0;

/** The message keeps its id when it moves to the transcript. */
export async function enqueue(chat: Chat, message: Omit<QueuedMessage, 'id'>) {
  const { tx, session } = chat;
  if ((await readQueue(tx.db, session.id)).length >= limits.queuedMessages) {
    throw new AppError(
      'precondition',
      `The queue is at its limit of ${limits.queuedMessages} messages. Remove one, or wait for the agent.`,
    );
  }
  const id = newId('message');
  await tx.db.insert(queuedMessages).values({ ...message, id, projectId: session.projectId, sessionId: session.id });
  publishQueue(chat);
  return id;
}

/** Changes a waiting message's text, or with null removes it. */
export async function reviseQueued(chat: Chat, messageId: string, text: string | null) {
  const { db } = chat.tx;
  const waiting = and(eq(queuedMessages.sessionId, chat.session.id), eq(queuedMessages.id, messageId));
  const statement =
    text === null ? db.delete(queuedMessages).where(waiting) : db.update(queuedMessages).set({ text }).where(waiting);
  if ((await statement.returning()).length === 0) {
    throw new AppError('conflict', 'That message is no longer in the queue: it was sent or removed.');
  }
  publishQueue(chat);
}

export async function takeNext(chat: Chat) {
  const [next] = await readQueue(chat.tx.db, chat.session.id);
  if (next) await reviseQueued(chat, next.id, null);
  return next;
}

export async function inheritQueue(heir: Chat, from: Chat) {
  await heir.tx.db
    .update(queuedMessages)
    .set({ sessionId: heir.session.id })
    .where(eq(queuedMessages.sessionId, from.session.id));
  for (const chat of [heir, from]) publishQueue(chat);
}

function publishQueue({ tx, session }: Chat) {
  tx.beforeCommit(`queue ${session.id}`, async () => {
    tx.emit(chatStream(session), { type: 'queue.put', queue: await readQueue(tx.db, session.id) });
  });
}
