import { jsonb, pgTable, primaryKey, text } from 'drizzle-orm/pg-core';
import type { SyncReport } from '@/domain/workflow-sync';
import { id, time } from './columns';
import { projectId } from './team';

export const workflowSources = pgTable('workflow_sources', {
  id: id(),
  projectId: projectId().unique(),
  repository: text().notNull(),
  branch: text().notNull(),
  folder: text().notNull(),
  report: jsonb().$type<SyncReport>(),
});

/** One marker for each row of a Kandev database that was imported. It outlives the workflow that it made. */
export const kandevImports = pgTable(
  'kandev_imports',
  { projectId: projectId(), origin: text().notNull(), importedAt: time() },
  (table) => [primaryKey({ columns: [table.projectId, table.origin] })],
);
