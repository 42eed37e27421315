import { eq } from 'drizzle-orm';
import type { Person } from '@/domain/access';
import { AppError } from '@/domain/error';
import { phrase } from '@/domain/phrase';
import { workspaces } from '../db/schema/workspaces';
import type { Tx } from '../live/event-log';
import { findStep, lockWorkflow } from '../workflows/workflows';
import { sandboxPlainWorkspace } from '../workspaces/sandbox-choice';
import { freeSlots } from './occupancy';
import { announceStatus, type TaskRow, updateTask } from './task-row';
import { byRule, transition } from './transition';

/** Makes an observed task one that Taskproof controls, in that folder. Its step's entry actions do not run. */
export async function adoptTask(tx: Tx, task: TaskRow, person: Person, folder: string | null) {
  if (!task.observed) return;
  if (folder === null)
    throw new AppError('precondition', phrase`An observed task has no workspace of its own. Name one to work in.`);
  await tx.db.update(workspaces).set({ folder }).where(eq(workspaces.id, task.workspaceId));
  // The folder is read before any agent starts, and a sandboxed agent of another task may have worked in it.
  await sandboxPlainWorkspace(tx, task.workspaceId);
  const before = { ...task };
  await updateTask(tx, task, { observed: false, authorId: person.userId, enteredStepAt: tx.now });
  announceStatus(tx, before, task);
  const workflow = await lockWorkflow(tx, task);
  if ((await freeSlots(tx.db, findStep(workflow, task.stepId), task.id)) <= 0)
    await transition(tx, workflow, task, { type: 'queue' }, byRule);
}
