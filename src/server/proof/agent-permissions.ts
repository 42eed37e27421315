// What an agent's tools may do. An agent reads its whole project, and changes only its own task and its subtasks.
import type { AgentActor } from '@/domain/access';
import { AppError, noSuchTask } from '@/domain/error';
import { policyOf } from '@/domain/session-policy';
import { isActive } from '@/domain/task';
import type { Tx } from '../live/event-log';
import { drivesTask, requireSession } from '../sessions/chat';
import { findTaskRow, lockTask, type TaskRow } from '../tasks/task-row';

export function refuseWhilePlanning({ planFirst }: { planFirst: boolean }) {
  if (planFirst)
    throw new AppError('precondition', 'A person wants to approve a plan first. Give your plan, and end your turn.');
}

export async function refuseDelegation({ db }: Tx, agent: AgentActor) {
  const session = await requireSession(db, agent.projectId, agent);
  refuseWhilePlanning(session);
  if ((await findTaskRow(db, agent.projectId, agent.taskId)).entrantOfId)
    throw new AppError('forbidden', 'This task is yours alone. Do the work, and end your turn.');
  if (!policyOf(session).mayDelegate)
    throw new AppError('forbidden', 'Under a contract you cannot hand work to another agent. Do it, or ask a person.');
}

/** No agent reads or writes to another's entrant, so that rivals cannot copy from each other. */
export function refuseOthersEntrant(agent: AgentActor, task: TaskRow) {
  if (task.entrantOfId && task.id !== agent.taskId) throw noSuchTask(task.id);
  return task;
}

/** `steers`: the change affects the task's state, which only the chat that drives it, or its parent's agent, may do. */
export async function lockToChange(tx: Tx, agent: AgentActor, taskId: string, { steers }: { steers: boolean }) {
  const task = refuseOthersEntrant(agent, await lockTask(tx, agent.projectId, taskId));
  const isOwn = task.id === agent.taskId;
  if (!isOwn && task.parentId !== agent.taskId)
    throw new AppError('forbidden', 'You can change only your own task and its subtasks.');
  if (steers && !isActive(task.state)) throw new AppError('precondition', `The task is already ${task.state}.`);
  if (steers && isOwn && !(await drivesTask(tx.db, agent.sessionId, task))) {
    throw new AppError(
      'forbidden',
      'This chat does not drive the task, so it cannot move, complete, block or close it.',
    );
  }
  return task;
}
