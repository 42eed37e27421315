import { and, eq, isNull, sql } from 'drizzle-orm';
import { AppError, noSuchTask, onlyObserved } from '@/domain/error';
import { phrase } from '@/domain/phrase';
import { awaitsWinner } from '@/domain/race-summary';
import type { Failure, TaskPosition } from '@/domain/task';
import type { StoredReview } from '@/domain/task-review';
import type { Db } from '../db/database';
import { lockOnce } from '../db/held-locks';
import { tasks } from '../db/schema/tasks';
import { workflows } from '../db/schema/workflows';
import type { Tx } from '../live/event-log';
import type { TaskEnd } from '../live/signal';
import { projectStream } from '../live/stream';
import { storeStatus } from './stored-status';
import { readTasks } from './task-view';

export type TaskRow = typeof tasks.$inferSelect;

export const taskIn = (projectId: string, taskId: string) => and(eq(tasks.projectId, projectId), eq(tasks.id, taskId));

/**
 * A task's row is the lock for everything that belongs to it. A move reaches other tasks of its workflow, so that
 * is locked first, unless the change can move nothing.
 */
export async function tryLockTask({ db }: Tx, taskId: string, { mayMove = true } = {}): Promise<TaskRow | undefined> {
  const byId = eq(tasks.id, taskId);
  if (mayMove) {
    const workflowId = db.select({ id: tasks.workflowId }).from(tasks).where(byId);
    await lockOnce(db, `workflow of ${taskId}`, () =>
      db.select({ id: workflows.id }).from(workflows).where(eq(workflows.id, workflowId)).for('no key update'),
    );
  }
  return (await db.select().from(tasks).where(byId).for('no key update'))[0];
}

export async function lockTask(tx: Tx, projectId: string, taskId: string) {
  const task = await tryLockTask(tx, taskId);
  if (task?.projectId !== projectId) throw noSuchTask(taskId);
  return task;
}

export async function findTaskRow(db: Db, projectId: string, taskId: string) {
  const [task] = await db.select().from(tasks).where(taskIn(projectId, taskId));
  if (!task) throw noSuchTask(taskId);
  return task;
}

/** How the task's latest attempt or run went: with a summary it failed, and with null it succeeded. */
export async function noteFailure(tx: Tx, task: TaskRow, of: Failure['of'], summary: string | null) {
  if (summary === null && task.failure === null) return;
  await updateTask(tx, task, { failure: summary === null ? null : { of, summary } });
  tx.raise('proof_changed', { taskId: task.id });
}

export async function readTask(db: Db, projectId: string, taskId: string) {
  const [task] = await readTasks(db, taskIn(projectId, taskId));
  if (!task) throw noSuchTask(taskId);
  return task;
}

export function positionOf({
  stepId,
  state,
  awaitsDependencies,
  awaitsSlot,
  pendingMove,
  blocker,
}: TaskPosition): TaskPosition {
  return { stepId, state, awaitsDependencies, awaitsSlot, pendingMove, blocker };
}

/** Names the task's current stay in its step. A turn that began in an earlier one cannot move it. */
export const currentEntry = ({ stepId, stepEntries }: TaskRow) => `${stepId} ${stepEntries[stepId] ?? 0}`;

/** It is a scheduled task, or holds one run of one. */
export const hasRuns = ({ schedule, runOfId }: TaskRow) => schedule !== null || runOfId !== null;

/** For a query over tasks: it is neither a run's task nor an entrant. */
export const hasOwnCard = and(isNull(tasks.runOfId), isNull(tasks.entrantOfId));

/** For a query over tasks. */
export const isUndecidedRace = sql`(${tasks.race} is not null and ${tasks.race}->>'winner' is null)`;

/** It does not count toward its step's WIP limit. */
export const needsNoSlot = (task: TaskRow) => hasRuns(task) || task.entrantOfId !== null;

/** The race, and not the workflow, says what it does next. */
export const followsRace = (task: TaskRow) => task.entrantOfId !== null || awaitsWinner(task);

/** It has checks or reviews, which count only for the exact files that they were about. */
export const restsOnTree = ({ proof, review }: TaskRow) => proof.checks > 0 || review.decisions.length > 0;

/** Tells parents, dependants, slots and the attention queue of a change. `before` is null for a new task. */
export function announceStatus(tx: Tx, before: TaskRow | null, after: TaskRow) {
  tx.raise('task_status_changed', { before, after: { ...after } });
}

export function announceEnd(tx: Tx, end: TaskEnd) {
  tx.raise('task_ending', end);
  tx.raise('task_ended', end);
}

export function refuseArchived(task: TaskRow) {
  if (task.archived) throw new AppError('precondition', phrase`This task is archived. Unarchive it first.`);
}

export function refuseObserved({ observed }: Pick<TaskRow, 'observed'>) {
  if (observed) throw onlyObserved();
}

/** Writes the fields, and keeps the locked row in step with them. */
export async function updateTask(tx: Tx, task: TaskRow, fields: Partial<TaskRow>) {
  Object.assign(task, fields);
  await tx.db.update(tasks).set(fields).where(eq(tasks.id, task.id));
  publishTask(tx, task.id);
}

export const updateReview = (tx: Tx, task: TaskRow, changes: Partial<StoredReview>) =>
  updateTask(tx, task, { review: { ...task.review, ...changes } });

/** Has the task, as it stands at the end of this change, sent to everyone in its project. */
export function publishTask(tx: Tx, taskId: string, { isChange = true } = {}) {
  tx.beforeCommit(`task ${taskId}`, async () => {
    const [row] = await tx.db
      .update(tasks)
      .set({ revision: sql`${tasks.revision} + 1`, updatedAt: isChange ? tx.now : undefined })
      .where(eq(tasks.id, taskId))
      .returning({ projectId: tasks.projectId, status: tasks.status, needs: tasks.needs });
    if (!row) return;
    const { projectId, ...stored } = row;
    const task = await readTask(tx.db, projectId, taskId);
    const changesInbox = await storeStatus(tx.db, task, stored, tx.now);
    tx.emit(projectStream(projectId), { type: 'task.put', task, changesInbox });
    tx.raise('task_published', { projectId, task });
  });
}
