import { sql } from 'drizzle-orm';
import {
  boolean,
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
import type { OptionValues } from '@/domain/agent-options';
import type { ChatOrigin, Replacement } from '@/domain/history';
import type { Attachment, MessageBody } from '@/domain/message';
import type { ContextUse, ContractTerms, Controls, RunRole, SessionState } from '@/domain/session';
import type { Execution } from '@/domain/task';
import type { EndingKind } from '@/domain/turn-ending';
import type { SessionUsage } from '@/domain/usage';
import type { LimitRetry, LimitWait, SessionAccount } from '@/domain/usage-limit';

import { bytes, cascade, counter, flag, id, ordinal, time } from './columns';
import { taskId, tasks } from './tasks';
import { projectId } from './team';

const sessionId = () =>
  text()
    .notNull()
    .references(() => sessions.id, cascade);

export const sessions = pgTable(
  'sessions',
  {
    id: id(),
    projectId: projectId(),
    taskId: taskId(),
    ordinal: ordinal(),
    agentId: text().notNull(),
    agentName: text().notNull(),
    state: text().$type<SessionState>().notNull(),
    generation: counter(),
    hasRuntime: flag(),
    claimedFrom: text().$type<SessionState>().notNull(),
    stopping: flag(),
    followUp: flag(),
    /** A handoff ended it, so a handoff back may take it up again. */
    retired: flag(),
    /** What the step's profile set apart from the agent's own. Sessions of one agent with the same variant are alike. */
    variant: text().notNull().default(''),
    silent: flag(),
    providerSessionId: text(),
    /** The provider's conversation is new, so the next prompt carries the transcript. */
    owesContext: flag(),
    /** What the next prompt says about the handoff that led to it. */
    briefing: text(),
    resetDue: flag(),
    /** Messages up to this position came before the last reset of the agent's context. */
    contextStart: counter(),
    /** The entry into a step that the latest turn works for; null if it does not drive the workflow. */
    turnEntry: text(),
    /** What the agent said when it signalled, in the latest turn, that its step is complete. */
    turnSummary: text(),
    /** How the latest turn ended. Null while it runs, and for one that release 0.1.0 stored. */
    turnEnding: text().$type<EndingKind>(),
    /** The latest turn failed, so queued messages wait until someone goes on. */
    queueWaits: flag(),
    /** It is running for work that the agent began by itself, after its turn. */
    worksAfterTurn: flag(),
    /** A command or a subagent that the agent started is still running. */
    hasBackgroundWork: flag(),
    /** How many turns have begun. Work after a turn counts as one. */
    turns: counter(),
    /** The position of the message that began the latest turn. */
    turnPosition: counter(),
    lastPosition: counter(),
    /** The messages up to this position have their final text in the search index. */
    indexedPosition: counter(),
    /** Chosen in this chat, and so set again after every start. */
    mode: text(),
    model: text(),
    options: jsonb().$type<OptionValues>().notNull().default({}),
    planMode: flag(),
    /** A person asked for a plan, and has not approved one yet. */
    planFirst: flag(),
    controls: jsonb().$type<Controls>(),
    context: jsonb().$type<ContextUse>(),
    usage: jsonb().$type<SessionUsage>(),
    /** The last running total of cost that the provider's conversation gave. */
    reportedCost: doublePrecision().notNull().default(0),
    bounds: jsonb().$type<ContractTerms>(),
    seat: jsonb().$type<RunRole>(),
    account: jsonb().$type<SessionAccount>(),
    limitWait: jsonb().$type<LimitWait>(),
    limitRetry: jsonb().$type<LimitRetry>(),
    origin: jsonb().$type<ChatOrigin>(),
    replacedBy: jsonb().$type<Replacement>(),
    /** The snapshot to whose start the files go back before this chat's agent first starts. */
    rewindDue: text(),
    tokenHash: text().unique(),
    createdAt: time(),
  },
  (table) => [
    index().on(table.taskId, table.ordinal),
    index('sessions_unindexed_index').on(table.id).where(sql`${table.indexedPosition} < ${table.lastPosition}`),
    index('sessions_limit_wait_index').on(table.ordinal).where(sql`${table.limitWait} is not null`),
  ],
);

/** One launch that was given work: a session's, whose execution is that of its latest turn, or one under a contract. */
export const launches = pgTable(
  'attempts',
  {
    projectId: projectId(),
    taskId: taskId(),
    sessionId: text().references(() => sessions.id, cascade),
    generation: integer(),
    governedId: text().unique(),
    ordinal: ordinal(),
    execution: text().$type<Execution>().notNull(),
    createdAt: time(),
  },
  (table) => [unique().on(table.sessionId, table.generation), index().on(table.taskId, table.ordinal)],
);

export const messages = pgTable(
  'messages',
  {
    id: id(),
    projectId: projectId(),
    sessionId: sessionId(),
    position: integer().notNull(),
    text: text().notNull(),
    body: jsonb().$type<MessageBody>().notNull(),
    open: flag(),
    createdAt: time(),
  },
  (table) => [
    unique().on(table.sessionId, table.position),
    index('messages_open_index').on(table.sessionId).where(sql`${table.open}`),
  ],
);

/**
 * What a growing message has gained since its row was written, so that a commit need not write all its text again.
 * The pieces are moved into the row with the chat's next other write, or when its runtime ends.
 */
export const messagePieces = pgTable(
  'message_pieces',
  {
    projectId: projectId(),
    sessionId: sessionId(),
    messageId: text().notNull(),
    /** In UTF-16 units, like the offset of a span. */
    start: integer().notNull(),
    text: text().notNull(),
  },
  (table) => [primaryKey({ columns: [table.sessionId, table.messageId, table.start] })],
);

export const queuedMessages = pgTable(
  'queued_messages',
  {
    id: id(),
    projectId: projectId(),
    sessionId: sessionId(),
    ordinal: ordinal(),
    text: text().notNull(),
    author: text(),
    /** The person who wrote it or last edited it, if one did. */
    authorId: text(),
    /** The name of the person who is editing it. Meanwhile neither it nor those behind it go out. */
    editor: text(),
    /** Its turn-start trigger has fired. */
    announced: flag(),
    /** Null leaves the chat's Plan first as it is. */
    planFirst: boolean(),
    attachments: jsonb().$type<Attachment[]>().notNull(),
  },
  (table) => [index().on(table.sessionId, table.ordinal)],
);

/** Attachments, and tool output past the cap. */
export const files = pgTable(
  'files',
  {
    id: id(),
    projectId: projectId(),
    /** Both are null for an upload whose task has not been made yet. */
    sessionId: text().references(() => sessions.id, cascade),
    taskId: text().references(() => tasks.id, cascade),
    name: text().notNull(),
    mediaType: text().notNull(),
    content: bytes().notNull(),
    /** Set while an upload is in no message. */
    unusedSince: timestamp({ withTimezone: true }),
  },
  (table) => [
    index().on(table.sessionId),
    index().on(table.taskId),
    index('files_unused_index').on(table.unusedSince).where(sql`${table.unusedSince} is not null`),
  ],
);
