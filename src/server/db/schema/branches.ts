import { jsonb, pgTable, primaryKey, text } from 'drizzle-orm/pg-core';
import type { Person } from '@/domain/access';
import type { RemoteChange, UpdateMethod } from '@/domain/branch-standing';
import type { CheckoutMove, MergeConflict } from '@/domain/checkout-move';
import type { BaseComparison } from '@/host/host';
import { cascade } from './columns';
import { projectId } from './team';
import { repositories, workspaces } from './workspaces';

export type BranchRow = typeof taskBranches.$inferSelect;

/** A commit on a remote's branch. */
export interface RemoteCommit {
  remote: string;
  branch: string;
  commit: string;
  /** A fetch shows what becomes of that branch. */
  isFetched: boolean;
}

/** What git last showed. While `inputs` stay the same, it is not asked again. */
export interface Comparison {
  inputs: string;
  /** The checkout's state that was compared, as `stateId` names it. */
  stateId: string;
  withBase: BaseComparison;
  remoteChange: RemoteChange | null;
}

export interface PendingUpdate {
  stage: 'updating' | 'pushing';
  how: UpdateMethod;
  taskId: string;
  person: Person;
  /** It has moved the checkout, which is in the task's activity. */
  hasMoved: boolean;
}

export interface PendingMove extends CheckoutMove {
  /** The commit that it brings in. */
  source: string;
  /** What the agent is told of it with its next message. */
  notice: string;
  /** It rebases the commit that was pushed. */
  rebasesPushed: boolean;
}

/** A merge that an Update has left in the files. */
export interface OpenConflict extends MergeConflict {
  isHandedOver: boolean;
  /** Why it waits for a person, and the state in which that was found. */
  waits: StoredProblem | null;
}

/** It is shown, and nothing is tried again by itself, for as long as the checkout stays in that state. */
export interface StoredProblem {
  problem: string;
  stateId: string;
}

/** What Taskproof knows of a checkout's branch, and what it is doing with it. The row is made when it is first needed. */
export const taskBranches = pgTable(
  'task_branches',
  {
    projectId: projectId(),
    workspaceId: text()
      .notNull()
      .references(() => workspaces.id, cascade),
    repositoryId: text()
      .notNull()
      .references(() => repositories.id, cascade),
    comparison: jsonb().$type<Comparison>(),
    /** The commits of the base, or of nobody known, that a fetch has been made for before a proof. */
    fetchedFor: jsonb().$type<string[]>().notNull().default([]),

    /** The commit that was last pushed to the remote branch, or taken in from it. */
    pushed: jsonb().$type<RemoteCommit>(),
    /** A push that was begun. After a crash, the remote branch tells whether it arrived. */
    sending: jsonb().$type<RemoteCommit>(),
    /** What an Update rebased `pushed` into. A push that holds this may replace that commit, and no other. */
    rebasedTo: text(),
    ghUrl: text(),

    update: jsonb().$type<PendingUpdate>(),
    move: jsonb().$type<PendingMove>(),
    conflict: jsonb().$type<OpenConflict>(),
    failure: jsonb().$type<StoredProblem>(),
    /** A move's notice, held back because a turn had already begun. */
    notice: text(),
  },
  (table) => [primaryKey({ columns: [table.workspaceId, table.repositoryId] })],
);
