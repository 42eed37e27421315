import { and, asc, eq, inArray, sql } from 'drizzle-orm';
import type { Check } from '@/domain/check';
import type { TaskRecord } from '@/domain/done-results';
import type { Evidence, EvidenceBody } from '@/domain/evidence';
import { groupBy } from '@/domain/group-by';
import { among } from '../../db/among';
import type { Db } from '../../db/database';
import { checks, evidence } from '../../db/schema/proof';
import { tasks } from '../../db/schema/tasks';
import { checkouts } from '../../db/schema/workspaces';
import { readEndedTurns } from './ended-turns';

const DECIDING_KINDS: Evidence['kind'][] = ['check', 'finding', 'resolution', 'completion_claim'];

/** All that is needed to judge each "done" of these tasks, by the task's id. */
export async function readTaskRecords(db: Db, taskIds: string[]) {
  const { id, outcome, tree, proof } = tasks;
  const rows = await db.select({ id, outcome, tree, proof }).from(tasks).where(among(id, taskIds));
  const turns = groupBy(await readEndedTurns(db, taskIds), ({ taskId }) => taskId);
  const deciding = groupBy(await readDecidingEvidence(db, taskIds), ({ taskId }) => taskId);
  const external = groupBy(await readExternalChecks(db, taskIds), ({ taskId }) => taskId);
  return new Map(
    rows.map((task): [string, TaskRecord] => [
      task.id,
      {
        task,
        turns: turns.get(task.id) ?? [],
        evidence: deciding.get(task.id) ?? [],
        externalChecks: external.get(task.id) ?? [],
      },
    ]),
  );
}

/** Oldest first. Output, words and the names of tests decide no result, and are most of the bytes, so they stay behind. */
async function readDecidingEvidence(db: Db, taskIds: string[]): Promise<(Evidence & { taskId: string })[]> {
  const { id, taskId, source, by, tree, createdAt } = evidence;
  const body = sql<EvidenceBody>`(${evidence.body} - '{tests,comparison,files}'::text[]) || '{"detail":"","text":""}'`;
  const rows = await db
    .select({ id, taskId, source, by, tree, createdAt, body })
    .from(evidence)
    .where(and(among(taskId, taskIds), inArray(sql`${evidence.body}->>'kind'`, DECIDING_KINDS)))
    .orderBy(asc(evidence.ordinal));
  return rows.map(({ body: fields, createdAt: at, ...row }) => ({
    ...fields,
    ...row,
    hasOutput: false,
    at: at.toISOString(),
  }));
}

async function readExternalChecks(db: Db, taskIds: string[]): Promise<(Check & { taskId: string })[]> {
  const columns = { taskId: tasks.id, id: checks.id, repositoryId: checks.repositoryId, spec: checks.spec };
  const isWanted = and(among(tasks.id, taskIds), sql`${checks.spec}->>'kind' = 'external'`);
  // An entrant is held to its race's checks.
  const isOwner = eq(checks.taskId, sql`coalesce(${tasks.entrantOfId}, ${tasks.id})`);
  const own = await db.select(columns).from(checks).innerJoin(tasks, isOwner).where(isWanted);
  const ofRepositories = await db
    .select(columns)
    .from(checks)
    .innerJoin(checkouts, eq(checkouts.repositoryId, checks.repositoryId))
    .innerJoin(tasks, eq(tasks.workspaceId, checkouts.workspaceId))
    .where(isWanted);
  return [...own, ...ofRepositories].map(({ spec, ...row }) => ({ ...spec, ...row }));
}
