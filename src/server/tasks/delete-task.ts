import { eq, inArray } from 'drizzle-orm';
import { streams } from '../db/schema/live';
import { sessions } from '../db/schema/sessions';
import { dependencies, tasks } from '../db/schema/tasks';
import type { Tx } from '../live/event-log';
import { projectStream } from '../live/stream';
import { admitCleanup } from '../workspaces/cleanup';
import { listDependants } from './dependencies';
import { publishTask, readTask, type TaskRow } from './task-row';

/** Returns the task as it last stood. The caller settles the workspace's cleanup after the commit. */
export async function deleteTask(tx: Tx, row: TaskRow) {
  const { id: taskId, projectId } = row;
  tx.raise('task_deleted', row);
  const task = await readTask(tx.db, projectId, taskId);
  const chats = await tx.db.delete(sessions).where(eq(sessions.taskId, taskId)).returning({ id: sessions.id });
  const sessionIds = chats.map(({ id }) => id);
  await tx.db.delete(streams).where(inArray(streams.id, sessionIds));
  const children = await tx.db
    .update(tasks)
    .set({ parentId: null })
    .where(eq(tasks.parentId, taskId))
    .returning({ id: tasks.id });
  for (const { id } of [...children, ...(await listDependants(tx.db, taskId))]) publishTask(tx, id);
  // A dependency on a completed task is met, and must not start to block once that task is gone.
  if (task.state === 'completed') await tx.db.delete(dependencies).where(eq(dependencies.onTaskId, taskId));
  await tx.db.delete(tasks).where(eq(tasks.id, taskId));
  await admitCleanup(tx, task.workspace.id);
  for (const sessionId of sessionIds) tx.raise('session_changed', { sessionId });
  tx.emit(projectStream(projectId), { type: 'task.deleted', taskId });
  return task;
}
