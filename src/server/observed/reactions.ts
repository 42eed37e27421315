import { and, eq, isNull } from 'drizzle-orm';
import { observedSessions } from '../db/schema/usage';
import type { EventLog } from '../live/event-log';
import { publishTask } from '../tasks/task-row';
import { readLines } from '../usage/usage-lines';
import { noteConversation } from './join';
import { publishUsageChange } from './store-batch';

/** Keeps logged sessions in step with chats, tasks and prices, in the change that alters those. */
export function reactForLogs(log: EventLog) {
  log.during('conversation_opened', (conversation, tx) => noteConversation(tx, conversation));

  // Linking a task to another archives it, so to bring it back is to unlink it.
  log.during('task_status_changed', async ({ before, after }, tx) => {
    if (!after.observed || after.archived || !before?.archived) return;
    const isAway = and(eq(observedSessions.homeTaskId, after.id), isNull(observedSessions.chatId));
    for (const { taskId } of await tx.db.select().from(observedSessions).where(isAway))
      if (taskId) publishTask(tx, taskId);
    await tx.db.update(observedSessions).set({ taskId: after.id }).where(isAway);
  });

  log.during('price_changed', async ({ projectId, model }, tx) => {
    const lines = await readLines(tx.db, { projectId });
    await publishUsageChange(
      tx,
      lines.flatMap((line) => (line.model === model && line.taskId) || []),
    );
  });
}
