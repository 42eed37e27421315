import { and, eq, isNull } from 'drizzle-orm';
import { contractAttempts } from '../db/schema/control';
import type { EventLog } from '../live/event-log';
import { isUnfinished, publishApprovals, tryHoldAttempt } from './attempt-row';
import { endAttempt } from './endings';
import { followSession } from './session-attempt';

/** What attempts do when their session or task changes. It commits with that change. */
export function governAttempts(log: EventLog) {
  log.during('session_changed', followSession);
  log.during('session_spent', followSession);

  log.during('task_ended', async ({ taskId, how }, tx) => {
    const open = await tx.db
      .select({ id: contractAttempts.id, taskId: contractAttempts.taskId, stage: contractAttempts.stage })
      .from(contractAttempts)
      // One that has a session ends when that does.
      .where(and(eq(contractAttempts.taskId, taskId), isUnfinished, isNull(contractAttempts.sessionId)));
    // Completing a task lets its agent finish, here as in a chat.
    for (const attempt of open.filter(({ stage }) => how !== 'completed' || stage === 'planned')) {
      const held = await tryHoldAttempt(tx, attempt);
      if (held) await endAttempt(held, 'cancelled');
    }
  });

  log.during('task_deleted', async ({ control, projectId }, tx) => {
    if (control === 'awaiting_approval') publishApprovals(tx, projectId);
  });
}
