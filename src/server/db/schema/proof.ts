import { index, integer, jsonb, pgTable, primaryKey, text } from 'drizzle-orm/pg-core';
import type { Attention, AttentionTotals } from '@/domain/attention';
import type { CheckRun, CheckSpec } from '@/domain/check';
import type { EvidenceAuthor, EvidenceBody, Source } from '@/domain/evidence';
import type { TestResults } from '@/domain/test-results';
import { cascade, id, ordinal, time } from './columns';
import { sessions } from './sessions';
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
    /** By path, in base64. Kept out of `spec`, which agents and viewers can read. */
    hiddenFiles: jsonb().$type<Record<string, string>>(),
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

/** A check's run on a base commit, which serves every task that starts there. */
export const baselines = pgTable('baselines', {
  /** A digest of the project, the commit, the check and the set-up. */
  id: id(),
  projectId: projectId(),
  run: jsonb().$type<CheckRun>().notNull(),
  results: jsonb().$type<TestResults>(),
  output: text().notNull(),
  createdAt: time(),
});

/** Where a chat shows the result of a turn: under its message at `position`. */
export const checkedTurns = pgTable(
  'checked_turns',
  {
    projectId: projectId(),
    taskId: taskId(),
    sessionId: text()
      .notNull()
      .references(() => sessions.id, cascade),
    position: integer().notNull(),
    /** The files that the turn left. */
    tree: text().notNull(),
    createdAt: time(),
  },
  (table) => [primaryKey({ columns: [table.sessionId, table.position] }), index().on(table.taskId)],
);

/** Derived from each task as it changes. A row outlives its task for a moment, so that the totals can drop it. */
export const attention = pgTable(
  'attention',
  {
    taskId: id(),
    projectId: projectId(),
    title: text().notNull(),
    /** Failed checks and failed steps share the first rank. */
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
