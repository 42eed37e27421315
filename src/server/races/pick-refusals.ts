import { and, eq, ne } from 'drizzle-orm';
import { AppError, taskHasEnded } from '@/domain/error';
import { phrase } from '@/domain/phrase';
import type { PickInput } from '@/domain/race-input';
import { pullRequests } from '../db/schema/pull-requests';
import { tasks } from '../db/schema/tasks';
import { listSessions } from '../sessions/chat';
import { agentWorksOn } from '../tasks/gate';
import { refuseArchived } from '../tasks/task-row';
import { lockWorkspace } from '../workspaces/workspace-row';
import { entrantOf, type LockedEntrant, type LockedRace } from './race-rows';

export function refuseOutdatedPick(race: LockedRace, { replaces }: PickInput) {
  const winnerId = race.task.race?.winner;
  if (!winnerId || replaces === undefined || replaces === winnerId) return;
  const { label } = entrantOf(race, winnerId).row;
  throw new AppError('conflict', phrase`${label} has just been kept. Look at it before you take another instead.`);
}

export async function refuseUnready({ tx, task }: LockedRace, entrant: LockedEntrant) {
  const { db } = tx;
  const { label } = entrant.row;
  refuseArchived(task);
  if (task.state === 'cancelled' || task.state === 'failed') throw taskHasEnded(task.state);
  if ((await listSessions(db, entrant.task.id)).every(({ turns }) => turns === 0))
    throw new AppError('precondition', phrase`${label} has done no work that could be kept.`);
  if (await agentWorksOn(db, entrant.task.id))
    throw new AppError('conflict', phrase`${label} is still working. Wait for its turn to end, or stop it.`);
  if ((await lockWorkspace(tx, entrant.task.workspaceId))?.cleaningUp)
    throw new AppError('conflict', phrase`The workspace is still being archived. Try again in a moment.`);
}

/** Refuses to swap the winner while something depends on the work that the task holds now. */
export async function refuseWhileWorkIsInUse({ tx: { db }, task }: LockedRace) {
  const isBorrower = and(eq(tasks.workspaceId, task.workspaceId), ne(tasks.id, task.id), eq(tasks.archived, false));
  if ((await db.$count(tasks, isBorrower)) > 0)
    throw new AppError(
      'precondition',
      phrase`A subtask works in this task’s workspace. Archive it before you take another entrant.`,
    );
  if (task.control === 'awaiting_approval')
    throw new AppError(
      'precondition',
      phrase`An attempt waits for approval. Settle that before you take another entrant.`,
    );
  if (task.proofDue?.stage === 'tree' || (await agentWorksOn(db, task.id)))
    throw new AppError(
      'conflict',
      phrase`This task’s agent or its checks are at work. Let them end before you take another entrant.`,
    );
  if ((await db.$count(pullRequests, and(eq(pullRequests.taskId, task.id), eq(pullRequests.state, 'open')))) > 0)
    throw new AppError(
      'precondition',
      phrase`This task has an open pull request. Close it before you take another entrant.`,
    );
}
