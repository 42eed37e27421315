import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { AppError } from '@/domain/error';
import type { ProcessRecords } from '@/host/host';
import { DATABASE_FOLDER, type DataFolder, lockDataFolder, readDatabaseLocation } from '../data-folder';
import { openDatabase } from '../db/database';
import { schemaVersion } from '../db/migrations';
import { processRecordsIn } from '../hosts/process-records';
import { writeBackup } from './backup';
import { checkBackup, restoreBackup } from './restore';

interface Storage {
  dataDir: string;
  url: string | undefined;
}

/** Takes the same locks as a server, and so fails with a conflict while one runs. */
async function withDatabase<Result>(
  { dataDir, url }: Storage,
  work: (database: Awaited<ReturnType<typeof openDatabase>>, folder: DataFolder) => Promise<Result>,
) {
  const folder = await lockDataFolder(dataDir);
  const fatal = new AbortController();
  try {
    const database = await openDatabase({ url, folder: folder.database }, (error) => fatal.abort(error));
    return await work(database, folder).finally(database.close);
  } catch (error) {
    throw fatal.signal.reason ?? error;
  } finally {
    await folder.release();
  }
}

export async function backUpOffline(storage: Storage, file: string) {
  // The embedded database stays on disk after a move to PostgreSQL. Backing that stale data up could overwrite a good
  // backup.
  const location = storage.url ? null : await readDatabaseLocation(storage.dataDir);
  if (location)
    throw new AppError('precondition', `The data is in PostgreSQL, at ${location}. Set DATABASE_URL to back it up.`);
  if (!storage.url && !existsSync(join(storage.dataDir, DATABASE_FOLDER)))
    throw new AppError('not_found', `There is no database in ${storage.dataDir}. Check --data-dir and DATABASE_URL.`);
  return withDatabase(storage, ({ client }) => writeBackup(client, file));
}

export async function restoreOffline(
  storage: Storage,
  file: string,
  replace: boolean,
  endLeftovers: (records: ProcessRecords) => Promise<void>,
) {
  const header = await checkBackup(file);
  return withDatabase(storage, async ({ db, client, location }, folder) => {
    // End the processes that a killed server left running. The only record of them is in the data about to be replaced.
    if ((await schemaVersion(client)) > 0) await endLeftovers(processRecordsIn(db));
    const restored = await restoreBackup(client, { ...header, file }, { replace, backups: folder.backups });
    await folder.saveDatabaseLocation(location);
    return restored;
  });
}
