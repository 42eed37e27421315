import { and, asc, eq, isNull } from 'drizzle-orm';
import { AppError, fieldError } from '@/domain/error';
import { phrase } from '@/domain/phrase';
import {
  isNodeOpen,
  isRunOpen,
  type NodeDefinition,
  type NodeTurn,
  type RunPlan,
  type RunQuestion,
} from '@/domain/run';
import { storable } from '@/domain/storable';
import type { Db } from '../db/database';
import { nodes, runs } from '../db/schema/runs';
import type { Tx } from '../live/event-log';
import { publishTask, type TaskRow, tryLockTask } from '../tasks/task-row';
import { lockScheduled, type Scheduled, summarise } from './schedule-row';

export type RunRow = typeof runs.$inferSelect;
export type NodeRow = typeof nodes.$inferSelect & { definition: NodeDefinition };

/** A run with all that belongs to it, locked within one change. Writes keep these copies up to date. */
export interface LockedRun extends Scheduled {
  run: RunRow;
  /** The run's own. The schedule's may have been edited since. */
  plan: RunPlan;
  nodes: NodeRow[];
  /** The task whose workspace and chats the run uses; undefined once that is deleted. */
  workTask: TaskRow | undefined;
}

export const noSuchRun = (id: string) => new AppError('not_found', phrase`There is no run ${id}.`);

export async function readNodes(db: Db, runId: string, plan: RunPlan): Promise<NodeRow[]> {
  const rows = await db.select().from(nodes).where(eq(nodes.runId, runId)).orderBy(asc(nodes.position));
  return rows.flatMap((row) =>
    plan.nodes.slice(row.position, row.position + 1).map((definition) => ({ ...row, definition })),
  );
}

export async function lockRun(tx: Tx, runId: string): Promise<LockedRun | undefined> {
  const read = async () => (await tx.db.select().from(runs).where(eq(runs.id, runId)))[0];
  const taskId = (await read())?.taskId;
  const scheduled = taskId ? await lockScheduled(tx, taskId) : undefined;
  const run = await read();
  if (!scheduled || !run) return undefined;
  const { workTaskId } = run;
  const workTask = workTaskId === taskId ? scheduled.task : workTaskId ? await tryLockTask(tx, workTaskId) : undefined;
  const plan = run.plan ?? scheduled.schedule.plan;
  return { ...scheduled, run, plan, workTask, nodes: await readNodes(tx.db, runId, plan) };
}

export async function requireRun(tx: Tx, projectId: string, runId: string) {
  const locked = await lockRun(tx, runId);
  if (locked?.run.projectId !== projectId) throw noSuchRun(runId);
  return locked;
}

export async function findOpenRun(db: Db, taskId: string) {
  const [run] = await db
    .select()
    .from(runs)
    .where(and(eq(runs.taskId, taskId), isNull(runs.endedAt)));
  return run;
}

export async function findRetryId(db: Db, runId: string) {
  const [retry] = await db.select({ id: runs.id }).from(runs).where(eq(runs.retryOfId, runId));
  return retry?.id ?? null;
}

export async function findUnreconciledId(db: Db, taskId: string) {
  const [run] = await db
    .select({ id: runs.id })
    .from(runs)
    .where(and(eq(runs.taskId, taskId), eq(runs.needsReconciling, true)));
  return run?.id ?? null;
}

export function findNode({ nodes: all }: Pick<LockedRun, 'nodes'>, nodeId: string) {
  const node = all.find(({ definition }) => definition.id === nodeId);
  if (!node) throw fieldError('nodeId', phrase`this run has no node "${nodeId}".`, 'not_found');
  return node;
}

export const openQuestion = ({ status, questions }: RunRow): RunQuestion | undefined =>
  status === 'waiting_input' ? questions.at(-1) : undefined;

export async function updateRun(locked: LockedRun, fields: Partial<RunRow>) {
  const { tx, run, task } = locked;
  Object.assign(run, fields);
  await tx.db
    .update(runs)
    .set({ ...fields, wakeAt: earliestLimit(locked) })
    .where(eq(runs.id, run.id));
  if (fields.status) await summarise(locked, { id: run.id, status: run.status, hasWarnings: run.hasWarnings });
  else publishTask(tx, task.id);
  tx.raise('timetable_changed', {});
}

export async function updateNode(locked: LockedRun, node: NodeRow, fields: Partial<typeof nodes.$inferSelect>) {
  Object.assign(node, fields);
  const stored = fields.turns ? { ...fields, turns: storable(fields.turns) } : fields;
  await locked.tx.db
    .update(nodes)
    .set(stored)
    .where(and(eq(nodes.runId, node.runId), eq(nodes.position, node.position)));
  await updateRun(locked, {});
}

/** The node's turns, with a change to the latest. */
export const withLatestTurn = ({ turns }: NodeRow, change: Partial<NodeTurn>) =>
  turns.map((turn, index) => (index === turns.length - 1 ? { ...turn, ...change } : turn));

function earliestLimit({ run, nodes: all, schedule }: LockedRun) {
  if (!isRunOpen(run.status)) return null;
  const question = openQuestion(run);
  // A run that waits for room has nothing of its own that would make it notice the task's expiry.
  const limits = question
    ? [question.expiresAt, question.sessionExpiresAt]
    : [
        run.deadline,
        run.starved ? schedule.expiresAt : null,
        ...all.filter(isNodeOpen).map(({ deadline }) => deadline),
      ];
  const times = limits.flatMap((limit) => (limit ? [new Date(limit).getTime()] : []));
  return times.length > 0 ? new Date(Math.min(...times)) : null;
}
