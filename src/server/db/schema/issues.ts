import { integer, jsonb, pgTable, text, unique } from 'drizzle-orm/pg-core';
import type { RefusedIssue } from '@/domain/issue-label';
import { cascade, id } from './columns';
import { tasks } from './tasks';
import { projectId } from './team';
import { repositories } from './workspaces';

/** The issues that became tasks. A row outlives its task, so that a label does not bring a deleted task back. */
export const issues = pgTable(
  'issues',
  {
    id: id(),
    projectId: projectId(),
    repositoryId: text()
      .notNull()
      .references(() => repositories.id, cascade),
    number: integer().notNull(),
    url: text().notNull(),
    taskId: text().references(() => tasks.id, { onDelete: 'set null' }),
  },
  (table) => [unique().on(table.repositoryId, table.number), unique().on(table.taskId)],
);

export type IssueLabelRow = typeof issueLabels.$inferSelect;

/** The label that makes tasks of a repository's issues. If its agent or workflow is removed, it stays, and says so. */
export const issueLabels = pgTable('issue_labels', {
  repositoryId: text()
    .primaryKey()
    .references(() => repositories.id, cascade),
  projectId: projectId(),
  /** New with every change by an owner. A poll that began under an earlier one makes nothing. */
  ticket: text().notNull(),
  label: text().notNull(),
  agentId: text().notNull(),
  workflowId: text().notNull(),
  problem: text(),
  /** The forge is not asked about one of these again until its `updatedAt` is another. */
  refused: jsonb().$type<(RefusedIssue & { updatedAt: string })[]>().notNull().default([]),
});
