import { and, eq, exists, gt, min, type SQL, sql } from 'drizzle-orm';
import type { SlotPurpose } from '@/domain/capacity';
import { noSuchTask } from '@/domain/error';
import type { RunnerMachine } from '@/domain/runner';
import { policyOf } from '@/domain/session-policy';
import type { Db } from '../db/database';
import { runners } from '../db/schema/runners';
import { queuedMessages, sessions } from '../db/schema/sessions';
import { tasks } from '../db/schema/tasks';
import { placementId, workspaces } from '../db/schema/workspaces';
import type { SlotClaim } from './slot-queue';

type SessionRow = typeof sessions.$inferSelect;

export type JobPurpose = Exclude<SlotPurpose, 'agent'>;

export interface RunnerSlots {
  id: string;
  counts: RunnerMachine['slots'];
}

/** A claim, with what it takes to show it. */
export interface WorkClaim extends SlotClaim {
  /** Null if its workspace is on the server or in a container, or is not placed yet. */
  runner: RunnerSlots | null;
  isInContainer: boolean;
  purpose: SlotPurpose;
  projectId: string;
  workspaceId: string;
  sessionId: string | null;
  title: string;
}

/** A run's or a contract's time is running, and each has limits of its own. */
export function hasDeadline(session: SessionRow) {
  const { run, hasBudget } = policyOf(session);
  return run !== null || hasBudget;
}

/** Null if the task was deleted. */
export async function readAgentClaim(db: Db, session: SessionRow): Promise<WorkClaim | null> {
  const task = await readTask(db, session.taskId);
  if (!task) return null;
  const [queued] = await db
    .select({ first: min(queuedMessages.ordinal) })
    .from(queuedMessages)
    .where(eq(queuedMessages.sessionId, session.id));
  return {
    ...task.claim,
    purpose: 'agent',
    sessionId: session.id,
    parentTaskId: task.parentId,
    goesFirst: task.hasHadTurn,
    // Without a message, a person pressed Resume and is looking at the screen.
    rank: queued?.first ?? 0,
    neverWaits: hasDeadline(session),
  };
}

export async function readJobClaim(db: Db, taskId: string, purpose: JobPurpose): Promise<WorkClaim> {
  const task = await readTask(db, taskId);
  if (!task) throw noSuchTask(taskId);
  return {
    ...task.claim,
    purpose,
    sessionId: null,
    // No job waits for another task.
    parentTaskId: null,
    goesFirst: purpose !== 'baseline',
    rank: task.createdAt.getTime(),
    neverWaits: task.runsAttempt || task.isInRun,
  };
}

async function readTask(db: Db, taskId: string) {
  const hasSession = (condition: SQL) =>
    exists(
      db
        .select({ id: sessions.id })
        .from(sessions)
        .where(and(eq(sessions.taskId, taskId), condition)),
    ).mapWith(Boolean);
  const [row] = await db
    .select({
      projectId: tasks.projectId,
      workspaceId: tasks.workspaceId,
      title: tasks.title,
      assigneeId: tasks.assigneeId,
      parentId: tasks.parentId,
      createdAt: tasks.createdAt,
      runsAttempt: tasks.runsAttempt,
      hasHadTurn: hasSession(gt(sessions.turns, 0)),
      isInRun: hasSession(sql`${sessions.seat}->>'isOpen' = 'true'`),
      placement: workspaces.placement,
      machine: runners.machine,
    })
    .from(tasks)
    .innerJoin(workspaces, eq(workspaces.id, tasks.workspaceId))
    .leftJoin(runners, eq(runners.id, placementId))
    .where(eq(tasks.id, taskId));
  if (!row) return null;
  const { projectId, workspaceId, title, assigneeId, placement, machine, ...facts } = row;
  const person = `${projectId} ${assigneeId ?? ''}`;
  const runner = placement && machine && { id: placement.id, counts: machine.slots };
  const isInContainer = placement?.kind === 'container';
  return { ...facts, claim: { projectId, taskId, workspaceId, title, person, runner, isInContainer } };
}
