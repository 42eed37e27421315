import { and, eq } from 'drizzle-orm';
import type { Entrant, Examination, Race } from '@/domain/race';
import { doubtAboutLeader } from '@/domain/race-doubt';
import { rivalCountsOf, withRanks } from '@/domain/race-ranking';
import type { Db } from '../db/database';
import { raceBases } from '../db/schema/races';
import { repositories } from '../db/schema/workspaces';
import { readSandboxSettings } from '../sandbox/sandbox-state';
import type { TaskRow } from '../tasks/task-row';
import { examinationView, listExaminations } from './due-examinations';
import { type EntrantRow, listEntrants, readRaceRow } from './race-rows';

export const knownCostOf = (rows: EntrantRow[]) => rows.reduce((sum, { facts }) => sum + facts.knownCost, 0);

export function rankEntrants(rows: EntrantRow[], examinations: Examination[], winner: string | null): Entrant[] {
  return withRanks(
    rows.map(({ taskId: id, raceId, agentId, label, facts }) => ({
      id,
      taskId: id === winner ? raceId : id,
      agentId,
      label,
      ...facts,
      rivalTests: rivalCountsOf(id, examinations),
    })),
  );
}

/** Null for a task that is no race. */
export async function readRace(db: Db, { id: taskId, projectId, race: summary }: TaskRow): Promise<Race | null> {
  if (!summary) return null;
  const { pick, keptBy, budget, exhausted, startedAt, decidedAt } = await readRaceRow(db, taskId);
  const rows = await listEntrants(db, taskId);
  const examinations = (await listExaminations(db, taskId)).map(examinationView);
  const bases = await db
    .select({ repository: repositories.name, commit: raceBases.commit })
    .from(raceBases)
    .innerJoin(repositories, and(eq(repositories.id, raceBases.repositoryId), eq(raceBases.raceId, taskId)))
    .orderBy(repositories.name);
  const entrants = rankEntrants(rows, examinations, summary.winner);
  return {
    taskId,
    status: summary.status,
    pick,
    winner: summary.winner,
    doubt: summary.status === 'ready' ? doubtAboutLeader(entrants, examinations) : null,
    keptBy,
    budget,
    exhausted,
    knownCost: knownCostOf(rows),
    startedAt: startedAt?.toISOString() ?? null,
    decidedAt: decidedAt?.toISOString() ?? null,
    bases,
    isSandboxed: (await readSandboxSettings(db, projectId)).isOn,
    entrants,
    examinations,
  };
}
