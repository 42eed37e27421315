import { type AnyPgColumn, index, jsonb, pgTable, text, unique } from 'drizzle-orm/pg-core';
import type { Channel } from '@/domain/access';
import type { Control, Outcome, Place, Rollup, TaskState } from '@/domain/task';
import type { Cause } from '@/domain/transition';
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
    workflowId: text()
      .notNull()
      .references(() => workflows.id),
    stepId: text()
      .notNull()
      .references(() => steps.id),
    state: text().$type<TaskState>().notNull(),
    awaitsDependencies: flag(),
    awaitsSlot: flag(),
    /** Whose move it is that waits for a slot. */
    queuedBy: jsonb().$type<Cause>(),
    pendingMove: jsonb().$type<Place['pendingMove']>(),
    /** How often it has entered each step. */
    stepEntries: jsonb().$type<Record<string, number>>().notNull().default({}),
    /** Since a person last moved it or wrote to its agent. */
    automaticMoves: counter(),
    subtasks: jsonb().$type<Rollup>().notNull().default({ total: 0, completed: 0, open: 0 }),
    subtasksEndedUnseen: flag(),
    outcome: text().$type<Outcome>().notNull().default('unknown'),
    control: text().$type<Control>().notNull().default('ready'),
    workspaceId: text()
      .notNull()
      .references(() => workspaces.id),
    parentId: text().references((): AnyPgColumn => tasks.id, { onDelete: 'set null' }),
    borrowsWorkspace: flag(),
    primarySessionId: text(),
    archived: flag(),
    createdAt: time(),
    updatedAt: time(),
    enteredStepAt: time(),
  },
  (table) => [
    index().on(table.stepId, table.archived, table.enteredStepAt, table.id),
    index().on(table.projectId, table.enteredStepAt, table.id),
    index().on(table.workspaceId),
    index().on(table.parentId),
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
    createdAt: time(),
  },
  (table) => [index().on(table.taskId, table.ordinal)],
);

/** Append-only. */
export const evidence = pgTable(
  'evidence',
  {
    id: id(),
    projectId: projectId(),
    taskId: taskId(),
    source: text().$type<'signed_off'>().notNull(),
    /** The move that was signed off, which names the person and the channel. */
    historyId: text().references(() => history.id, cascade),
    createdAt: time(),
  },
  (table) => [index().on(table.taskId)],
);
