import { eq } from 'drizzle-orm';
import type { ProcessRecords } from '@/host/host';
import type { Db } from '../db/database';
import { retryDuringOutage } from '../db/failure';
import { processes } from '../db/schema/processes';

export const processRecordsIn = (db: Db): ProcessRecords => ({
  async add(record, signal) {
    // Otherwise an outage would pass for a program that cannot be run.
    await retryDuringOutage(signal, () => db.insert(processes).values(record).onConflictDoNothing());
  },
  async remove(id) {
    await db.delete(processes).where(eq(processes.id, id));
  },
  list: () => db.select().from(processes),
});
