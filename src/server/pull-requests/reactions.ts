import { and, eq, isNotNull, or, type SQL, sql } from 'drizzle-orm';
import { pullRequests } from '../db/schema/pull-requests';
import type { EventLog, Tx } from '../live/event-log';
import { publishTask } from '../tasks/task-row';

const openOf = (taskId: string) => and(eq(pullRequests.taskId, taskId), eq(pullRequests.state, 'open'));

/** Nothing more is pushed or merged until someone asks again. */
async function callOff(tx: Tx, which: SQL | undefined) {
  const changed = await tx.db
    .update(pullRequests)
    .set({ mergeWhenReady: null, pushesWhenProven: false })
    .where(and(which, or(isNotNull(pullRequests.mergeWhenReady), eq(pullRequests.pushesWhenProven, true))))
    .returning({ taskId: pullRequests.taskId });
  for (const { taskId } of changed) publishTask(tx, taskId, { isChange: false });
}

/** Stores what other changes mean for a task's pull requests, in their own commits. */
export function reactForPullRequests(log: EventLog) {
  log.during('work_delivered', async ({ taskId }, tx) => {
    await tx.db.update(pullRequests).set({ needsRead: true, readAt: null }).where(openOf(taskId));
  });
  log.during('ci_failure_sent', async ({ taskId }, tx) => {
    await tx.db.update(pullRequests).set({ pushesWhenProven: true }).where(openOf(taskId));
  });
  // What the agent does from here on is more than a fix for CI.
  log.during('person_acted', async ({ taskId, action }, tx) => {
    if (action === 'wrote') await tx.db.update(pullRequests).set({ pushesWhenProven: false }).where(openOf(taskId));
  });
  // An unfinished turn can leave half of a change that passes the checks, and that must not be merged.
  log.during('turn_ended', async ({ taskId, ending }, tx) => {
    if (ending.kind !== 'finished') await callOff(tx, openOf(taskId));
  });
  log.during('task_ended', async ({ taskId, how }, tx) => {
    if (how === 'cancelled' || how === 'failed') await callOff(tx, openOf(taskId));
  });
  log.during('stopped_working', ({ projectId, userId }, tx) =>
    callOff(tx, and(eq(pullRequests.projectId, projectId), sql`${pullRequests.mergeWhenReady}->>'userId' = ${userId}`)),
  );
  log.during('pull_requests_dropped', async ({ taskIds }, tx) => {
    for (const taskId of taskIds) publishTask(tx, taskId, { isChange: false });
  });
}
