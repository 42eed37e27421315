import { type Actor, type Person, requireRole } from '@/domain/access';
import type { TaskCommand } from '@/domain/task-input';
import type { EventLog, Tx } from '../live/event-log';
import { commitOnce } from '../live/request-key';
import { lockTask, readTask, type TaskRow } from './task-row';

export type TaskWork<Result = void> = (tx: Tx, task: TaskRow, person: Person) => Promise<Result>;

/** A member's command on one task: under the task's lock, and once per request key. */
export function commitOnTask<Result extends object>(
  log: EventLog,
  actor: Actor,
  operation: string,
  input: TaskCommand,
  work: TaskWork<Result>,
) {
  requireRole(actor, 'member');
  const { projectId } = actor;
  return commitOnce(log, { projectId, operation, input }, async (tx) =>
    work(tx, await lockTask(tx, projectId, input.taskId), actor),
  );
}

/** The same, for a command whose answer is the task as it then stands. */
export async function changeTask(log: EventLog, actor: Actor, operation: string, input: TaskCommand, work: TaskWork) {
  await commitOnTask(log, actor, operation, input, async (tx, task, person) => {
    await work(tx, task, person);
    return {};
  });
  return readTask(log.db, actor.projectId, input.taskId);
}
