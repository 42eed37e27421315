import { isNotNull } from 'drizzle-orm';
import { type AnyPgColumn, index, jsonb, pgTable, text, unique } from 'drizzle-orm/pg-core';
import type { Channel } from '@/domain/access';
import type { StoredNeed } from '@/domain/inbox';
import type { ProvenPull, TaskIssue } from '@/domain/intake';
import type { Opening } from '@/domain/opening';
import type { RaceSummary } from '@/domain/race-summary';
import type { ScheduleSummary } from '@/domain/run';
import type { Control, Failure, Outcome, ProofCounts, Rollup, TaskPosition, TaskState } from '@/domain/task';
import { noReview, type StoredReview } from '@/domain/task-review';
import type { TaskStatus } from '@/domain/task-status';
import type { ActivityAction } from '@/domain/team';
import type { Cause, RequestedMove } from '@/domain/transition';
import { cascade, counter, flag, id, ordinal, time } from './columns';
import { projectId, users } from './team';
import { steps, workflows } from './workflows';
import { workspaces } from './workspaces';

export const taskId = () =>
  text()
    .notNull()
    .references(() => tasks.id, cascade);

export const tasks = pgTable(
  'tasks',
  {
    id: id(),
    projectId: projectId(),
    revision: counter(),
    title: text().notNull(),
    prompt: text().notNull(),
    agentId: text().notNull(),
    /** Null if a rule made the task, or an earlier release did. */
    authorId: text().references(() => users.id),
    assigneeId: text().references(() => users.id),
    workflowId: text()
      .notNull()
      .references(() => workflows.id),
    stepId: text()
      .notNull()
      .references(() => steps.id),
    state: text().$type<TaskState>().notNull(),
    awaitsDependencies: flag(),
    awaitsSlot: flag(),
    /** Whose move it is that waits for a slot, the checks or an approval. */
    queuedBy: jsonb().$type<Cause>(),
    pendingMove: jsonb().$type<TaskPosition['pendingMove']>(),
    requestedMove: jsonb().$type<RequestedMove>(),
    blocker: text(),
    /** How often it has entered each step. */
    stepEntries: jsonb().$type<Record<string, number>>().notNull().default({}),
    /** Since a person last moved it or wrote to its agent. */
    automaticMoves: counter(),
    subtasks: jsonb().$type<Rollup>().notNull().default({ total: 0, completed: 0, open: 0 }),
    /** Its subtasks have all ended, and no step of its has acted on that yet. */
    subtasksEndedUnseen: flag(),
    outcome: text().$type<Outcome>().notNull().default('unknown'),
    control: text().$type<Control>().notNull().default('ready'),
    runsAttempt: flag(),
    /** Automatic turns in a row that changed no file. */
    idleTurns: counter(),
    failure: jsonb().$type<Failure>(),
    /** The files as Taskproof last saw them, and as they were when the task was completed. */
    tree: text(),
    provenTree: text(),
    /** The sign-off or override that completed it. */
    decisionId: text(),
    proof: jsonb()
      .$type<ProofCounts>()
      .notNull()
      .default({ checks: 0, passed: 0, failed: 0, findings: 0, evidence: 0 }),
    /** Work for the prover. Each request has a new ticket, and only the latest is answered. */
    proofDue: jsonb().$type<{ ticket: string; stage: 'tree' | 'base'; rerun: boolean }>(),
    runningCheckId: text(),
    review: jsonb().$type<StoredReview>().notNull().default(noReview),
    fixAttempts: counter(),
    /** These two count since a person last wrote to it. */
    fixesSent: counter(),
    agentMessages: counter(),
    /** The tree that the last failure was sent back for. */
    fixTree: text(),
    workspaceId: text()
      .notNull()
      .references(() => workspaces.id),
    parentId: text().references((): AnyPgColumn => tasks.id, { onDelete: 'set null' }),
    schedule: jsonb().$type<ScheduleSummary>(),
    runOfId: text(),
    race: jsonb().$type<RaceSummary>(),
    entrantOfId: text(),
    borrowsWorkspace: flag(),
    opening: jsonb().$type<Opening>(),
    primarySessionId: text(),
    issue: jsonb().$type<TaskIssue>(),
    /** Set for a task that has no agent, and so an empty `agentId`. */
    provesPull: jsonb().$type<ProvenPull>(),
    /** Seen in a client's log, and not ours to move or run until a person adopts it. */
    observed: flag(),
    archived: flag(),
    /** These two are derived whenever the task is published. `needs` is null if it has none. */
    status: text().$type<TaskStatus>(),
    needs: jsonb().$type<StoredNeed[]>(),
    createdAt: time(),
    updatedAt: time(),
    enteredStepAt: time(),
  },
  (table) => [
    index().on(table.stepId, table.observed, table.archived, table.enteredStepAt, table.id),
    index().on(table.projectId, table.enteredStepAt, table.id),
    index().on(table.workspaceId),
    index().on(table.parentId),
    index().on(table.runOfId, table.archived),
    index().on(table.projectId, table.status, table.enteredStepAt, table.id),
    index('tasks_entrants_index').on(table.entrantOfId).where(isNotNull(table.entrantOfId)),
    index('tasks_with_needs_index').on(table.projectId).where(isNotNull(table.needs)),
  ],
);

export const dependencies = pgTable(
  'dependencies',
  {
    id: id(),
    projectId: projectId(),
    ordinal: ordinal(),
    taskId: taskId(),
    onTaskId: text().references(() => tasks.id, { onDelete: 'set null' }),
  },
  (table) => [unique().on(table.taskId, table.onTaskId), index().on(table.onTaskId)],
);

/** What an agent means to do for a task. A task has at most one. */
export const taskPlans = pgTable('task_plans', {
  taskId: taskId().primaryKey(),
  projectId: projectId(),
  title: text().notNull(),
  content: text().notNull(),
  author: text().notNull(),
  updatedAt: time(),
});

export const history = pgTable(
  'history',
  {
    id: id(),
    projectId: projectId(),
    taskId: taskId(),
    ordinal: ordinal(),
    step: text().notNull(),
    state: text().$type<TaskState>().notNull(),
    userId: text().references(() => users.id),
    channel: text().$type<Channel>(),
    /** Set when an agent asked for the change. */
    sessionId: text(),
    signOff: flag(),
    createdAt: time(),
  },
  (table) => [index().on(table.taskId, table.ordinal)],
);

export const activity = pgTable(
  'activity',
  {
    id: id(),
    projectId: projectId(),
    taskId: taskId(),
    ordinal: ordinal(),
    userId: text()
      .notNull()
      .references(() => users.id),
    action: text().$type<ActivityAction>().notNull(),
    subject: text().notNull(),
    createdAt: time(),
  },
  (table) => [index().on(table.taskId, table.ordinal)],
);
