import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Sql } from 'postgres';
import { AppError } from '@/domain/error';
import { DATABASE_FOLDER, type DataFolder, lockDataFolder } from '../data-folder';
import { openDatabase } from '../db/database';
import { writeBackup } from './backup';
import { checkBackup, restoreBackup } from './restore';

interface Storage {
  dataDir: string;
  url: string | undefined;
}

/** Takes the same locks as a server, and so fails with a conflict while one runs. */
async function withDatabase<Result>(
  { dataDir, url }: Storage,
  work: (client: Sql, folder: DataFolder) => Promise<Result>,
) {
  const folder = await lockDataFolder(dataDir);
  const fatal = new AbortController();
  try {
    const { client, close } = await openDatabase({ url, folder: folder.database }, (error) => fatal.abort(error));
    return await work(client, folder).finally(close);
  } catch (error) {
    throw fatal.signal.reason ?? error;
  } finally {
    await folder.release();
  }
}

export async function backUpOffline(storage: Storage, file: string) {
  if (!storage.url && !existsSync(join(storage.dataDir, DATABASE_FOLDER)))
    throw new AppError('not_found', `There is no database in ${storage.dataDir}. Check --data-dir and DATABASE_URL.`);
  return withDatabase(storage, (client) => writeBackup(client, file));
}

export async function restoreOffline(storage: Storage, file: string, replace: boolean) {
  const header = await checkBackup(file);
  return withDatabase(storage, (client, { backups }) =>
    restoreBackup(client, { ...header, file }, { replace, backups }),
  );
}
