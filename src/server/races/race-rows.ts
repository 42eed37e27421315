import { isDeepStrictEqual } from 'node:util';
import { asc, eq } from 'drizzle-orm';
import { AppError } from '@/domain/error';
import { phrase } from '@/domain/phrase';
import { awaitsWinner, type RaceSummary } from '@/domain/race-summary';
import { type Db, only } from '../db/database';
import { entrants, races } from '../db/schema/races';
import { tasks } from '../db/schema/tasks';
import type { Tx } from '../live/event-log';
import { publishTask, type TaskRow, tryLockTask, updateTask } from '../tasks/task-row';

export type RaceRow = typeof races.$inferSelect;
export type EntrantRow = typeof entrants.$inferSelect;

export interface LockedEntrant {
  row: EntrantRow;
  task: TaskRow;
}

/** A race with its task and its entrants, locked within one change. Writes keep the rows up to date. */
export interface LockedRace {
  tx: Tx;
  task: TaskRow;
  row: RaceRow;
  entrants: LockedEntrant[];
}

export const notARace = ({ id, entrantOfId }: TaskRow) =>
  new AppError(
    'precondition',
    entrantOfId ? phrase`${id} is an entrant. Its race is the task ${entrantOfId}.` : phrase`This task is not a race.`,
  );

export const noSuchEntrant = (id: string) => new AppError('not_found', phrase`This race has no entrant ${id}.`);

export const readRaceRow = async (db: Db, raceId: string) =>
  only(await db.select().from(races).where(eq(races.taskId, raceId)));

export const listEntrants = (db: Db, raceId: string) =>
  db.select().from(entrants).where(eq(entrants.raceId, raceId)).orderBy(asc(entrants.position));

export const lockEntrantTasks = ({ db }: Tx, raceId: string) =>
  db.select().from(tasks).where(eq(tasks.entrantOfId, raceId)).orderBy(asc(tasks.id)).for('no key update');

/** The caller holds the task's lock. */
export async function lockRace(tx: Tx, task: TaskRow): Promise<LockedRace> {
  if (!task.race) throw notARace(task);
  const entrantTasks = await lockEntrantTasks(tx, task.id);
  const locked = (await listEntrants(tx.db, task.id)).map((row) => ({
    row,
    task: only(entrantTasks.filter(({ id }) => id === row.taskId)),
  }));
  return { tx, task, row: await readRaceRow(tx.db, task.id), entrants: locked };
}

/** Null if the race has a winner, or was deleted. */
export async function lockUndecided(tx: Tx, raceId: string) {
  const task = await tryLockTask(tx, raceId);
  return task && awaitsWinner(task) ? lockRace(tx, task) : null;
}

export function entrantOf(race: LockedRace, id: string) {
  const entrant = race.entrants.find(({ task }) => task.id === id);
  if (!entrant) throw noSuchEntrant(id);
  return entrant;
}

const changesAny = <Row extends object>(row: Row, fields: Partial<Row>) =>
  !isDeepStrictEqual(row, { ...row, ...fields });

export async function updateRace({ tx, task, row }: LockedRace, fields: Partial<RaceRow>) {
  Object.assign(row, fields);
  await tx.db.update(races).set(fields).where(eq(races.taskId, task.id));
  publishTask(tx, task.id);
}

/** Screens read a race again whenever its task is published. */
export async function updateEntrant({ tx, task }: LockedRace, { row }: LockedEntrant, fields: Partial<EntrantRow>) {
  if (!changesAny(row, fields)) return;
  if (fields.facts && changesAny(row.facts, fields.facts)) publishTask(tx, task.id);
  Object.assign(row, fields);
  await tx.db.update(entrants).set(fields).where(eq(entrants.taskId, row.taskId));
}

export async function updateSummary({ tx, task }: LockedRace, fields: Partial<RaceSummary>) {
  if (task.race && changesAny(task.race, fields)) await updateTask(tx, task, { race: { ...task.race, ...fields } });
}
