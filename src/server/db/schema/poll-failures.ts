import { pgTable, text } from 'drizzle-orm/pg-core';
import { cascade } from './columns';
import { forges } from './forges';
import { projectId } from './team';
import { repositories } from './workspaces';

export const pollFailures = pgTable('poll_failures', {
  repositoryId: text()
    .primaryKey()
    .references(() => repositories.id, cascade),
  projectId: projectId(),
  forgeId: text()
    .notNull()
    .references(() => forges.id, cascade),
  message: text().notNull(),
});
