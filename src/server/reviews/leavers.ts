import { and, eq, sql } from 'drizzle-orm';
import { dropMentions } from '../comments/mentions';
import { tasks } from '../db/schema/tasks';
import type { EventLog } from '../live/event-log';
import { tryLockTask, updateReview, updateTask } from '../tasks/task-row';

/**
 * A person who was removed, or made a viewer, can give no review, so nothing goes on waiting for them. Nor is a move
 * that waits for an approval made in their name.
 */
export function forgetLeavers(log: EventLog) {
  log.during('stopped_working', async ({ projectId, userId }, tx) => {
    const namesThem = sql`position(${userId} in concat(${tasks.review}, ${tasks.queuedBy})) > 0`;
    const found = await tx.db
      .select({ id: tasks.id })
      .from(tasks)
      .where(and(eq(tasks.projectId, projectId), namesThem));
    for (const { id } of found) {
      const task = await tryLockTask(tx, id, { mayMove: false });
      if (!task) continue;
      const mover = task.pendingMove?.reason === 'review' ? task.queuedBy?.by : undefined;
      if (mover?.kind === 'person' && mover.userId === userId) await updateTask(tx, task, { queuedBy: null });
      const { requests, decisions } = task.review;
      await dropMentions(tx, task, ({ personId }) => personId === userId);
      await updateReview(tx, task, {
        requests: requests.filter(({ reviewerId }) => reviewerId !== userId),
        decisions: decisions.filter(({ reviewerId, decision }) => reviewerId !== userId || decision === 'approved'),
      });
    }
  });
}
