import type { Person } from '@/domain/access';
import { AppError } from '@/domain/error';
import { phrase } from '@/domain/phrase';
import type { Tx } from '../live/event-log';
import type { TaskRow } from '../tasks/task-row';
import { transition, unblockTask } from '../tasks/transition';
import { lockWorkflow } from '../workflows/workflows';

/** Readies a task that an earlier run left failed, cancelled or at the gate, for one more. */
export async function reopenForRun(tx: Tx, task: TaskRow, person: Person) {
  if (task.state === 'completed')
    throw new AppError('precondition', phrase`This work is already completed. Copy the schedule to run it again.`);
  await transition(tx, await lockWorkflow(tx, task), task, { type: 'reopen' }, { by: person });
  await unblockTask(tx, task);
}
