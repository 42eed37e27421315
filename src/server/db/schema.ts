import { sql } from 'drizzle-orm';
import {
  type AnyPgColumn,
  bigint,
  boolean,
  customType,
  index,
  integer,
  jsonb,
  pgTable,
  primaryKey,
  text,
  timestamp,
  unique,
} from 'drizzle-orm/pg-core';
import type { Channel, Role } from '@/domain/access';
import type { AgentKind, AgentProblem } from '@/domain/agent';
import type { Attachment, MessageBody } from '@/domain/message';
import type { ContextUse, Controls, SessionState } from '@/domain/session';
import type { Control, Execution, Outcome, TaskState } from '@/domain/task';
import type { StepDefinition } from '@/domain/workflow';
import type { SnapshotSummary, WorkspaceAttempt, WorkspaceStatus } from '@/domain/workspace';
import type { CheckoutState } from '../git/snapshot';
import type { Fingerprint } from '../process/fingerprint';

const bytes = customType<{ data: Buffer }>({ dataType: () => 'bytea' });
const cascade = { onDelete: 'cascade' } as const;
const id = () => text().primaryKey();
const time = () => timestamp({ withTimezone: true }).notNull();
const flag = () => boolean().notNull().default(false);
const counter = () => integer().notNull().default(0);
/** Orders rows that are written under one task's lock, where equal timestamps could not. */
const ordinal = () => bigint({ mode: 'number' }).generatedByDefaultAsIdentity();
const projectId = () =>
  text()
    .notNull()
    .references(() => projects.id, cascade);
const taskId = () =>
  text()
    .notNull()
    .references(() => tasks.id, cascade);
const sessionId = () =>
  text()
    .notNull()
    .references(() => sessions.id, cascade);
const userId = () =>
  text()
    .notNull()
    .references(() => users.id, cascade);

export const projects = pgTable('projects', { id: id(), name: text().notNull().unique(), createdAt: time() });

export const users = pgTable('users', {
  id: id(),
  name: text().notNull(),
  /** The first owner exists from the first start, without these two until the link is used. */
  email: text().unique(),
  passwordHash: text(),
  claimTokenHash: text(),
  createdAt: time(),
});

export const members = pgTable(
  'members',
  { projectId: projectId(), userId: userId(), role: text().$type<Role>().notNull() },
  (table) => [primaryKey({ columns: [table.projectId, table.userId] })],
);

export const signIns = pgTable('sign_ins', { tokenHash: id(), userId: userId(), createdAt: time(), expiresAt: time() });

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
  (table) => [primaryKey({ columns: [table.projectId, table.scope, table.key] })],
);

export const processes = pgTable('processes', {
  id: id(),
  projectId: projectId(),
  fingerprint: jsonb().$type<Fingerprint>().notNull(),
});

export const agents = pgTable(
  'agents',
  {
    projectId: projectId(),
    id: text().notNull(),
    ordinal: ordinal(),
    name: text().notNull(),
    kind: text().$type<AgentKind>().notNull(),
    revision: integer().notNull().default(1),
    argv: jsonb().$type<string[]>(),
    envNames: jsonb().$type<string[]>().notNull().default([]),
    model: text(),
    mode: text(),
    enabled: boolean().notNull().default(true),
    problem: jsonb().$type<AgentProblem>(),
  },
  (table) => [primaryKey({ columns: [table.projectId, table.id] })],
);

export const repositories = pgTable(
  'repositories',
  {
    id: id(),
    projectId: projectId(),
    name: text().notNull(),
    path: text().notNull(),
    copyPatterns: jsonb().$type<string[]>().notNull().default(['.env*']),
    setupCommand: text().notNull().default(''),
    submodules: boolean().notNull().default(true),
  },
  (table) => [unique().on(table.projectId, table.path)],
);

export const workflows = pgTable(
  'workflows',
  { id: id(), projectId: projectId(), ordinal: ordinal(), name: text().notNull() },
  (table) => [unique().on(table.projectId, table.name)],
);

export const steps = pgTable('steps', {
  id: id(),
  projectId: projectId(),
  workflowId: text()
    .notNull()
    .references(() => workflows.id, cascade),
  position: integer().notNull(),
  name: text().notNull(),
  isStart: flag(),
  completeTaskOnEnter: flag(),
  events: jsonb().$type<StepDefinition['events']>().notNull(),
});

export const tasks = pgTable(
  'tasks',
  {
    id: id(),
    projectId: projectId(),
    revision: counter(),
    title: text().notNull(),
    prompt: text().notNull(),
    agentId: text().notNull(),
    workflowId: text()
      .notNull()
      .references(() => workflows.id),
    stepId: text()
      .notNull()
      .references(() => steps.id),
    state: text().$type<TaskState>().notNull(),
    outcome: text().$type<Outcome>().notNull().default('unknown'),
    control: text().$type<Control>().notNull().default('ready'),
    workspaceId: text()
      .notNull()
      .references(() => workspaces.id),
    parentId: text().references((): AnyPgColumn => tasks.id, { onDelete: 'set null' }),
    borrowsWorkspace: flag(),
    primarySessionId: text(),
    archived: flag(),
    createdAt: time(),
    updatedAt: time(),
    enteredStepAt: time(),
  },
  (table) => [
    index().on(table.stepId, table.archived, table.enteredStepAt, table.id),
    index().on(table.projectId, table.enteredStepAt, table.id),
    index().on(table.workspaceId),
  ],
);

export const history = pgTable(
  'history',
  {
    id: id(),
    projectId: projectId(),
    taskId: taskId(),
    ordinal: ordinal(),
    step: text().notNull(),
    state: text().$type<TaskState>().notNull(),
    userId: text().references(() => users.id),
    channel: text().$type<Channel>(),
    createdAt: time(),
  },
  (table) => [index().on(table.taskId, table.ordinal)],
);

/** Append-only. */
export const evidence = pgTable(
  'evidence',
  {
    id: id(),
    projectId: projectId(),
    taskId: taskId(),
    source: text().$type<'signed_off'>().notNull(),
    /** The move that was signed off, which names the person and the channel. */
    historyId: text().references(() => history.id, cascade),
    createdAt: time(),
  },
  (table) => [index().on(table.taskId)],
);

/** Outlives a deleted task until its folder has been removed. */
export const workspaces = pgTable('workspaces', {
  id: id(),
  projectId: projectId(),
  status: text().$type<WorkspaceStatus>().notNull().default('none'),
  branch: text().notNull(),
  revision: counter(),
  /** Changes with every claim, release and cleanup. Whatever carries an older one is dropped. */
  generation: counter(),
  attempt: jsonb().$type<WorkspaceAttempt>(),
  /** The barrier: a cleanup has been admitted, and nothing enters until it ends. */
  cleaningUp: flag(),
  keptBecause: text(),
  /** The workspace whose work this one begins with. */
  startsFromId: text(),
  setupLog: text().notNull().default(''),
});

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
    /** A local branch is named in full, so that a tag of the same name cannot stand in for it. */
    baseRef: text().notNull(),
    /** These two are null until the worktree has been made. */
    baseCommit: text(),
    gitDir: text(),
    /** Where the work was last seen to leave the base, if that is no longer `baseCommit`. */
    forkCommit: text(),
    setup: text().$type<'due' | 'done' | 'failed'>().notNull().default('due'),
    lastState: jsonb().$type<CheckoutState>(),
    /** The folder has been given up, and is to be made again from `lastState`. */
    stowed: flag(),
  },
  (table) => [primaryKey({ columns: [table.workspaceId, table.repositoryId] })],
);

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
    /** Tree ids, by repository. */
    trees: jsonb().$type<Record<string, { before: string; after: string }>>().notNull(),
    createdAt: time(),
  },
  (table) => [index().on(table.workspaceId, table.ordinal)],
);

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
    silent: flag(),
    providerSessionId: text(),
    /** The provider's conversation is new, so the next prompt carries the transcript. */
    owesContext: flag(),
    /** The position of the message that began the latest turn. */
    turnPosition: counter(),
    lastPosition: counter(),
    /** Chosen in this chat, and so set again after every start. */
    mode: text(),
    model: text(),
    controls: jsonb().$type<Controls>(),
    context: jsonb().$type<ContextUse>(),
    tokenHash: text().unique(),
    createdAt: time(),
  },
  (table) => [index().on(table.taskId, table.ordinal)],
);

/** One launch of an agent that was given work. Its execution is that of its latest turn. */
export const attempts = pgTable(
  'attempts',
  {
    projectId: projectId(),
    taskId: taskId(),
    sessionId: sessionId(),
    generation: integer().notNull(),
    ordinal: ordinal(),
    execution: text().$type<Execution>().notNull(),
    createdAt: time(),
  },
  (table) => [primaryKey({ columns: [table.sessionId, table.generation] }), index().on(table.taskId, table.ordinal)],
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

export const queuedMessages = pgTable(
  'queued_messages',
  {
    id: id(),
    projectId: projectId(),
    sessionId: sessionId(),
    ordinal: ordinal(),
    text: text().notNull(),
    author: text(),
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
    sessionId: sessionId(),
    name: text().notNull(),
    mediaType: text().notNull(),
    content: bytes().notNull(),
  },
  (table) => [index().on(table.sessionId)],
);
