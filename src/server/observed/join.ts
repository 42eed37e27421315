import { and, eq, ne } from 'drizzle-orm';
import { among } from '../db/among';
import type { Db } from '../db/database';
import { sessions } from '../db/schema/sessions';
import { conversations, observedSessions } from '../db/schema/usage';
import type { Tx } from '../live/event-log';
import { setArchived } from '../tasks/archive';
import { publishTask, tryLockTask } from '../tasks/task-row';

export const findChats = (db: Db, projectId: string, providerIds: string[]) =>
  db
    .select({ providerId: conversations.providerId, chatId: sessions.id, taskId: sessions.taskId })
    .from(conversations)
    .innerJoin(sessions, eq(sessions.id, conversations.sessionId))
    .where(and(eq(conversations.projectId, projectId), among(conversations.providerId, providerIds)));

/** Logs are the machine's, so they also hold other projects' chats, which must not become tasks here. */
export async function findOtherProjectsChats(db: Db, projectId: string, providerIds: string[]) {
  const elsewhere = and(ne(conversations.projectId, projectId), among(conversations.providerId, providerIds));
  return new Set((await db.select().from(conversations).where(elsewhere)).map(({ providerId }) => providerId));
}

/**
 * Joins the log and the chat that bear this id. If several logs or several chats do, nothing says which is whose, and
 * the logs count for no task. Returns their rows.
 */
export async function rejoin(tx: Tx, projectId: string, providerId: string) {
  const bearsId = and(eq(observedSessions.projectId, projectId), eq(observedSessions.providerId, providerId));
  const before = await tx.db.select().from(observedSessions).where(bearsId);
  if (before.length === 0) return [];
  const chats = await findChats(tx.db, projectId, [providerId]);
  const [chat] = chats.length === 1 && before.length === 1 ? chats : [];
  const tie = { chatId: chat?.chatId ?? null, taskId: chat?.taskId ?? null };
  for (const { taskId, homeTaskId } of before) {
    const home = homeTaskId && homeTaskId !== tie.taskId ? await tryLockTask(tx, homeTaskId) : undefined;
    if (home?.observed && !home.archived) await setArchived(tx, home, true);
    for (const id of [taskId, tie.taskId]) if (id) publishTask(tx, id);
  }
  return tx.db.update(observedSessions).set(tie).where(bearsId).returning();
}

export async function noteConversation(tx: Tx, conversation: typeof conversations.$inferInsert) {
  const added = await tx.db.insert(conversations).values(conversation).onConflictDoNothing().returning();
  if (added.length > 0) await rejoin(tx, conversation.projectId, conversation.providerId);
}
