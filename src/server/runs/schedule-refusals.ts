import { inArray } from 'drizzle-orm';
import { AppError } from '@/domain/error';
import type { Plan } from '@/domain/run';
import type { Db } from '../db/database';
import { schedules } from '../db/schema/runs';
import type { RunLimits } from './run-limits';
import { authoriseExecutor } from './run-sessions';

// What both creating and editing a schedule refuse.

const invalid = (message: string) => new AppError('validation', message);

export function refuseEarlyExpiry(expiresAt: Date | null, firstSlot: Date) {
  if (expiresAt && expiresAt <= firstSlot)
    throw invalid(`expiresAt: must follow the first slot, which is ${firstSlot.toISOString()}.`);
}

export async function refuseTooManySchedules(db: Db, { liveSchedules }: RunLimits) {
  if ((await db.$count(schedules, inArray(schedules.status, ['active', 'paused']))) >= liveSchedules)
    throw new AppError('unavailable', `The server has its limit of ${liveSchedules} live schedules. Cancel one.`);
}

export async function refuseUnknownExecutors(db: Db, projectId: string, { nodes, coordinator }: Plan) {
  const named = [
    ...nodes.map(({ executorId }, index) => [`nodes.${index}.executorId`, executorId]),
    ['coordinator', coordinator],
  ];
  for (const [field, id] of named) {
    if (!id) continue;
    await authoriseExecutor(db, projectId, id).catch((error) => {
      throw error instanceof AppError ? invalid(`${field}: ${error.message}`) : error;
    });
  }
}
