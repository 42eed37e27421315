import { index, integer, jsonb, pgTable, text, unique } from 'drizzle-orm/pg-core';
import type { Kept, RequestedProfile, Step, Workflow } from '@/domain/workflow';
import { cascade, counter, flag, id, ordinal } from './columns';
import { projectId } from './team';

const kept = () => jsonb().$type<Kept>().notNull();

export const workflows = pgTable(
  'workflows',
  {
    id: id(),
    projectId: projectId(),
    ordinal: ordinal(),
    revision: counter(),
    name: text().notNull(),
    description: text().notNull(),
    prompt: text().notNull(),
    profile: jsonb().$type<RequestedProfile>(),
    kept: kept(),
    synced: jsonb().$type<Workflow['synced']>(),
  },
  (table) => [unique().on(table.projectId, table.name)],
);

export const steps = pgTable(
  'steps',
  {
    id: id(),
    projectId: projectId(),
    workflowId: text()
      .notNull()
      .references(() => workflows.id, cascade),
    /** Null only inside the change that deletes the step, while its tasks leave. */
    position: integer(),
    name: text().notNull(),
    color: text().notNull(),
    prompt: text().notNull(),
    profile: jsonb().$type<RequestedProfile>(),
    isStart: flag(),
    allowManualMove: flag(),
    showInCommandPanel: flag(),
    autoArchiveAfterHours: counter(),
    requiresSignal: flag(),
    stopCompletesTurn: flag(),
    wipLimit: counter(),
    pullFromStepId: text(),
    completeTaskOnEnter: flag(),
    events: jsonb().$type<Step['events']>().notNull(),
    kept: kept(),
  },
  (table) => [index().on(table.workflowId)],
);
