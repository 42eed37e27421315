import { boolean, index, integer, jsonb, pgTable, primaryKey, text, unique } from 'drizzle-orm/pg-core';
import type { SnapshotSummary, WorkspaceAttempt, WorkspaceStatus } from '@/domain/workspace';
import { defaultProtectedPaths } from '../../../domain/protected-paths';
import type { CheckoutState } from '../../git/snapshot';

import { cascade, counter, flag, id, ordinal, time } from './columns';
import { projectId } from './team';

export const repositories = pgTable(
  'repositories',
  {
    id: id(),
    projectId: projectId(),
    name: text().notNull(),
    path: text().notNull(),
    copyPatterns: jsonb().$type<string[]>().notNull().default(['.env*']),
    protectedPaths: jsonb().$type<string[]>().notNull().default(defaultProtectedPaths),
    setupCommand: text().notNull().default(''),
    submodules: boolean().notNull().default(true),
  },
  (table) => [unique().on(table.projectId, table.path)],
);

/** Outlives a deleted task until its folder has been removed. */
export const workspaces = pgTable('workspaces', {
  id: id(),
  projectId: projectId(),
  status: text().$type<WorkspaceStatus>().notNull().default('none'),
  branch: text().notNull(),
  /** Set for a task that works in place, in a folder that is not ours. It then has no checkouts. */
  folder: text(),
  revision: counter(),
  /** Changes with every claim, release and cleanup. Whatever carries an older one is dropped. */
  generation: counter(),
  attempt: jsonb().$type<WorkspaceAttempt>(),
  /** The barrier: a cleanup has been admitted, and nothing enters until it ends. */
  cleaningUp: flag(),
  keptBecause: text(),
  /** The workspaces whose work this one begins with. */
  startsFromIds: jsonb().$type<string[]>().notNull().default([]),
  setupLog: text().notNull().default(''),
});

export const checkouts = pgTable(
  'checkouts',
  {
    projectId: projectId(),
    workspaceId: text()
      .notNull()
      .references(() => workspaces.id, cascade),
    repositoryId: text()
      .notNull()
      .references(() => repositories.id),
    position: integer().notNull(),
    path: text().notNull(),
    /** A local branch is named in full, so that a tag of the same name cannot stand in for it. */
    baseRef: text().notNull(),
    /** These two are null until the worktree has been made. */
    baseCommit: text(),
    gitDir: text(),
    /** Where the work was last seen to leave the base, if that is no longer `baseCommit`. */
    forkCommit: text(),
    setup: text().$type<'due' | 'done' | 'failed'>().notNull().default('due'),
    lastState: jsonb().$type<CheckoutState>(),
    /** The folder has been given up, and is to be made again from `lastState`. */
    stowed: flag(),
  },
  (table) => [primaryKey({ columns: [table.workspaceId, table.repositoryId] })],
);

export const snapshots = pgTable(
  'snapshots',
  {
    id: id(),
    projectId: projectId(),
    workspaceId: text()
      .notNull()
      .references(() => workspaces.id, cascade),
    ordinal: ordinal(),
    kind: text().$type<SnapshotSummary['kind']>().notNull(),
    label: text().notNull(),
    /** Tree ids, by repository. */
    trees: jsonb().$type<Record<string, { before: string; after: string }>>().notNull(),
    createdAt: time(),
  },
  (table) => [index().on(table.workspaceId, table.ordinal)],
);
