import { asc, eq } from 'drizzle-orm';
import type { Db } from '../db/database';
import { queuedMessages } from '../db/schema/sessions';
import { creatorOf } from '../tasks/author';
import type { SessionRow } from './chat';

/** Whose account a new process may use: the author of the message that it starts for, or without one the task's creator. */
export async function accountHolderOf(db: Db, session: SessionRow) {
  const [next] = await db
    .select({ authorId: queuedMessages.authorId })
    .from(queuedMessages)
    .where(eq(queuedMessages.sessionId, session.id))
    .orderBy(asc(queuedMessages.ordinal))
    .limit(1);
  return next?.authorId ?? creatorOf(db, session.taskId);
}
