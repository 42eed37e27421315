import { asc, eq } from 'drizzle-orm';
import type { Db } from '../db/database';
import { history } from '../db/schema/tasks';
import { findTaskRow, type TaskRow } from './task-row';

/** The person who is named by the task's first row of history, if any is. */
export async function creatorOf(db: Db, taskId: string) {
  const [creation] = await db
    .select({ userId: history.userId })
    .from(history)
    .where(eq(history.taskId, taskId))
    .orderBy(asc(history.ordinal))
    .limit(1);
  return creation?.userId ?? null;
}

/** Whoever made the task. For a task of an earlier release, only its history or its parent can tell. */
export async function authorOf(db: Db, task: TaskRow): Promise<string | null> {
  if (task.authorId) return task.authorId;
  const creator = await creatorOf(db, task.id);
  if (creator) return creator;
  return task.parentId ? authorOf(db, await findTaskRow(db, task.projectId, task.parentId)) : null;
}
