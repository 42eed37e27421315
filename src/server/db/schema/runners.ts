import { jsonb, pgTable, text, timestamp } from 'drizzle-orm/pg-core';
import type { RunnerMachine } from '@/domain/runner';
import { flag, id, time } from './columns';
import { projectId } from './team';

/** Machines that people have added. A container's runner lives only as long as the server, and has no row. */
export const runners = pgTable('runners', {
  id: id(),
  projectId: projectId(),
  name: text().notNull(),
  labels: jsonb().$type<string[]>().notNull().default([]),
  tokenHash: text().notNull().unique(),
  isDraining: flag(),
  machine: jsonb().$type<RunnerMachine>(),
  refusedVersion: text(),
  /** As of its last connection or disconnection. */
  lastContactAt: timestamp({ withTimezone: true }),
  createdAt: time(),
});
