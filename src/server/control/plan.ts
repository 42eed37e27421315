import { newId } from '@/common/id';
import type { Person } from '@/domain/access';
import { plannedState } from '@/domain/attempt-lifecycle';
import type { Terms } from '@/domain/control';
import { taskHasEnded } from '@/domain/error';
import { firstLine } from '@/domain/first-line';
import { refuseProvingTask } from '@/domain/intake';
import { phrase } from '@/domain/phrase';
import { refuseEntrant, refuseUndecidedRace } from '@/domain/race-refusals';
import { isActive } from '@/domain/task';
import { createTaskInput } from '@/domain/task-input';
import { only } from '../db/database';
import { contractAttempts } from '../db/schema/control';
import type { Tx } from '../live/event-log';
import { createTask } from '../tasks/create-task';
import { lockTask, refuseArchived, type TaskRow, updateTask } from '../tasks/task-row';
import { type AttemptRow, showOnTask } from './attempt-row';
import { type Author, appendRecord } from './records';

export function refuseClosedTask(task: TaskRow) {
  refuseArchived(task);
  if (!isActive(task.state)) throw taskHasEnded(task.state);
}

/** A task for a contract that names none. Its workflow starts no agent for it. */
export async function createContractTask(
  tx: Tx,
  person: Person,
  terms: Terms,
  folders: { root: string; folder?: string },
) {
  const { objective, agentId } = terms;
  // A task is created with an ACP profile, which a plain command is not; a shipped one stands in until the next line.
  const input = createTaskInput.parse({
    title: firstLine(objective),
    prompt: objective,
    agentId: 'demo',
  });
  const task = await lockTask(
    tx,
    person.projectId,
    await createTask(tx, person, input, { ...folders, sources: [], idle: true }),
  );
  await updateTask(tx, task, { agentId });
  return task;
}

export async function planAttempt(
  tx: Tx,
  task: TaskRow,
  {
    needsApproval,
    ...plan
  }: Pick<AttemptRow, 'contractId' | 'number' | 'terms' | 'frozen'> & { needsApproval: boolean },
  author: Author,
) {
  refuseClosedTask(task);
  refuseProvingTask(task, phrase`runs no attempt`);
  refuseEntrant(task, phrase`runs no attempt`);
  refuseUndecidedRace(task);
  const row = {
    id: newId('attempt'),
    projectId: task.projectId,
    taskId: task.id,
    revision: 1,
    createdAt: tx.now,
    ...plan,
    ...plannedState(needsApproval),
  };
  const attempt = only(await tx.db.insert(contractAttempts).values(row).returning());
  await appendRecord(tx, 'attempt', attempt, plan.number === 1 ? 'plan' : 'retry', author);
  await showOnTask({ tx, task, attempt });
  return attempt.id;
}
