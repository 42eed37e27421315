import { is } from 'drizzle-orm';
import { type PgDatabase, PgTransaction } from 'drizzle-orm/pg-core';
import { drizzle, type PostgresJsQueryResultHKT } from 'drizzle-orm/postgres-js';
import { migrate } from 'drizzle-orm/postgres-js/migrator';
import type { AppError } from '@/domain/error';
import { installation } from '../installation';
import { openEmbedded } from './embedded';
import { openExternal } from './external';

/** The pool or a transaction. Inside a transaction use only its own: the embedded database has one connection. */
export type Db = PgDatabase<PostgresJsQueryResultHKT>;

export async function openDatabase(
  source: { url: string | undefined; folder: string },
  onLockLost: (error: AppError) => void,
) {
  const { client, close } = source.url ? await openExternal(source.url, onLockLost) : await openEmbedded(source.folder);
  const db: Db = drizzle(client, { casing: 'snake_case' });
  try {
    await migrate(drizzle(client), { migrationsFolder: installation.migrations });
  } catch (error) {
    await close();
    throw error;
  }
  return { db, close };
}

/** Several reads that must agree with each other. A transaction is left to its own locks. */
export const readTogether = <Result>(db: Db, read: (db: Db) => Promise<Result>) =>
  is(db, PgTransaction)
    ? read(db)
    : db.transaction(read, { isolationLevel: 'repeatable read', accessMode: 'read only' });

/** The row of a statement that cannot come back empty. */
export function only<Row>([row]: Row[]): Row {
  if (!row) throw new Error('A statement that must return a row returned none.');
  return row;
}
