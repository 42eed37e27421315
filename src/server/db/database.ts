import { is } from 'drizzle-orm';
import { type PgDatabase, PgTransaction } from 'drizzle-orm/pg-core';
import { drizzle, type PostgresJsQueryResultHKT } from 'drizzle-orm/postgres-js';
import type { Sql } from 'postgres';
import type { AppError } from '@/domain/error';
import { openEmbedded } from './embedded';
import { openExternal } from './external';

/** The pool or a transaction. Inside a transaction use only its own: the embedded database has one connection. */
export type Db = PgDatabase<PostgresJsQueryResultHKT>;

/** Leaves the schema as it finds it. `onFatal` hears of a failure that the server cannot outlive. */
export async function openDatabase(
  source: { url: string | undefined; folder: string },
  onFatal: (error: AppError) => void,
) {
  const external = source.url ? await openExternal(source.url, onFatal) : null;
  const { client, close } = external ?? (await openEmbedded(source.folder, onFatal));
  const db: Db = drizzle(client, { casing: 'snake_case' });
  return {
    db,
    client,
    close,
    /** PostgreSQL's host and database; null for the embedded one. */
    location: external?.location ?? null,
    /** For a shutdown: from now on, nothing waits long for a database that is away. */
    stopWaiting: () => external?.stopWaiting(),
  };
}

/** The driver beneath the pool, for work that goes by the database's own catalogue and not by our schema. */
export const clientOf = (pool: Db) => (pool as Db & { $client: Sql }).$client;

/**
 * Runs several reads on one snapshot of the database. Inside a transaction it adds nothing: the caller's locks apply.
 */
export const readTogether = <Result>(db: Db, read: (db: Db) => Promise<Result>) =>
  is(db, PgTransaction)
    ? read(db)
    : db.transaction(read, { isolationLevel: 'repeatable read', accessMode: 'read only' });

/** The row of a statement that cannot come back empty. */
export function only<Row>([row]: Row[]): Row {
  if (!row) throw new Error('A statement that must return a row returned none.');
  return row;
}
