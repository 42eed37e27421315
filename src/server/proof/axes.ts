import { isDeepStrictEqual } from 'node:util';
import { eq } from 'drizzle-orm';
import { attentionOf, outcomeOf } from '@/domain/axes';
import { summarise } from '@/domain/proof-summary';
import { tasks } from '../db/schema/tasks';
import { assessTask } from '../evidence/evidence';
import type { EventLog, Tx } from '../live/event-log';
import { publishTask, type TaskRow, tryLockTask, updateTask } from '../tasks/task-row';
import { unblockTask } from '../tasks/transition';
import { storeAttention } from './attention';

/** Keeps what cards and lists show of a task's proof in step with its evidence, in the change that alters either. */
export function deriveAxes(log: EventLog) {
  log.during('proof_changed', ({ taskId }, tx) => derive(tx, taskId));
  log.during('task_status_changed', ({ after }, tx) => derive(tx, after.id));
  log.during('task_deleted', (task, tx) => storeAttention(tx, { ...task, title: '' }, null));
}

async function derive(tx: Tx, taskId: string) {
  const task = await tryLockTask(tx, taskId);
  if (!task) return;
  const assessment = await assessTask(tx.db, task);
  const { checks, findings } = assessment;
  const passed = checks.filter(({ status }) => status === 'passed').length;
  // The block is lifted, but the refused move is not made again.
  if (task.pendingMove?.reason === 'proof' && !task.archived && findings.length === 0 && passed === checks.length) {
    await unblockTask(tx, task);
  }
  const fields: Partial<TaskRow> = {
    proof: summarise(assessment, task.decisionId),
    outcome: task.state === 'completed' ? task.outcome : outcomeOf(task, assessment),
  };
  if (!isDeepStrictEqual(fields, { proof: task.proof, outcome: task.outcome })) await updateTask(tx, task, fields);
  const reason = attentionOf(task, assessment);
  // A failed run is listed under the task that it is a run of, and an entrant is its race's concern.
  const isListedElsewhere = task.entrantOfId !== null || (task.runOfId !== null && reason?.kind === 'failed_step');
  await storeAttention(tx, task, isListedElsewhere ? null : reason);
}

/**
 * Brings a stored summary up to date, which is no change of the task. It falls behind in the rows of release 0.1.0, and
 * when the repository of a finished task gets other checks.
 */
export async function renewSummary(tx: Tx, taskId: string) {
  const task = await tryLockTask(tx, taskId, { mayMove: false });
  if (!task) return;
  const proof = summarise(await assessTask(tx.db, task), task.decisionId);
  await tx.db.update(tasks).set({ proof }).where(eq(tasks.id, taskId));
  publishTask(tx, taskId, { isChange: false });
}
