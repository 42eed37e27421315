import { sql } from 'drizzle-orm';
import { boolean, index, integer, jsonb, pgTable, primaryKey, text, timestamp, unique } from 'drizzle-orm/pg-core';
import type { BranchStanding } from '@/domain/branch-standing';
import type { CheckPlace } from '@/domain/check';
import type { CheckoutState, HeadPosition } from '@/domain/git-state';
import type { LastFetch } from '@/domain/repository-remote';
import type { Variable } from '@/domain/repository-variables';
import type { Placement, RunsOn } from '@/domain/runner';
import type { Restoration, SnapshotSummary, WorkspaceNote, WorkspaceStatus } from '@/domain/workspace';
import { defaultProtectedPaths } from '../../../domain/protected-paths';
import { defaultTestPaths } from '../../../domain/test-paths';
import { cascade, counter, flag, id, ordinal, time } from './columns';
import { forges } from './forges';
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
    testPaths: jsonb().$type<string[]>().notNull().default(defaultTestPaths),
    /** The default is for the rows of release 0.1.0. A repository that is added now gets `clean`. */
    checksIn: text().$type<CheckPlace>().notNull().default('workspace'),
    setupCommand: text().notNull().default(''),
    previewCommand: text().notNull().default(''),
    submodules: boolean().notNull().default(true),
    variables: jsonb().$type<Variable[]>().notNull().default([]),
    runsOn: jsonb().$type<RunsOn>().notNull().default({ kind: 'server' }),
    /** Set if the remote that its branches are based on is on one of the project's forges. */
    forgeId: text().references(() => forges.id, { onDelete: 'set null' }),
    forgePath: text(),
    remoteUrl: text(),
    isClone: flag(),
    lastFetch: jsonb().$type<LastFetch>(),
    /** A digest of its remote branches as the last fetch left them, which tells whether any has moved since. */
    fetchedDigest: text(),
  },
  (table) => [unique().on(table.projectId, table.path)],
);

/** Outlives a deleted task until its folder has been removed. */
export const workspaces = pgTable('workspaces', {
  id: id(),
  projectId: projectId(),
  status: text().$type<WorkspaceStatus>().notNull().default('none'),
  branch: text().notNull(),
  /** Set for a task that works in place, in a folder that is not ours. Its only checkout, if any, is that folder. */
  folder: text(),
  /** Once it is, it stays so, whatever the project's setting. */
  sandboxed: flag(),
  /** Its task asked for a runner with this label, whatever its repositories say. */
  runnerLabel: text(),
  placement: jsonb().$type<Placement>(),
  /** Set if it holds a pull request that someone else wrote: where that comes from. It never changes. */
  fromPullRequest: text().$type<'branch' | 'fork'>(),
  /** A checkout's folder was last found gone or replaced, so an agent that stands in it gets no further turn. */
  checkoutLost: flag(),
  revision: counter(),
  /** Changes with every claim, release and cleanup. Whatever carries an older one is dropped. */
  generation: counter(),
  attempt: jsonb().$type<Restoration>(),
  /** The barrier: a cleanup has been admitted, and nothing enters until it ends. */
  cleaningUp: flag(),
  /** Nobody was asked before that cleanup, so it deletes no ignored file that may be someone's work. */
  archivedUnattended: flag(),
  keptBecause: text(),
  /** The workspaces whose work this one begins with. */
  startsFromIds: jsonb().$type<string[]>().notNull().default([]),
  setupLog: text().notNull().default(''),
  /** When it was last opened or closed. Null once it has been freed by age, until it is used again. */
  unusedSince: timestamp({ withTimezone: true }).defaultNow(),
});

/** Null for a workspace on the server. */
export const placementId = sql<string>`${workspaces.placement}->>'id'`;
export const isInContainer = sql<boolean>`(${workspaces.placement}->>'kind' is not distinct from 'container')`;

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
    /** The folder of the checkout that work starts in; empty for its top. */
    subfolder: text().notNull().default(''),
    /** A local branch is named in full, so that a tag of the same name cannot stand in for it. */
    baseRef: text().notNull(),
    /** These two are null until the worktree has been made. */
    baseCommit: text(),
    gitDir: text(),
    /** Where the work was last seen to leave the base, if that is no longer `baseCommit`. */
    forkCommit: text(),
    /** A set-up that was `stopped` or `freed` runs again before the next agent or check. One that `failed` does not. */
    setup: text().$type<'due' | 'done' | 'failed' | 'stopped' | 'freed'>().notNull().default('due'),
    lastState: jsonb().$type<CheckoutState>(),
    /** The folder has been given up, and is to be made again from `lastState`. */
    stowed: flag(),
    /** Release 0.1.0 made it, and its copied links have not been looked at since. */
    mayLinkToOriginals: boolean().notNull().default(true),
    notes: jsonb().$type<WorkspaceNote[]>().notNull().default([]),
    standing: jsonb().$type<BranchStanding>(),
  },
  (table) => [primaryKey({ columns: [table.workspaceId, table.repositoryId] })],
);

/** One repository's part of a snapshot: two tree ids, and where HEAD stood for each. Release 0.1.0 kept only the trees. */
export interface SnapshotTrees {
  before: string;
  after: string;
  positions?: { before: HeadPosition; after: HeadPosition };
}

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
    /** By repository. */
    trees: jsonb().$type<Record<string, SnapshotTrees>>().notNull(),
    /** The turn that it was taken around. Release 0.1.0 did not record that. */
    sessionId: text(),
    turnPosition: integer(),
    createdAt: time(),
  },
  (table) => [index().on(table.workspaceId, table.ordinal), index().on(table.sessionId, table.turnPosition)],
);
