import { and, asc, eq, isNotNull, min, sql } from 'drizzle-orm';
import { newId } from '@/common/id';
import { AppError } from '@/domain/error';
import { limits } from '@/domain/limits';
import type { QueuedMessage } from '@/domain/message';
import { phrase } from '@/domain/phrase';
import { isHousekeeping } from '@/domain/slash-command';
import type { Db } from '../db/database';
import { queuedMessages } from '../db/schema/sessions';
import { chatStream } from '../live/stream';
import { type Chat, updateSession } from './chat';

type NewMessage = Pick<QueuedMessage, 'text' | 'author' | 'attachments'> & { authorId?: string; planFirst?: boolean };
type Revision = Partial<Pick<typeof queuedMessages.$inferSelect, 'text' | 'authorId' | 'editor'>>;

export function readQueue(db: Db, sessionId: string): Promise<QueuedMessage[]> {
  const { id, text, author, attachments, editor, planFirst } = queuedMessages;
  return db
    .select({ id, text, author, attachments, editor, planFirst })
    .from(queuedMessages)
    .where(eq(queuedMessages.sessionId, sessionId))
    .orderBy(asc(queuedMessages.ordinal));
}

export const hasQueued = async ({ tx, session }: Chat) => (await readQueue(tx.db, session.id)).length > 0;

/** Whether a message waits that will take the work further, which a command such as /compact does not. */
export const hasQueuedWork = async ({ tx, session }: Chat) =>
  !(await readQueue(tx.db, session.id)).every(({ text }) => isHousekeeping(text));

export const isNextBeingEdited = async ({ tx, session }: Chat) =>
  Boolean((await readQueue(tx.db, session.id))[0]?.editor);

/** The message keeps its id when it moves to the transcript. */
export async function enqueue(chat: Chat, message: NewMessage) {
  const { tx, session } = chat;
  if ((await readQueue(tx.db, session.id)).length >= limits.queuedMessages) {
    throw new AppError(
      'precondition',
      phrase`The queue is at its limit of ${limits.queuedMessages} messages. Remove one, or wait for the agent.`,
    );
  }
  return append(chat, message);
}

async function append(chat: Chat, message: NewMessage) {
  const { tx, session } = chat;
  const id = newId('message');
  await tx.db.insert(queuedMessages).values({ ...message, id, projectId: session.projectId, sessionId: session.id });
  publishQueue(chat);
  return id;
}

export async function moveToFront({ tx, session }: Chat, messageId: string) {
  const first = tx.db
    .select({ ordinal: min(queuedMessages.ordinal) })
    .from(queuedMessages)
    .where(eq(queuedMessages.sessionId, session.id));
  await tx.db
    .update(queuedMessages)
    .set({ ordinal: sql`(${first}) - 1` })
    .where(eq(queuedMessages.id, messageId));
}

/** Changes a waiting message, or with null removes it. */
export async function reviseQueued(chat: Chat, messageId: string, revision: Revision | null) {
  const { db } = chat.tx;
  const waiting = and(eq(queuedMessages.sessionId, chat.session.id), eq(queuedMessages.id, messageId));
  const statement =
    revision === null
      ? db.delete(queuedMessages).where(waiting)
      : db.update(queuedMessages).set(revision).where(waiting);
  const [message] = await statement.returning();
  if (!message) throw new AppError('conflict', phrase`That message is no longer in the queue: it was sent or removed.`);
  publishQueue(chat);
  return message;
}

/** For edits that were never finished, as when a tab was closed. */
export async function releaseHolds(chat: Chat) {
  const held = and(eq(queuedMessages.sessionId, chat.session.id), isNotNull(queuedMessages.editor));
  const released = await chat.tx.db.update(queuedMessages).set({ editor: null }).where(held).returning();
  if (released.length > 0) publishQueue(chat);
}

/** Marks the next message, and says whether it is a person's that had not been marked before. */
export async function announceNext({ tx, session }: Chat) {
  const [next] = await readQueue(tx.db, session.id);
  if (!next || next.author === null || next.editor || isHousekeeping(next.text)) return false;
  const unannounced = and(eq(queuedMessages.id, next.id), eq(queuedMessages.announced, false));
  return (await tx.db.update(queuedMessages).set({ announced: true }).where(unannounced).returning()).length > 0;
}

/** A step's prompt takes the place of an earlier step's that has not gone out, and a full queue never refuses it. */
export async function enqueuePrompt(chat: Chat, text: string) {
  if (chat.session.queueWaits) await updateSession(chat, { queueWaits: false });
  const earlier = await findPrompt(chat);
  if (earlier) await reviseQueued(chat, earlier.id, { text });
  else await append(chat, { text, author: null, attachments: [] });
}

export async function dropPrompt(chat: Chat) {
  const prompt = await findPrompt(chat);
  if (prompt) await reviseQueued(chat, prompt.id, null);
}

const findPrompt = async ({ tx, session }: Chat) =>
  (await readQueue(tx.db, session.id)).find(({ author }) => author === null);

export async function takeNext(chat: Chat) {
  const [next] = await readQueue(chat.tx.db, chat.session.id);
  return next && reviseQueued(chat, next.id, null);
}

export async function inheritQueue(heir: Chat, from: Chat) {
  await heir.tx.db
    .update(queuedMessages)
    .set({ sessionId: heir.session.id })
    .where(eq(queuedMessages.sessionId, from.session.id));
  for (const chat of [heir, from]) publishQueue(chat);
}

export function publishQueue({ tx, session }: Chat) {
  if (session.limitWait) tx.raise('waiting_queue_changed', { taskId: session.taskId, sessionId: session.id });
  tx.beforeCommit(`queue ${session.id}`, async () => {
    tx.emit(chatStream(session), { type: 'queue.put', queue: await readQueue(tx.db, session.id) });
  });
}
