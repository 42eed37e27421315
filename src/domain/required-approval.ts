import type { Task } from './task';
import { isApprovedByAnother } from './task-review';

/** A run of a repeating task is on no board, and a pull request is reviewed on its forge. */
export const isExemptFromApproval = ({ runOfId, provesPull }: Pick<Task, 'runOfId' | 'provesPull'>) =>
  runOfId !== null || provesPull !== null;

/**
 * For a screen, in a project that requires an approval. Borrowed files may be reviewed with the task that owns them.
 * Only the server knows, so such a task lacks an approval once the gate has said so.
 */
export const lacksApproval = (
  task: Pick<Task, 'runOfId' | 'provesPull' | 'borrowsWorkspace' | 'pendingMove' | 'review'>,
) =>
  !isExemptFromApproval(task) &&
  (!task.borrowsWorkspace || task.pendingMove?.reason === 'review') &&
  !isApprovedByAnother(task.review);
