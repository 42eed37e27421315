import { and, eq, isNull } from 'drizzle-orm';
import { contractAttempts } from '../db/schema/control';
import type { EventLog } from '../live/event-log';
import { isUnfinished, publishApprovals, tryLockAttempt } from './attempt-row';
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
      // An attempt that has a session ends when the session does.
      .where(and(eq(contractAttempts.taskId, taskId), isUnfinished, isNull(contractAttempts.sessionId)));
    // Completing a task lets its agent finish, here as in a chat.
    for (const attempt of open.filter(({ stage }) => how !== 'completed' || stage === 'planned')) {
      const locked = await tryLockAttempt(tx, attempt);
      if (locked) await endAttempt(locked, 'cancelled');
    }
  });

  log.during('task_deleted', async ({ control, projectId }, tx) => {
    if (control === 'awaiting_approval') publishApprovals(tx, projectId);
  });
}
