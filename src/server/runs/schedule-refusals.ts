import { inArray } from 'drizzle-orm';
import { AppError, fieldError } from '@/domain/error';
import { phrase } from '@/domain/phrase';
import type { RunPlan } from '@/domain/run';
import type { Db } from '../db/database';
import { schedules } from '../db/schema/runs';
import type { RunLimits } from './run-limits';
import { authoriseExecutor } from './run-sessions';

// What both creating and editing a schedule refuse.

export function refuseEarlyExpiry(expiresAt: Date | null, firstSlot: Date) {
  if (expiresAt && expiresAt <= firstSlot)
    throw fieldError('expiresAt', phrase`must follow the first slot, which is ${firstSlot}.`);
}

export async function refuseTooManySchedules(db: Db, { liveSchedules }: RunLimits) {
  if ((await db.$count(schedules, inArray(schedules.status, ['active', 'paused']))) >= liveSchedules)
    throw new AppError('unavailable', phrase`The server has its limit of ${liveSchedules} live schedules. Cancel one.`);
}

export async function refuseUnknownExecutors(db: Db, projectId: string, { nodes, coordinator }: RunPlan) {
  const named = [
    ...nodes.map(({ executorId }, index) => ({ field: `nodes.${index}.executorId`, id: executorId })),
    { field: 'coordinator', id: coordinator },
  ];
  for (const { field, id } of named) {
    if (!id) continue;
    await authoriseExecutor(db, projectId, id).catch((error) => {
      throw error instanceof AppError ? fieldError(field, error.phrase) : error;
    });
  }
}
