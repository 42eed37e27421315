import { index, integer, jsonb, pgTable, text } from 'drizzle-orm/pg-core';
import type { Attention, AttentionTotals } from '@/domain/attention';
import type { CheckSpec } from '@/domain/check';
import type { EvidenceAuthor, EvidenceBody, Source } from '@/domain/evidence';
import { cascade, id, ordinal, time } from './columns';
import { taskId, tasks } from './tasks';
import { projectId } from './team';
import { repositories } from './workspaces';

/** Each belongs to a repository or to a task. */
export const checks = pgTable(
  'checks',
  {
    id: id(),
    projectId: projectId(),
    ordinal: ordinal(),
    repositoryId: text().references(() => repositories.id, cascade),
    taskId: text().references(() => tasks.id, cascade),
    spec: jsonb().$type<CheckSpec>().notNull(),
  },
  (table) => [index().on(table.taskId), index().on(table.repositoryId)],
);

/** Append-only. */
export const evidence = pgTable(
  'evidence',
  {
    id: id(),
    projectId: projectId(),
    taskId: taskId(),
    ordinal: ordinal(),
    source: text().$type<Source>().notNull(),
    body: jsonb().$type<EvidenceBody>().notNull(),
    by: jsonb().$type<EvidenceAuthor>(),
    tree: text(),
    output: text(),
    createdAt: time(),
  },
  (table) => [index().on(table.taskId, table.ordinal)],
);

/** Derived from each task as it changes. A row outlives its task for a moment, so that the totals can drop it. */
export const attention = pgTable(
  'attention',
  {
    taskId: id(),
    projectId: projectId(),
    title: text().notNull(),
    /** Failed checks and steps share the first. */
    rank: integer().notNull(),
    reason: jsonb().$type<Attention>().notNull(),
    digest: text().notNull(),
    since: time(),
  },
  (table) => [index().on(table.projectId, table.rank, table.since.desc().nullsFirst(), table.taskId)],
);

/** Kept in step with `attention`, so that no request has to count it. */
export const attentionTotals = pgTable('attention_totals', {
  projectId: projectId().primaryKey(),
  totals: jsonb().$type<AttentionTotals>().notNull(),
});
