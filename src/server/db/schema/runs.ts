import { sql } from 'drizzle-orm';
import { index, integer, jsonb, pgTable, primaryKey, text, timestamp, unique } from 'drizzle-orm/pg-core';
import type { Source } from '@/domain/git-state';
import type {
  NodeStatus,
  NodeTurn,
  NodeWarning,
  RunPlan,
  RunQuestion,
  RunStatus,
  RunSummary,
  Schedule,
  ScheduleStatus,
} from '@/domain/run';
import { cascade, counter, flag, id, ordinal, time } from './columns';
import { taskId, tasks } from './tasks';
import { projectId } from './team';

const moment = () => timestamp({ withTimezone: true });

export const schedules = pgTable(
  'schedules',
  {
    taskId: taskId().primaryKey(),
    projectId: projectId(),
    ordinal: ordinal(),
    /** Canonical. */
    workspace: text().notNull(),
    /** What each run's worktree is made from; null if runs work in place. */
    source: jsonb().$type<Source>(),
    requestKey: text().notNull(),
    inputHash: text().notNull(),
    plan: jsonb().$type<RunPlan>().notNull(),
    schedule: jsonb().$type<Schedule>().notNull(),
    status: text().$type<ScheduleStatus>().notNull(),
    /** The cursor: the first slot that has not been dealt with. */
    nextAt: moment(),
    expiresAt: moment(),
    /** When the scheduler must next look at it; null if never. */
    wakeAt: moment(),
    createdAt: time(),
    revision: counter(),
  },
  (table) => [unique().on(table.projectId, table.workspace, table.requestKey), index().on(table.wakeAt)],
);

export const runs = pgTable(
  'runs',
  {
    id: id(),
    projectId: projectId(),
    ordinal: ordinal(),
    taskId: taskId(),
    workTaskId: text().references(() => tasks.id, { onDelete: 'set null' }),
    scheduledAt: time(),
    status: text().$type<RunStatus>().notNull(),
    skippedCount: counter(),
    summary: text(),
    startedAt: moment(),
    endedAt: moment(),
    /** Its time limit. Each wait for a person pushes it back by as long. */
    deadline: moment(),
    /** The earliest limit of the run, its question and its nodes. */
    wakeAt: moment(),
    /** It waits for a free run or node session. */
    starved: flag(),
    coordinatorSessionId: text(),
    steps: counter(),
    questions: jsonb().$type<(RunQuestion & { requestKey: string | null })[]>().notNull().default([]),
    needsReconciling: flag(),
    reconciliation: jsonb().$type<RunSummary['reconciliation']>(),
    /** The plan that it ran, stored when its schedule is edited. Until then the schedule has it. */
    plan: jsonb().$type<RunPlan>(),
    hasWarnings: flag(),
    retryOfId: text(),
  },
  (table) => [
    unique().on(table.taskId, table.scheduledAt),
    unique().on(table.retryOfId),
    index().on(table.projectId, table.ordinal),
    index().on(table.workTaskId),
    index('runs_open_index').on(table.taskId).where(sql`${table.endedAt} is null`),
  ],
);

export const nodes = pgTable(
  'nodes',
  {
    projectId: projectId(),
    runId: text()
      .notNull()
      .references(() => runs.id, cascade),
    position: integer().notNull(),
    status: text().$type<NodeStatus>().notNull(),
    sessionId: text(),
    deadline: moment(),
    turns: jsonb().$type<NodeTurn[]>().notNull().default([]),
    result: text(),
    resultFile: text(),
    reason: text(),
    unreviewed: flag(),
    warnings: jsonb().$type<NodeWarning[]>().notNull().default([]),
    failure: text(),
    carriedOver: flag(),
  },
  (table) => [
    primaryKey({ columns: [table.runId, table.position] }),
    index('nodes_open_index').on(table.runId).where(sql`${table.status} in ('running', 'awaiting_review')`),
  ],
);
