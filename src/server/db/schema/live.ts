import { bigint, index, jsonb, pgTable, primaryKey, text } from 'drizzle-orm/pg-core';

import { cascade, id, ordinal, time } from './columns';
import { projectId } from './team';

export const streams = pgTable('streams', {
  id: id(),
  projectId: projectId(),
  head: bigint({ mode: 'number' }).notNull(),
});

export const events = pgTable(
  'events',
  {
    projectId: projectId(),
    streamId: text()
      .notNull()
      .references(() => streams.id, cascade),
    sequence: bigint({ mode: 'number' }).notNull(),
    /** Its age among the events of all streams. */
    ordinal: ordinal(),
    payload: jsonb().notNull(),
  },
  (table) => [primaryKey({ columns: [table.streamId, table.sequence] })],
);

export const requests = pgTable(
  'requests',
  {
    projectId: projectId(),
    scope: text().notNull(),
    key: text().notNull(),
    inputHash: text().notNull(),
    result: jsonb(),
    createdAt: time(),
  },
  (table) => [primaryKey({ columns: [table.projectId, table.scope, table.key] }), index().on(table.createdAt)],
);
