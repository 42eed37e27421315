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

/** The logs cover the whole machine, so they also hold other projects' chats, which must not become tasks here. */
export async function findOtherProjectsChats(db: Db, projectId: string, providerIds: string[]) {
  const elsewhere = and(ne(conversations.projectId, projectId), among(conversations.providerId, providerIds));
  return new Set((await db.select().from(conversations).where(elsewhere)).map(({ providerId }) => providerId));
}

/**
 * Links the observed session and the chat that have this provider id. If several sessions or several chats have it,
 * they cannot be paired, and the sessions count for no task. Returns the sessions' rows.
 */
export async function linkSessionToChat(tx: Tx, projectId: string, providerId: string) {
  const hasProviderId = and(eq(observedSessions.projectId, projectId), eq(observedSessions.providerId, providerId));
  const before = await tx.db.select().from(observedSessions).where(hasProviderId);
  if (before.length === 0) return [];
  const chats = await findChats(tx.db, projectId, [providerId]);
  const [chat] = chats.length === 1 && before.length === 1 ? chats : [];
  const link = { chatId: chat?.chatId ?? null, taskId: chat?.taskId ?? null };
  for (const { taskId, homeTaskId } of before) {
    const home = homeTaskId && homeTaskId !== link.taskId ? await tryLockTask(tx, homeTaskId) : undefined;
    if (home?.observed && !home.archived) await setArchived(tx, home, true);
    for (const id of [taskId, link.taskId]) if (id) publishTask(tx, id);
  }
  return tx.db.update(observedSessions).set(link).where(hasProviderId).returning();
}

export async function noteConversation(tx: Tx, conversation: typeof conversations.$inferInsert) {
  const added = await tx.db.insert(conversations).values(conversation).onConflictDoNothing().returning();
  if (added.length > 0) await linkSessionToChat(tx, conversation.projectId, conversation.providerId);
}
