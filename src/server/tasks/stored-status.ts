// A task's row keeps a copy of its status and its needs, so that lists and Needs you can filter and count in SQL.
import { isDeepStrictEqual } from 'node:util';
import { and, asc, eq, inArray, isNull, ne, or } from 'drizzle-orm';
import type { StoredNeed } from '@/domain/inbox';
import { limits } from '@/domain/limits';
import type { Dependency, Task } from '@/domain/task';
import { needsOf } from '@/domain/task-needs';
import { statusOf } from '@/domain/task-status';
import type { Db } from '../db/database';
import { dependencies, tasks } from '../db/schema/tasks';
import type { EventLog } from '../live/event-log';
import { readTasks } from './task-view';

type StoredStatus = Pick<typeof tasks.$inferSelect, 'status' | 'needs'>;

/** The task's dependencies that cannot complete unless a person steps in. */
export const listStuckDependencies = (db: Db, taskId: string): Promise<Dependency[]> =>
  db
    .select({ id: dependencies.id, task: { id: tasks.id, title: tasks.title, state: tasks.state } })
    .from(dependencies)
    .leftJoin(tasks, eq(tasks.id, dependencies.onTaskId))
    .where(
      and(
        eq(dependencies.taskId, taskId),
        or(
          isNull(tasks.id),
          inArray(tasks.state, ['failed', 'cancelled']),
          and(eq(tasks.archived, true), ne(tasks.state, 'completed')),
        ),
      ),
    )
    .orderBy(asc(dependencies.ordinal));

/** A need that the task had before keeps its time, unless it is now for someone new. */
async function deriveStatus(db: Db, task: Task, before: StoredNeed[] | null, now: string): Promise<StoredStatus> {
  const isStuck = task.awaitsDependencies && (await listStuckDependencies(db, task.id)).length > 0;
  const needs = needsOf({ ...task, isStuck }).map((need) => {
    const earlier = before?.find(({ kind }) => kind === need.kind);
    const isForOthers = need.personIds?.some((id) => !earlier?.personIds?.includes(id));
    return { ...need, since: earlier && !isForOthers ? earlier.since : now };
  });
  return { status: statusOf(task), needs: needs.length > 0 ? needs : null };
}

/** Returns whether Needs you may now read differently. The caller holds the task's lock. */
export async function storeStatus(db: Db, task: Task, before: StoredStatus, now: Date) {
  const after = await deriveStatus(db, task, before.needs, now.toISOString());
  if (!isDeepStrictEqual(before, after)) await db.update(tasks).set(after).where(eq(tasks.id, task.id));
  // The rows of a repeating task's runs follow its assignee.
  return before.needs !== null || after.needs !== null || task.schedule !== null;
}

/** For the tasks of an earlier release. It runs before anything else can change a task. */
export async function storeMissingStatuses(log: EventLog) {
  const isMissing = and(isNull(tasks.status), eq(tasks.archived, false), eq(tasks.observed, false));
  while ((await log.db.$count(tasks, isMissing)) > 0) {
    await log.commit(async ({ db }) => {
      for (const task of await readTasks(db, isMissing, { offset: 0, limit: limits.largestPage })) {
        await storeStatus(db, task, { status: null, needs: null }, new Date(task.updatedAt));
      }
    });
  }
}
