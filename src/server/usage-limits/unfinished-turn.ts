import { and, desc, eq, gt, ne, sql } from 'drizzle-orm';
import { newId } from '@/common/id';
import { isHousekeeping } from '@/domain/slash-command';
import { messages, queuedMessages } from '../db/schema/sessions';
import type { Chat } from '../sessions/chat';
import { moveToFront, publishQueue, readQueue } from '../sessions/queue';
import { readTurnMessage } from '../sessions/transcript';

const GO_ON = 'A usage limit cut the last turn short. Go on from where it stopped, and do not repeat finished work.';

const kind = sql`${messages.body}->>'kind'`;

type NewMessage = Pick<typeof queuedMessages.$inferInsert, 'text' | 'author' | 'attachments'>;

/**
 * Puts what a turn still owes at the head of the queue, where a person can see, edit or remove it, and where another
 * agent inherits it. If nothing came of the turn, its message may never have reached the model, so it goes again.
 */
export async function queueUnfinishedTurn(chat: Chat, didWork: boolean) {
  const { tx, session } = chat;
  const message = await readTurnMessage(tx.db, session);
  const hasNewerPrompt = (await readQueue(tx.db, session.id)).some(({ author }) => author === null);
  const isRepeated = message && (!didWork || isHousekeeping(message.text));
  if (isRepeated && message.body.author !== null) {
    const { author, attachments } = message.body;
    return putFirst(chat, { text: message.text, author, attachments });
  }
  // The task moved on during the turn, and its new step's prompt says what is wanted now.
  if (hasNewerPrompt) return;
  const { text, attachments } = isRepeated ? { ...message, ...message.body } : { text: GO_ON, attachments: [] };
  await putFirst(chat, { text, author: null, attachments });
}

/** For another agent, which has not seen what came with the request that it is to go on with. */
export async function attachRequestFiles({ tx, session }: Chat) {
  const [request] = await tx.db
    .select({ body: messages.body })
    .from(messages)
    .where(and(eq(messages.sessionId, session.id), eq(kind, 'user'), ne(messages.text, GO_ON)))
    .orderBy(desc(messages.position))
    .limit(1);
  if (request?.body.kind !== 'user') return;
  await tx.db
    .update(queuedMessages)
    .set({ attachments: request.body.attachments })
    .where(and(eq(queuedMessages.sessionId, session.id), eq(queuedMessages.text, GO_ON)));
}

/** Some agents also say the limit's own words as their reply, which is no work. */
export async function hasWorked({ tx, session }: Chat, cause: string) {
  const isWork = sql`(${kind} in ('tool', 'plan') or (${kind} = 'agent' and strpos(${cause}, btrim(${messages.text}, ${' \n'})) = 0))`;
  const inTurn = and(eq(messages.sessionId, session.id), gt(messages.position, session.turnPosition));
  return (await tx.db.$count(messages, and(inTurn, isWork))) > 0;
}

async function putFirst(chat: Chat, message: NewMessage) {
  const { tx, session } = chat;
  const id = newId('message');
  await tx.db.insert(queuedMessages).values({
    ...message,
    id,
    projectId: session.projectId,
    sessionId: session.id,
    // A new process then gets the same person's account.
    authorId: session.account?.holderId,
    // The step's turn-start trigger fired when the turn first began.
    announced: true,
  });
  await moveToFront(chat, id);
  publishQueue(chat);
}
