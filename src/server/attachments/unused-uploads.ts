import { lte } from 'drizzle-orm';
import type { Logger } from 'pino';
import type { Clock } from '@/common/clock';
import { RepeatingWork } from '@/common/repeating-work';
import { limits } from '@/domain/limits';
import type { Db } from '../db/database';
import { files } from '../db/schema/sessions';

const HOUR_MS = 3_600_000;

/** Removes the uploads that no message or task has taken in time. */
export const sweepUnusedUploads = ({ db, clock, logger }: { db: Db; clock: Clock; logger: Logger }) =>
  new RepeatingWork(clock, HOUR_MS, async () => {
    const cutOff = new Date(clock.now().getTime() - limits.unusedUploadDays * 24 * HOUR_MS);
    try {
      await db.delete(files).where(lte(files.unusedSince, cutOff));
    } catch (error) {
      logger.warn({ err: error }, 'Could not remove unused uploads');
    }
  });
