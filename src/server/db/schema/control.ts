import { sql } from 'drizzle-orm';
import { index, integer, jsonb, pgTable, primaryKey, text, timestamp, unique } from 'drizzle-orm/pg-core';
import type { Channel } from '@/domain/access';
import type { AttemptEnding, AttemptState } from '@/domain/attempt-lifecycle';
import type { BudgetName, Spent } from '@/domain/budget';
import type { ApprovalOutcome, ControlAction, PlannedConditions, Terms } from '@/domain/control';
import { cascade, counter, id, ordinal, time } from './columns';
import { taskId } from './tasks';
import { projectId } from './team';

const optionalTime = () => timestamp({ withTimezone: true });

/** A directory in which attempts run in place. */
export const registeredWorkspaces = pgTable(
  'registered_workspaces',
  { projectId: projectId(), id: text().notNull(), revision: counter(), root: text().notNull() },
  (table) => [primaryKey({ columns: [table.projectId, table.id] })],
);

/** A plain command that a contract may name. It speaks no ACP, so it is no agent of a chat. */
export const commandAgents = pgTable(
  'command_agents',
  {
    projectId: projectId(),
    id: text().notNull(),
    revision: counter(),
    name: text().notNull(),
    argv: jsonb().$type<string[]>().notNull(),
    envNames: jsonb().$type<string[]>().notNull(),
  },
  (table) => [primaryKey({ columns: [table.projectId, table.id] })],
);

export const contractAttempts = pgTable(
  'contract_attempts',
  {
    id: id(),
    projectId: projectId(),
    taskId: taskId(),
    ordinal: ordinal(),
    /** A contract is its terms, which each of its attempts carries. */
    contractId: text().notNull(),
    number: integer().notNull(),
    terms: jsonb().$type<Terms>().notNull(),
    frozen: jsonb().$type<PlannedConditions>().notNull(),
    /** That of its latest control record. */
    revision: counter(),
    stage: text().$type<AttemptState['stage']>().notNull(),
    approval: text().$type<AttemptState['approval']>().notNull(),
    ending: text().$type<AttemptEnding>(),
    approvalId: text(),
    /** The directory or workspace that it holds while it runs, and the files there just before. */
    place: text(),
    treeBefore: text(),
    sessionId: text().unique(),
    generation: integer(),
    spent: jsonb().$type<Spent>().notNull().default({}),
    exhausted: text().$type<BudgetName>(),
    exitCode: integer(),
    output: text().notNull().default(''),
    createdAt: time(),
    startedAt: optionalTime(),
    endedAt: optionalTime(),
  },
  (table) => [
    unique().on(table.contractId, table.number),
    index().on(table.taskId, table.ordinal),
    index().on(table.projectId, table.ordinal),
    index('contract_attempts_open_index').on(table.projectId).where(sql`${table.stage} <> 'ended'`),
  ],
);

/** Never updated. */
export const approvals = pgTable(
  'approvals',
  {
    id: id(),
    projectId: projectId(),
    attemptId: text()
      .notNull()
      .references(() => contractAttempts.id, cascade),
    requestedBy: text().notNull(),
    createdAt: time(),
    expiresAt: time(),
  },
  (table) => [index().on(table.attemptId)],
);

/** Never updated. Its key is what lets an approval be settled only once. */
export const approvalOutcomes = pgTable('approval_outcomes', {
  approvalId: id().references(() => approvals.id, cascade),
  projectId: projectId(),
  outcome: text().$type<ApprovalOutcome>().notNull(),
  by: text(),
  channel: text().$type<Channel>(),
  note: text().notNull().default(''),
});

/** Append-only, and kept when its task is deleted. */
export const controlRecords = pgTable(
  'control_records',
  {
    projectId: projectId(),
    ordinal: ordinal(),
    subject: text().$type<'workspace' | 'agent' | 'attempt'>().notNull(),
    subjectId: text().notNull(),
    revision: integer().notNull(),
    action: text().$type<ControlAction>().notNull(),
    /** Null when Taskproof acted by itself. */
    by: text(),
    channel: text().$type<Channel>(),
    requestKey: text(),
    createdAt: time(),
  },
  (table) => [
    primaryKey({
      name: 'control_records_pk',
      columns: [table.projectId, table.subject, table.subjectId, table.revision],
    }),
    index().on(table.projectId, table.ordinal),
  ],
);
