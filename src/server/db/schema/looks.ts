import { pgTable, primaryKey, text, timestamp } from 'drizzle-orm/pg-core';
import { cascade } from './columns';
import { projectId, users } from './team';
import { workspaces } from './workspaces';

const personInCheckout = () => ({
  projectId: projectId(),
  workspaceId: text()
    .notNull()
    .references(() => workspaces.id, cascade),
  userId: text()
    .notNull()
    .references(() => users.id, cascade),
  repositoryId: text().notNull(),
});

/** A mark counts only while its file is still that version. */
export const viewedFiles = pgTable(
  'viewed_files',
  {
    ...personInCheckout(),
    /** Of the path, which may be too long for an index. */
    pathDigest: text().notNull(),
    path: text().notNull(),
    version: text().notNull(),
  },
  (table) => [
    primaryKey({
      name: 'viewed_files_pk',
      columns: [table.workspaceId, table.userId, table.repositoryId, table.pathDigest],
    }),
  ],
);

/** A git tree that holds each file as one person last saw it, and as the base has it if they never did. */
export const looks = pgTable(
  'looks',
  {
    ...personInCheckout(),
    tree: text().notNull(),
    /** Where the work left the base when the tree was begun. */
    forkCommit: text().notNull(),
    /** When they last took in the whole change. Null if they have only marked files. */
    wholeAt: timestamp({ withTimezone: true }),
  },
  (table) => [primaryKey({ columns: [table.workspaceId, table.userId, table.repositoryId] })],
);
