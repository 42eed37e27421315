import { and, eq, isNull } from 'drizzle-orm';
import { digest } from '@/common/secret';
import type { Examination } from '@/domain/race';
import type { Db } from '../db/database';
import { examinations } from '../db/schema/races';
import { listChecks } from '../evidence/checks';
import { publishTask } from '../tasks/task-row';
import type { LockedRace } from './race-rows';

export type ExaminationRow = typeof examinations.$inferSelect;
export type Pair = Pick<ExaminationRow, 'projectId' | 'raceId' | 'authorId' | 'codeId' | 'version'>;

export const isPair = ({ raceId, authorId, codeId, version }: Pair) =>
  and(
    eq(examinations.raceId, raceId),
    eq(examinations.authorId, authorId),
    eq(examinations.codeId, codeId),
    eq(examinations.version, version),
  );

export const isDueIn = (raceId: string) => and(eq(examinations.raceId, raceId), isNull(examinations.counts));

export const keyOf = ({ authorId, codeId, version }: Pair) => `${authorId} ${codeId} ${version}`;

export const listExaminations = (db: Db, raceId: string) =>
  db.select().from(examinations).where(eq(examinations.raceId, raceId));

export const examinationView = ({ authorId, codeId, counts, tests, problem }: ExaminationRow): Examination => ({
  authorId,
  codeId,
  counts,
  tests,
  problem,
});

async function listWantedPairs({ tx, task, entrants }: LockedRace): Promise<Pair[]> {
  const finishers = entrants
    .map(({ row }) => row)
    .filter(({ facts }) => facts.phase === 'finished' && facts.change?.files);
  const authors = finishers.filter(({ facts }) => facts.judges);
  if (authors.length === 0 || finishers.length < 2) return [];
  const checkIds = (await listChecks(tx.db, task)).map(({ id }) => id);
  return authors.flatMap((author) =>
    finishers
      .filter((code) => code !== author && code.work)
      .map((code) => ({
        projectId: task.projectId,
        raceId: task.id,
        authorId: author.taskId,
        codeId: code.taskId,
        version: digest(JSON.stringify([author.work?.tree, code.work?.tree, checkIds])),
      })),
  );
}

/** Stores a row for each pair of entrants to examine, as their files now are. A row without counts is due. */
export async function alignExaminations(race: LockedRace): Promise<ExaminationRow[]> {
  const { tx, task } = race;
  const [wanted, stored] = [await listWantedPairs(race), await listExaminations(tx.db, task.id)];
  const isAmong = (pairs: Pair[], pair: Pair) => pairs.some((other) => keyOf(other) === keyOf(pair));
  const outdated = stored.filter((pair) => !isAmong(wanted, pair));
  const missing = wanted.filter((pair) => !isAmong(stored, pair));
  if (outdated.length + missing.length === 0) return stored;
  for (const pair of outdated) await tx.db.delete(examinations).where(isPair(pair));
  if (missing.length > 0) await tx.db.insert(examinations).values(missing);
  publishTask(tx, task.id);
  return listExaminations(tx.db, task.id);
}
