import { index, jsonb, pgTable, text } from 'drizzle-orm/pg-core';
import type { ThreadSubject } from '@/domain/comment';
import { cascade, flag, id, ordinal, time } from './columns';
import { taskId } from './tasks';
import { projectId, users } from './team';

export const commentThreads = pgTable(
  'comment_threads',
  {
    id: id(),
    projectId: projectId(),
    taskId: taskId(),
    ordinal: ordinal(),
    subject: jsonb().$type<ThreadSubject>().notNull(),
    resolvedBy: text(),
    sentBy: text(),
    createdAt: time(),
  },
  (table) => [index().on(table.taskId, table.ordinal)],
);

export const comments = pgTable(
  'comments',
  {
    id: id(),
    projectId: projectId(),
    threadId: text()
      .notNull()
      .references(() => commentThreads.id, cascade),
    ordinal: ordinal(),
    authorId: text()
      .notNull()
      .references(() => users.id),
    text: text().notNull(),
    isEdited: flag(),
    createdAt: time(),
  },
  (table) => [index().on(table.threadId)],
);
