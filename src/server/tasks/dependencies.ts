import { and, asc, eq, inArray } from 'drizzle-orm';
import { newId } from '@/common/id';
import { AppError } from '@/domain/error';
import { refuseForkCode, refuseProvingTask } from '@/domain/intake';
import { limits } from '@/domain/limits';
import { phrase } from '@/domain/phrase';
import { refuseEntrant } from '@/domain/race-refusals';
import { followsSchedule } from '@/domain/run';
import { type Dependency, isActive } from '@/domain/task';
import type { Db } from '../db/database';
import { launches } from '../db/schema/sessions';
import { dependencies, tasks } from '../db/schema/tasks';
import type { Tx } from '../live/event-log';
import { lockProject } from '../team/projects';
import { findStep, lockWorkflow } from '../workflows/workflows';
import { inheritWork } from '../workspaces/plan';
import { announceStatus, lockTask, refuseObserved, type TaskRow, updateTask } from './task-row';
import { byRule, transition } from './transition';

const selectDependencies = (db: Db, taskId: string) =>
  db
    .select({
      id: dependencies.id,
      task: { id: tasks.id, title: tasks.title, state: tasks.state },
      workspaceId: tasks.workspaceId,
    })
    .from(dependencies)
    .leftJoin(tasks, eq(tasks.id, dependencies.onTaskId))
    .where(eq(dependencies.taskId, taskId))
    .orderBy(asc(dependencies.ordinal));

export const listDependencies = async (db: Db, taskId: string): Promise<Dependency[]> =>
  (await selectDependencies(db, taskId)).map(({ id, task }) => ({ id, task }));

export const listDependants = (db: Db, taskId: string) =>
  db
    .select({ id: tasks.id, title: tasks.title, state: tasks.state })
    .from(dependencies)
    .innerJoin(tasks, eq(tasks.id, dependencies.taskId))
    .where(eq(dependencies.onTaskId, taskId))
    .orderBy(asc(dependencies.ordinal));

/** Stores that the task comes after the others, and makes it wait if one of them is not completed. */
export async function addDependencies(tx: Tx, task: TaskRow, onTaskIds: string[]) {
  const { id: taskId, projectId } = task;
  for (const onTaskId of new Set(onTaskIds)) {
    // Lock the other task. Otherwise it could complete before this commits, and never release this one.
    const other = await lockTask(tx, projectId, onTaskId);
    refuseObserved(other);
    refuseForkCode(other);
    refuseEntrant(other, phrase`is never completed`);
    await tx.db
      .insert(dependencies)
      .values({ id: newId('dependency'), projectId, taskId, onTaskId })
      .onConflictDoNothing();
  }
  const { all, areMet } = await inheritIfMet(tx, task);
  if (all.length > limits.dependenciesPerTask) {
    throw new AppError('validation', phrase`A task can wait for at most ${limits.dependenciesPerTask} others.`);
  }
  if (!areMet) await updateTask(tx, task, { awaitsDependencies: true, awaitsSlot: false });
}

export async function addLaterDependency(tx: Tx, task: TaskRow, onTaskId: string) {
  refuseObserved(task);
  refuseProvingTask(task, phrase`cannot wait for another`);
  refuseEntrant(task, phrase`cannot wait for another`);
  const hasRaced = task.race !== null && task.race.status !== 'waiting';
  if (!isActive(task.state) || hasRaced || (await tx.db.$count(launches, eq(launches.taskId, task.id))) > 0) {
    throw new AppError('precondition', phrase`This task has already started, so it cannot wait for another.`);
  }
  if (followsSchedule(task))
    throw new AppError('precondition', phrase`This task starts by its schedule, so it cannot wait for another.`);
  await lockProject(tx, task.projectId);
  if (await dependsOn(tx.db, onTaskId, task.id)) {
    throw new AppError('validation', phrase`That would be a cycle: the task would end up waiting for itself.`);
  }
  const before = { ...task };
  await addDependencies(tx, task, [onTaskId]);
  announceStatus(tx, before, task);
}

export async function removeDependency(tx: Tx, task: TaskRow, id: string) {
  await tx.db.delete(dependencies).where(and(eq(dependencies.taskId, task.id), eq(dependencies.id, id)));
  await releaseIfFree(tx, task);
}

/** Lets a waiting task enter its step, once all of its dependencies are completed. */
export async function releaseIfFree(tx: Tx, task: TaskRow) {
  if (!task.awaitsDependencies || task.archived || !isActive(task.state)) return;
  const { areMet } = await inheritIfMet(tx, task);
  if (!areMet) return;
  await updateTask(tx, task, { awaitsDependencies: false });
  const workflow = await lockWorkflow(tx, task);
  await transition(tx, workflow, task, { type: 'admit', step: findStep(workflow, task.stepId) }, byRule);
}

/** Reads the dependencies. If all are completed, the task's workspace is set to start from their work. */
async function inheritIfMet(tx: Tx, task: TaskRow) {
  const all = await selectDependencies(tx.db, task.id);
  const areMet = all.every((dependency) => dependency.task?.state === 'completed');
  if (areMet && !task.borrowsWorkspace) {
    await inheritWork(
      tx,
      task.workspaceId,
      all.flatMap(({ workspaceId }) => workspaceId ?? []),
    );
  }
  return { all, areMet };
}

/** Whether the first task is the second, or waits for it directly or through others. */
async function dependsOn(db: Db, fromId: string, goalId: string) {
  const seen = new Set([fromId]);
  for (let frontier = [fromId]; frontier.length > 0; ) {
    const edges = await db.select().from(dependencies).where(inArray(dependencies.taskId, frontier));
    frontier = edges.flatMap(({ onTaskId }) => (onTaskId && !seen.has(onTaskId) ? [onTaskId] : []));
    for (const id of frontier) seen.add(id);
  }
  return seen.has(goalId);
}
