import {
  bigint,
  doublePrecision,
  index,
  integer,
  jsonb,
  pgTable,
  primaryKey,
  text,
  timestamp,
  unique,
} from 'drizzle-orm/pg-core';
import type { Client, LogVariables } from '@/domain/observed';
import type { Price } from '@/domain/usage';
import { bytes, cascade, counter, flag, id, time } from './columns';
import { sessions } from './sessions';
import { tasks } from './tasks';
import { projectId } from './team';

const tokens = () => bigint({ mode: 'number' }).notNull();
const setNull = { onDelete: 'set null' } as const;

/** A project without a row has never had logs read. */
export const usageSettings = pgTable('usage_settings', {
  projectId: projectId().primaryKey(),
  isOn: flag(),
  /** From the owner's shell, which may differ from the server's. */
  variables: jsonb().$type<LogVariables>().notNull().default({}),
  onboardedAt: timestamp({ withTimezone: true }),
});

export const prices = pgTable(
  'prices',
  { projectId: projectId(), model: text().notNull(), price: jsonb().$type<Price>().notNull() },
  (table) => [primaryKey({ columns: [table.projectId, table.model] })],
);

/** Every provider's id that a chat of ours has had: a reset of its context gives it a new one. */
export const conversations = pgTable(
  'conversations',
  {
    projectId: projectId(),
    sessionId: text()
      .notNull()
      .references(() => sessions.id, cascade),
    providerId: text().notNull(),
  },
  (table) => [primaryKey({ columns: [table.sessionId, table.providerId] }), index().on(table.providerId)],
);

/** A root session in a client's logs. It outlives its task, so that it is not imported again and still counts. */
export const observedSessions = pgTable(
  'observed_sessions',
  {
    id: id(),
    projectId: projectId(),
    client: text().$type<Client>().notNull(),
    providerId: text().notNull(),
    /** The client's own. */
    title: text(),
    directory: text(),
    startedAt: time(),
    lastActiveAt: time(),
    /** The task that it counts for, and the one that was made for it. They differ while it is linked. */
    taskId: text().references(() => tasks.id, setNull),
    homeTaskId: text().references(() => tasks.id, setNull),
    /** Set if it is the log of a chat that Taskproof started. */
    chatId: text().references(() => sessions.id, setNull),
  },
  (table) => [
    unique().on(table.providerId, table.client, table.projectId),
    index().on(table.taskId),
    index().on(table.homeTaskId),
    index().on(table.chatId),
  ],
);

/** How far each log has been counted. */
export const logs = pgTable(
  'logs',
  {
    projectId: projectId(),
    key: text().notNull(),
    path: text().notNull(),
    stamp: text().notNull(),
    observedId: text(),
    marks: bytes().notNull(),
    sealedMarks: bytes().notNull(),
    subagents: counter(),
    malformedLines: counter(),
    isUncertain: flag(),
  },
  (table) => [primaryKey({ columns: [table.key, table.projectId] }), index().on(table.observedId)],
);

/** What one log spent in one quarter of an hour with one model. */
export const rollups = pgTable(
  'rollups',
  {
    projectId: projectId(),
    logKey: text().notNull(),
    /** Quarters of an hour since 1970. Days are made from it when read, so that they follow the server's time zone. */
    slot: integer(),
    /** Counts only without a slot, which release 0.1.0 did not store. */
    day: text().notNull(),
    model: text().notNull(),
    isSealed: flag(),
    isUnattributed: flag(),
    input: tokens(),
    cacheWrite: tokens(),
    longCacheWrite: tokens(),
    cacheRead: tokens(),
    output: tokens(),
    /** The client's own figure. Estimates are made when read, so that a new price applies at once. */
    cost: doublePrecision(),
  },
  (table) => [index().on(table.logKey)],
);
