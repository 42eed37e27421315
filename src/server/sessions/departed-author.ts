import { and, asc, eq, isNull, or } from 'drizzle-orm';
import { only } from '../db/database';
import { queuedMessages, sessions } from '../db/schema/sessions';
import { users } from '../db/schema/team';
import type { Tx } from '../live/event-log';
import type { Signals } from '../live/signal';
import { tryLockTask } from '../tasks/task-row';
import { requireSession } from './chat';
import { publishQueue } from './queue';
import { changeQueue } from './queue-edits';

/** What a person queued is not sent once they may no longer work in the project, and their edits hold up nothing. */
export async function dropMessagesOf({ projectId, userId }: Signals['stopped_working'], tx: Tx) {
  const { name } = only(await tx.db.select({ name: users.name }).from(users).where(eq(users.id, userId)));
  const isTheirs = or(
    eq(queuedMessages.authorId, userId),
    // Release 0.1.0 stored only the name.
    and(isNull(queuedMessages.authorId), eq(queuedMessages.author, name)),
  );
  const isHeldByThem = eq(queuedMessages.editor, name);
  const addresses = await tx.db
    .selectDistinct({ taskId: sessions.taskId, sessionId: sessions.id })
    .from(queuedMessages)
    .innerJoin(sessions, eq(sessions.id, queuedMessages.sessionId))
    .where(and(eq(queuedMessages.projectId, projectId), or(isTheirs, isHeldByThem)))
    .orderBy(asc(sessions.taskId));
  for (const address of addresses) {
    const task = await tryLockTask(tx, address.taskId);
    if (!task) continue;
    const chat = { tx, task, session: await requireSession(tx.db, projectId, address) };
    const isInChat = eq(queuedMessages.sessionId, address.sessionId);
    await changeQueue(chat, async () => {
      await tx.db.delete(queuedMessages).where(and(isInChat, isTheirs));
      await tx.db.update(queuedMessages).set({ editor: null }).where(and(isInChat, isHeldByThem));
    });
    publishQueue(chat);
  }
}
