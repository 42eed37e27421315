import { integer, jsonb, pgTable, text, unique } from 'drizzle-orm/pg-core';
import type { StepDefinition } from '@/domain/workflow';

import { cascade, flag, id, ordinal } from './columns';
import { projectId } from './team';

export const workflows = pgTable(
  'workflows',
  { id: id(), projectId: projectId(), ordinal: ordinal(), name: text().notNull() },
  (table) => [unique().on(table.projectId, table.name)],
);

export const steps = pgTable('steps', {
  id: id(),
  projectId: projectId(),
  workflowId: text()
    .notNull()
    .references(() => workflows.id, cascade),
  position: integer().notNull(),
  name: text().notNull(),
  isStart: flag(),
  completeTaskOnEnter: flag(),
  events: jsonb().$type<StepDefinition['events']>().notNull(),
});
