import type { PgDatabase } from 'drizzle-orm/pg-core';
import { drizzle, type PostgresJsQueryResultHKT } from 'drizzle-orm/postgres-js';
import { migrate } from 'drizzle-orm/postgres-js/migrator';
import { installation } from '../installation';
import { openEmbedded } from './embedded';
import { openExternal } from './external';

/** The pool or a transaction. Inside a transaction use only its own: the embedded database has one connection. */
export type Db = PgDatabase<PostgresJsQueryResultHKT>;

export async function openDatabase(source: { url: string | undefined; folder: string }) {
  const { client, close } = source.url ? await openExternal(source.url) : await openEmbedded(source.folder);
  const db: Db = drizzle(client, { casing: 'snake_case' });
  try {
    await migrate(drizzle(client), { migrationsFolder: installation.migrations });
  } catch (error) {
    await close();
    throw error;
  }
  return { db, close };
}

/** The row of a statement that cannot come back empty. */
export function only<Row>([row]: Row[]): Row {
  if (!row) throw new Error('A statement that must return a row returned none.');
  return row;
}
