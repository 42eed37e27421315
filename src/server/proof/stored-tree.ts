import type { Tx } from '../live/event-log';
import { type TaskRow, updateReview, updateTask } from '../tasks/task-row';

/** Null stands for no files, or for files that cannot be read. */
export async function setTree(tx: Tx, task: TaskRow, tree: string | null) {
  await updateTask(tx, task, { tree });
  // A review of a task without files would otherwise count again as soon as these files cannot be read.
  const decisions = task.review.decisions.filter((decision) => decision.tree !== null);
  if (decisions.length < task.review.decisions.length) await updateReview(tx, task, { decisions });
  tx.raise('proof_changed', { taskId: task.id });
}

/**
 * Stores a tree that was read outside a run of the checks, while the task's was `before`. It yields to a tree that was
 * stored since, and to checks that are about to store theirs.
 */
export async function noteOutsideEdit(
  tx: Tx,
  task: TaskRow,
  { before, tree }: Record<'before' | 'tree', string | null>,
) {
  if (task.tree !== before || task.tree === tree || task.proofDue?.stage === 'tree') return;
  await setTree(tx, task, tree);
  tx.raise('outside_edit_found', { taskId: task.id });
}
