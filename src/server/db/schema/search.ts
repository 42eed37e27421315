import { bigint, index, integer, pgTable, text } from 'drizzle-orm/pg-core';
import { cascade } from './columns';
import { messages } from './sessions';
import { projectId } from './team';

/** What search knows of a message. It is made from the message in the background, and left out of backups. */
export const searchEntries = pgTable(
  'search_entries',
  {
    messageId: text()
      .primaryKey()
      .references(() => messages.id, cascade),
    projectId: projectId(),
    /** When the message began, in milliseconds. */
    saidAt: bigint({ mode: 'number' }).notNull(),
    position: integer().notNull(),
    /** How long the text was when it was indexed. A message that has grown since is indexed again. */
    textBytes: integer().notNull(),
    /** Hashes of its words and of its time: see search/index-keys.ts. */
    keys: integer().array().notNull(),
  },
  (table) => [index('search_entries_keys_index').using('gin', table.keys), index().on(table.projectId, table.saidAt)],
);
