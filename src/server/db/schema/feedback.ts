import { index, integer, jsonb, pgTable, primaryKey, text, unique } from 'drizzle-orm/pg-core';
import { cascade, flag, id, ordinal, time } from './columns';
import { pullRequests } from './pull-requests';
import { taskId } from './tasks';
import { projectId, users } from './team';

export type ThreadRow = typeof reviewThreads.$inferSelect;
export type ReplyRow = typeof reviewReplies.$inferSelect;

export interface StoredComment {
  id: string;
  author: string;
  text: string;
  url: string | null;
  createdAt: string;
  /** It is a reply that a person wrote in Taskproof. */
  isOurs: boolean;
}

/** The CI jobs whose failure on a commit has gone to the task's agent. */
export const sentCiFailures = pgTable(
  'sent_ci_failures',
  {
    projectId: projectId(),
    taskId: taskId(),
    commit: text().notNull(),
    name: text().notNull(),
  },
  (table) => [primaryKey({ columns: [table.taskId, table.commit, table.name] })],
);

/** As the forge last showed them. One that was deleted there stays, without comments, while a reply to it is owed. */
export const reviewThreads = pgTable(
  'review_threads',
  {
    id: id(),
    projectId: projectId(),
    ordinal: ordinal(),
    pullRequestId: text()
      .notNull()
      .references(() => pullRequests.id, cascade),
    forgeThreadId: text().notNull(),
    file: text(),
    line: integer(),
    side: text().$type<'old' | 'new'>().notNull(),
    hunk: text(),
    isResolved: flag(),
    isOutdated: flag(),
    comments: jsonb().$type<StoredComment[]>().notNull(),
    /** When it last went to the agent: in which message, under which number, and with a digest of each comment. */
    sent: jsonb().$type<{ by: string; at: string; messageId: string; number: number; digests: string[] }>(),
  },
  (table) => [unique().on(table.pullRequestId, table.forgeThreadId)],
);

/** Stored before it is posted. Its id is in the hidden marker of the comment that it becomes. */
export const reviewReplies = pgTable(
  'review_replies',
  {
    id: id(),
    projectId: projectId(),
    ordinal: ordinal(),
    threadId: text()
      .notNull()
      .references(() => reviewThreads.id, cascade),
    userId: text().references(() => users.id, { onDelete: 'set null' }),
    author: text().notNull(),
    text: text().notNull(),
    /** `tried`: the forge may have it. `posted`: it said so. `seen`: it was read back, and is a comment from then on. */
    stage: text().$type<'new' | 'tried' | 'posted' | 'seen'>().notNull().default('new'),
    /** Why the last try failed. */
    problem: text(),
    createdAt: time(),
  },
  (table) => [index().on(table.threadId)],
);
