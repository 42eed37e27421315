import { and, desc, eq, gte } from 'drizzle-orm';
import { checkedTurns } from '../db/schema/proof';
import { launches, sessions } from '../db/schema/sessions';
import type { Tx } from '../live/event-log';
import { agentWorksOn } from '../tasks/gate';
import { publishTask, type TaskRow } from '../tasks/task-row';

/**
 * Notes which files the latest turn left, so that its chat can show their result under it. A turn has one such note,
 * which a later call replaces. The caller holds the task's lock.
 */
export async function markCheckedTurn(tx: Tx, task: TaskRow, tree: string) {
  const { id: taskId, projectId } = task;
  if (await agentWorksOn(tx.db, taskId)) return;
  // A launch gets a new ordinal when its turn ends.
  const [chat] = await tx.db
    .select({ sessionId: sessions.id, turnPosition: sessions.turnPosition, position: sessions.lastPosition })
    .from(launches)
    .innerJoin(sessions, eq(sessions.id, launches.sessionId))
    .where(eq(launches.taskId, taskId))
    .orderBy(desc(launches.ordinal))
    .limit(1);
  if (!chat || chat.turnPosition === 0) return;

  const { sessionId, turnPosition, position } = chat;
  await tx.db
    .delete(checkedTurns)
    .where(and(eq(checkedTurns.sessionId, sessionId), gte(checkedTurns.position, turnPosition)));
  await tx.db.insert(checkedTurns).values({ projectId, taskId, sessionId, position, tree, createdAt: tx.now });
  publishTask(tx, taskId, { isChange: false });
}
