import { index, integer, jsonb, pgTable, primaryKey, text, timestamp } from 'drizzle-orm/pg-core';
import type { CheckRun } from '@/domain/check';
import type { EntrantFacts, Loss, PickRule, RaceBudget, RivalCounts, RivalTest } from '@/domain/race';
import type { TestResults } from '@/domain/test-results';
import { cascade, counter, id } from './columns';
import { taskId } from './tasks';
import { projectId } from './team';
import { repositories } from './workspaces';

const moment = () => timestamp({ withTimezone: true });

/** Its status and its winner are on its task's row, which is its lock. */
export const races = pgTable('races', {
  taskId: taskId().primaryKey(),
  projectId: projectId(),
  pick: text().$type<PickRule>().notNull(),
  budget: jsonb().$type<RaceBudget>().notNull(),
  exhausted: text().$type<keyof RaceBudget>(),
  startedAt: moment(),
  decidedAt: moment(),
  keptBy: text(),
});

const raceId = () =>
  text()
    .notNull()
    .references(() => races.taskId, cascade);

export const entrants = pgTable(
  'entrants',
  {
    taskId: taskId().primaryKey(),
    projectId: projectId(),
    raceId: raceId(),
    position: integer().notNull(),
    agentId: text().notNull(),
    label: text().notNull(),
    facts: jsonb().$type<EntrantFacts>().notNull(),
    /** The revision of its task that `facts` were read from. */
    seenRevision: counter(),
    /** The files that `facts` are about, and for each checkout the commit that they are compared with. */
    work: jsonb().$type<{ tree: string; bases: string[] }>(),
    /** Set if the race stopped it, with its count of turns then. It no longer holds once it has had another turn. */
    stopped: jsonb().$type<{ loss: Loss; turns: number }>(),
    silentSince: moment(),
    /** How often it was told to go on after a restart. */
    resumes: counter(),
  },
  (table) => [index().on(table.raceId)],
);

/** The first entrant to get a checkout writes this, and the others start there too. */
export const raceBases = pgTable(
  'race_bases',
  {
    projectId: projectId(),
    raceId: raceId(),
    repositoryId: text()
      .notNull()
      .references(() => repositories.id, cascade),
    commit: text().notNull(),
  },
  (table) => [primaryKey({ columns: [table.raceId, table.repositoryId] })],
);

export const examinations = pgTable(
  'examinations',
  {
    projectId: projectId(),
    raceId: raceId(),
    authorId: text().notNull(),
    codeId: text().notNull(),
    /** A digest of both entrants' files and of the checks. */
    version: text().notNull(),
    /** Null until it has been made. */
    counts: jsonb().$type<RivalCounts>(),
    tests: jsonb().$type<RivalTest[]>().notNull().default([]),
    problem: text(),
  },
  (table) => [primaryKey({ columns: [table.raceId, table.authorId, table.codeId] })],
);

/** A check's run on some files, which serves every entrant until the race is decided. */
export const raceRuns = pgTable(
  'race_runs',
  {
    /** A digest of the race, the files, the check and the set-up. */
    id: id(),
    projectId: projectId(),
    raceId: raceId(),
    made: jsonb().$type<{ run: CheckRun; results: TestResults | null; output: string; setUpId?: string }>().notNull(),
  },
  (table) => [index().on(table.raceId)],
);
