import { asc, eq } from 'drizzle-orm';
import type { Db } from '../db/database';
import { history } from '../db/schema/tasks';
import { findTaskRow, type TaskRow } from './task-row';

/** Whoever made the task. For a task of an earlier release, only its history or its parent can tell. */
export async function authorOf(db: Db, task: TaskRow): Promise<string | null> {
  if (task.authorId) return task.authorId;
  const [creation] = await db
    .select({ userId: history.userId })
    .from(history)
    .where(eq(history.taskId, task.id))
    .orderBy(asc(history.ordinal))
    .limit(1);
  if (creation?.userId) return creation.userId;
  return task.parentId ? authorOf(db, await findTaskRow(db, task.projectId, task.parentId)) : null;
}
