import { asc, eq } from 'drizzle-orm';
import type { Db } from '../db/database';
import { queuedMessages } from '../db/schema/sessions';
import { history } from '../db/schema/tasks';
import type { SessionRow } from './chat';

/** Whose account a new process may use: the author of the message that it starts for, or without one the task's creator. */
export async function accountHolderOf(db: Db, session: SessionRow) {
  const [next] = await db
    .select({ authorId: queuedMessages.authorId })
    .from(queuedMessages)
    .where(eq(queuedMessages.sessionId, session.id))
    .orderBy(asc(queuedMessages.ordinal))
    .limit(1);
  if (next?.authorId) return next.authorId;
  const [creation] = await db
    .select({ userId: history.userId })
    .from(history)
    .where(eq(history.taskId, session.taskId))
    .orderBy(asc(history.ordinal))
    .limit(1);
  return creation?.userId ?? null;
}
