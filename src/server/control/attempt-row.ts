import { and, desc, eq, inArray, ne, sql } from 'drizzle-orm';
import { type AttemptEvent, advanceAttempt, controlOf, executionOf } from '@/domain/attempt-lifecycle';
import { AppError } from '@/domain/error';
import { phrase } from '@/domain/phrase';
import type { Db } from '../db/database';
import { approvals, contractAttempts } from '../db/schema/control';
import { launches } from '../db/schema/sessions';
import type { Tx } from '../live/event-log';
import { projectStream } from '../live/stream';
import { lockTask, publishTask, type TaskRow, tryLockTask, updateTask } from '../tasks/task-row';
import { lockProject } from '../team/projects';
import { type Author, appendRecord } from './records';

export type AttemptRow = typeof contractAttempts.$inferSelect;

/** An attempt and its task, locked within one change. Writes keep both rows up to date. */
export interface LockedAttempt {
  tx: Tx;
  task: TaskRow;
  attempt: AttemptRow;
}

export const isUnfinished = ne(contractAttempts.stage, 'ended');
export const isUnderWay = and(isUnfinished, inArray(contractAttempts.stage, ['running', 'ending']));
export const awaitsDecision = and(isUnfinished, eq(contractAttempts.approval, 'requested'));

export const readAttempt = async (db: Db, id: string): Promise<AttemptRow | undefined> =>
  (await db.select().from(contractAttempts).where(eq(contractAttempts.id, id)))[0];

/** By its own id or an approval's; a contract's or a task's id names its newest attempt. */
export async function findAttempt(db: Db, projectId: string, id: string) {
  const ofApproval = db.select({ id: approvals.attemptId }).from(approvals).where(eq(approvals.id, id));
  const named = new Map([
    ['approval', eq(contractAttempts.id, ofApproval)],
    ['contract', eq(contractAttempts.contractId, id)],
    ['task', eq(contractAttempts.taskId, id)],
  ]).get(id.split('_')[0] ?? '');
  const [attempt] = await db
    .select()
    .from(contractAttempts)
    .where(and(eq(contractAttempts.projectId, projectId), named ?? eq(contractAttempts.id, id)))
    .orderBy(desc(contractAttempts.ordinal))
    .limit(1);
  if (!attempt)
    throw new AppError('not_found', phrase`No attempt goes by ${id}. "taskproof control status" lists them.`);
  return attempt;
}

export async function lockAttempt(tx: Tx, projectId: string, id: string): Promise<LockedAttempt> {
  const task = await lockTask(tx, projectId, (await findAttempt(tx.db, projectId, id)).taskId);
  return { tx, task, attempt: await findAttempt(tx.db, projectId, id) };
}

/** Null once its task is deleted. */
export async function tryLockAttempt(
  tx: Tx,
  { id, taskId }: Pick<AttemptRow, 'id' | 'taskId'>,
): Promise<LockedAttempt | null> {
  const task = await tryLockTask(tx, taskId);
  const attempt = await readAttempt(tx.db, id);
  return task && attempt ? { tx, task, attempt } : null;
}

export async function updateAttempt({ tx, attempt }: LockedAttempt, fields: Partial<AttemptRow>) {
  Object.assign(attempt, fields);
  await tx.db.update(contractAttempts).set(fields).where(eq(contractAttempts.id, attempt.id));
  publishTask(tx, attempt.taskId);
}

/** The only way that an attempt's state changes. Returns false if the event does not apply. */
export async function applyToAttempt(locked: LockedAttempt, event: AttemptEvent, author?: Author) {
  const { tx, attempt } = locked;
  const next = advanceAttempt(attempt, event);
  if (!next) return false;
  if ((attempt.approval === 'requested') !== (next.approval === 'requested')) publishApprovals(tx, attempt.projectId);
  await updateAttempt(locked, {
    ...next,
    revision: attempt.revision + 1,
    startedAt: event.type === 'launch' ? tx.now : attempt.startedAt,
    endedAt: next.ending ? (attempt.endedAt ?? tx.now) : null,
  });
  await appendRecord(tx, 'attempt', attempt, event.type, author);
  await showOnTask(locked);
  return true;
}

/** Keeps the task's execution and control axes in step. An attempt counts as execution from its launch. */
export async function showOnTask({ tx, task, attempt }: LockedAttempt) {
  if (attempt.startedAt) {
    const execution = executionOf(attempt);
    await tx.db
      .insert(launches)
      .values({ projectId: task.projectId, taskId: task.id, governedId: attempt.id, execution, createdAt: tx.now })
      .onConflictDoUpdate({ target: launches.governedId, set: { execution, ordinal: sql`default` } });
  }
  const { stage, approval, ending } = contractAttempts;
  const all = await tx.db
    .select({ stage, approval, ending })
    .from(contractAttempts)
    .where(eq(contractAttempts.taskId, task.id))
    .orderBy(desc(contractAttempts.ordinal));
  const controls = all.map(controlOf);
  await updateTask(tx, task, {
    control: controls.find((control) => control === 'awaiting_approval') ?? controls[0] ?? 'ready',
    runsAttempt: all.some((other) => executionOf(other) === 'running'),
  });
}

export const countOpenApprovals = (db: Db, projectId: string) =>
  db.$count(contractAttempts, and(eq(contractAttempts.projectId, projectId), awaitsDecision));

export function publishApprovals(tx: Tx, projectId: string) {
  tx.beforeCommit(`approvals ${projectId}`, async () => {
    await lockProject(tx, projectId);
    tx.emit(projectStream(projectId), { type: 'approvals.put', open: await countOpenApprovals(tx.db, projectId) });
  });
}
