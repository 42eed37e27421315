import { boolean, index, integer, jsonb, pgTable, primaryKey, text, timestamp, unique } from 'drizzle-orm/pg-core';
import type {
  CiState,
  MergeMethod,
  MergeWait,
  PullRequestState,
  ReviewState,
  StatusHold,
  StatusState,
} from '@/domain/pull-request';
import { cascade, counter, flag, id, ordinal, time } from './columns';
import { forges } from './forges';
import { taskId } from './tasks';
import { projectId } from './team';
import { repositories } from './workspaces';

export type PullRequestRow = typeof pullRequests.$inferSelect;

/** A pull request as its forge last showed it, with what Taskproof has written there. */
export const pullRequests = pgTable(
  'pull_requests',
  {
    id: id(),
    projectId: projectId(),
    ordinal: ordinal(),
    taskId: taskId(),
    repositoryId: text()
      .notNull()
      .references(() => repositories.id, cascade),
    forgeId: text()
      .notNull()
      .references(() => forges.id, cascade),
    /** The base's repository, as the forge names it. */
    path: text().notNull(),
    number: integer().notNull(),
    url: text().notNull(),
    /** False for one that someone else wrote. Its description and its branch are never written to. */
    isOurs: boolean().notNull(),
    title: text().notNull(),
    author: text().notNull(),
    state: text().$type<PullRequestState>().notNull(),
    isDraft: flag(),
    isFork: flag(),
    baseBranch: text().notNull(),
    headCommit: text().notNull(),
    headRef: text().notNull(),
    /** Null until the repository has that commit. */
    headTree: text(),
    review: text().$type<ReviewState>().notNull().default('none'),
    ci: text().$type<CiState>().notNull().default('none'),
    /** CI has reported on one of its commits. */
    hadCi: flag(),
    unresolvedThreads: counter(),
    /** When it last changed, by the forge's clock and by ours. */
    forgeUpdatedAt: text().notNull(),
    changedAt: time(),
    /** It has changed since it was last read with its reviews. */
    needsRead: boolean().notNull().default(true),
    readAt: timestamp({ withTimezone: true }),
    ciReadAt: timestamp({ withTimezone: true }),
    /** Null while a new one is on its way, since the forge may then have either. */
    postedStatus: jsonb().$type<{ commit: string; state: StatusState; hold: StatusHold | null }>(),
    /** Digests of the receipt as it was written, and as the forge gave it back. */
    postedReceipt: jsonb().$type<{ written: string; kept: string }>(),
    /** A digest of the task's state that the status and the receipt were last made from. */
    publishedFor: text(),
    /** The tree that checks were last asked for on its behalf. */
    proofAskedFor: text(),
    /** The next files that pass Taskproof's own checks are to be pushed. */
    pushesWhenProven: flag(),
    mergeWhenReady: jsonb().$type<{
      userId: string;
      by: string;
      method: MergeMethod;
      waitsFor: MergeWait | null;
      refusal: string | null;
    }>(),
    /** Set from its merge until the task has been moved for that. `taken_in`: the workspace has its last commit. */
    completion: text().$type<'due' | 'taken_in'>(),
    problem: text(),
  },
  (table) => [unique().on(table.repositoryId, table.path, table.number), index().on(table.taskId)],
);

/** How far the pull requests of a repository on a forge have been read. */
export const pullRequestCursors = pgTable(
  'pull_request_cursors',
  {
    projectId: projectId(),
    repositoryId: text()
      .notNull()
      .references(() => repositories.id, cascade),
    forgeId: text()
      .notNull()
      .references(() => forges.id, cascade),
    path: text().notNull(),
    /** The newest change that was seen, by the forge's clock. */
    since: text().notNull(),
  },
  (table) => [primaryKey({ columns: [table.repositoryId, table.path] })],
);
