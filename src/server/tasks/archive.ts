import type { Tx } from '../live/event-log';
import { admitCleanup } from '../workspaces/cleanup';
import { announceStanding, type TaskRow, updateTask } from './task-row';

/** The caller settles the workspace's cleanup after the commit. */
export async function archiveTask(tx: Tx, task: TaskRow) {
  if (task.archived) return;
  await setArchived(tx, task, true);
  await admitCleanup(tx, task.workspaceId);
  tx.raise('task_ended', { taskId: task.id, how: 'archived' });
}

export async function setArchived(tx: Tx, task: TaskRow, archived: boolean) {
  const before = { ...task };
  await updateTask(tx, task, { archived });
  announceStanding(tx, before, task);
}
