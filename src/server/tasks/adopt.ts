import type { Tx } from '../live/event-log';
import { findStep, lockWorkflow } from '../workflows/workflows';
import { freeSlots } from './occupancy';
import { announceStanding, type TaskRow, updateTask } from './task-row';
import { byRule, transition } from './transition';

/** Makes an observed task one that Taskproof controls. Its step's entry actions do not run: the work is under way. */
export async function adoptTask(tx: Tx, task: TaskRow) {
  if (!task.observed) return;
  const before = { ...task };
  await updateTask(tx, task, { observed: false, enteredStepAt: tx.now });
  announceStanding(tx, before, task);
  const workflow = await lockWorkflow(tx, task);
  if ((await freeSlots(tx.db, findStep(workflow, task.stepId), task.id)) <= 0)
    await transition(tx, workflow, task, { type: 'queue' }, byRule);
}
