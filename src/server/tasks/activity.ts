import { and, desc, eq } from 'drizzle-orm';
import { newId } from '@/common/id';
import { firstLine } from '@/domain/first-line';
import { limits } from '@/domain/limits';
import { storableText } from '@/domain/storable';
import type { Activity } from '@/domain/team';
import type { Db } from '../db/database';
import { activity, tasks } from '../db/schema/tasks';
import { users } from '../db/schema/team';
import type { EventLog } from '../live/event-log';
import { publishTask, tryLockTask } from './task-row';

/** Records what people do in each task's activity list, and unassigns a person who can no longer work on tasks. */
export function trackPeople(log: EventLog) {
  log.during('person_acted', async ({ person: { projectId, userId }, taskId, action, subject = '' }, tx) => {
    if (!(await tryLockTask(tx, taskId, { mayMove: false }))) return;
    await tx.db.insert(activity).values({
      id: newId('activity'),
      projectId,
      taskId,
      userId,
      action,
      createdAt: tx.now,
      subject: storableText(firstLine(subject)),
    });
    publishTask(tx, taskId);
  });

  log.during('stopped_working', async ({ projectId, userId }, tx) => {
    const unassigned = await tx.db
      .update(tasks)
      .set({ assigneeId: null })
      .where(and(eq(tasks.projectId, projectId), eq(tasks.assigneeId, userId)))
      .returning({ id: tasks.id, archived: tasks.archived });
    for (const { id, archived } of unassigned) if (!archived) publishTask(tx, id, { isChange: false });
  });
}

export async function listActivity(db: Db, taskId: string): Promise<Activity[]> {
  const { id, action, subject, createdAt } = activity;
  const rows = await db
    .select({ id, action, subject, createdAt, by: users.name })
    .from(activity)
    .innerJoin(users, eq(users.id, activity.userId))
    .where(eq(activity.taskId, taskId))
    .orderBy(desc(activity.ordinal))
    .limit(limits.largestPage);
  return rows.map(({ createdAt: at, ...entry }) => ({ ...entry, at: at.toISOString() }));
}
