import type { Person } from '@/domain/access';
import { AppError } from '@/domain/error';
import type { Tx } from '../live/event-log';
import { admitCleanup } from '../workspaces/cleanup';
import type { Workspaces } from '../workspaces/workspaces';
import { announceEnd, announceStatus, type TaskRow, updateTask } from './task-row';
import { unblockTask } from './transition';

/** The caller settles the workspace's cleanup after the commit. `unattended` means that no person was asked. */
export async function archiveTask(tx: Tx, task: TaskRow, { unattended = false } = {}) {
  if (task.archived) return;
  // Archiving stops the task's checks. Withdraw the move that waits for them, or unarchiving could complete the task.
  if (task.pendingMove?.reason === 'checks') await unblockTask(tx, task);
  await setArchived(tx, task, true);
  await admitCleanup(tx, task.workspaceId, { unattended });
  announceEnd(tx, { taskId: task.id, how: 'archived' });
}

export async function setArchived(tx: Tx, task: TaskRow, archived: boolean) {
  const before = { ...task };
  await updateTask(tx, task, { archived });
  announceStatus(tx, before, task);
}

/** The change that unarchived it stands either way. A workspace that cannot be restored shows why, with Retry. */
export async function restoreUnarchived(workspaces: Workspaces, { projectId, name: by }: Person, taskId: string) {
  await workspaces.open({ projectId, taskId, by }, 'restore').catch((error) => {
    if (!(error instanceof AppError)) throw error;
  });
}
