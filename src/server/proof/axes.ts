import { isDeepStrictEqual } from 'node:util';
import { fails } from '@/domain/assessment';
import { attentionOf, outcomeOf } from '@/domain/axes';
import { assessTask } from '../evidence/evidence';
import type { EventLog, Tx } from '../live/event-log';
import { type TaskRow, tryLockTask, updateTask } from '../tasks/task-row';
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
  // The block is lifted, but the move that was refused stays over.
  if (task.pendingMove?.reason === 'proof' && !task.archived && findings.length === 0 && passed === checks.length) {
    await unblockTask(tx, task);
  }
  const fields: Partial<TaskRow> = {
    proof: {
      checks: checks.length,
      passed,
      failed: checks.filter(fails).length,
      findings: findings.length,
      evidence: assessment.evidence.length,
    },
    outcome: task.state === 'completed' ? task.outcome : outcomeOf(task, assessment),
  };
  if (!isDeepStrictEqual(fields, { proof: task.proof, outcome: task.outcome })) await updateTask(tx, task, fields);
  const reason = attentionOf(task, assessment);
  // A failed run is listed under the task that it is a run of.
  await storeAttention(tx, task, task.runOfId !== null && reason?.kind === 'failed_step' ? null : reason);
}
