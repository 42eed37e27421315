import { AppError } from '@/domain/error';
import { phrase } from '@/domain/phrase';
import { refuseEntrant, refuseUndecidedRace } from '@/domain/race-refusals';
import type { Db } from '../db/database';
import { findTaskRow, type TaskRow } from './task-row';

/** A review is of the task's work, which a race has only once it has a winner. */
export function refuseWithoutWinner(task: TaskRow) {
  refuseEntrant(task, phrase`is reviewed only once it is kept`);
  refuseUndecidedRace(task);
}

/** For a new chat of that agent. */
export async function refuseChatOutsideRace(db: Db, task: TaskRow, agentId: string) {
  if (agentId !== task.agentId) refuseEntrant(task, phrase`keeps its agent`);
  refuseUndecidedRace(task);
  if (task.entrantOfId && (await raceOf(db, task))?.status === 'waiting') {
    throw new AppError('precondition', phrase`The race has not started. Move its task to a working step first.`);
  }
}

/** Its chat and its files have gone to the race's task, so there is nothing to bring back. */
export async function refuseKeptEntrant(db: Db, task: TaskRow) {
  if ((await raceOf(db, task))?.winner !== task.id) return;
  throw new AppError('precondition', phrase`This entrant was kept. Its work is in the task ${task.entrantOfId ?? ''}.`);
}

const raceOf = async (db: Db, { projectId, entrantOfId }: TaskRow) =>
  entrantOfId ? (await findTaskRow(db, projectId, entrantOfId)).race : null;
