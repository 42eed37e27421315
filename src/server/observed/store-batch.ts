import { and, eq, sql } from 'drizzle-orm';
import { among } from '../db/among';
import { tasks } from '../db/schema/tasks';
import type { Tx } from '../live/event-log';
import { publishTask } from '../tasks/task-row';
import { storeLogs } from '../usage/log-store';
import type { LogSummary } from '../usage/logs/scan';
import { noteSightings } from './observed-sessions';

/** A log's rollups, its marks and its stamp commit together, so a crash neither loses nor repeats any of it. */
export async function storeBatch(tx: Tx, projectId: string, read: LogSummary[]) {
  if (read.length === 0) return;
  const sightings = read.flatMap(({ session, client, isChild }) => (session ? { ...session, client, isChild } : []));
  const rowOf = await noteSightings(tx, projectId, sightings);
  const rows = read.map(({ session, client }) => session && rowOf({ ...session, client }));
  await storeLogs(
    tx.db,
    projectId,
    read.map((summary, index) => ({ ...summary, observedId: rows[index]?.id ?? null })),
  );
  await publishUsageChange(
    tx,
    rows.flatMap((row) => (row?.taskId && !row.hasNewTask ? row.taskId : [])),
  );
}

/**
 * Publishes the tasks that Taskproof controls. Observed tasks only get a new revision, because screens read them again
 * on `usage.changed`.
 */
export async function publishUsageChange(tx: Tx, taskIds: string[]) {
  if (taskIds.length === 0) return;
  const named = among(tasks.id, taskIds);
  await tx.db
    .update(tasks)
    .set({ revision: sql`${tasks.revision} + 1` })
    .where(and(named, eq(tasks.observed, true)));
  const controlled = await tx.db
    .select({ id: tasks.id })
    .from(tasks)
    .where(and(named, eq(tasks.observed, false)));
  for (const { id } of controlled) publishTask(tx, id, { isChange: false });
}
