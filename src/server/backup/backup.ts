import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { ISql, Sql } from 'postgres';
import { installation } from '@/common/installation';
import { type Actor, requireRole } from '@/domain/access';
import { AppError } from '@/domain/error';
import { clientOf, type Db } from '../db/database';
import { migrate, newestSchema, schemaVersion, tableNames } from '../db/migrations';
import { type Entry, FORMAT, type Header, writeEntries } from './backup-file';
import { columnsOf } from './columns';

const SKIPPED_TABLES = [
  // A server started from a backup would take these processes for leftovers, and end the original server's agents.
  'processes',
  // The search index is larger than the messages, and is made from them again.
  'search_entries',
];
/** Values that are written in place of a column's own: no chat of a backup is in the search index. */
const RESET_COLUMNS: Record<string, string> = { 'sessions.indexed_position': '0' };
const ROWS_AT_ONCE = 500;
const FILES_AT_ONCE = 4;

/** Every table as of one moment. Values are in PostgreSQL's text form, which both databases read back exactly. */
export function writeBackup(client: Sql, file: string) {
  return client.begin('isolation level repeatable read read only', async (sql) => {
    const schema = await schemaVersion(sql);
    if (schema === 0) throw new AppError('precondition', 'The database is empty, so there is nothing to back up.');
    await sql`set local datestyle = 'ISO'`;
    const createdAt = new Date().toISOString();
    let rows = 0;

    async function* groups(): AsyncGenerator<(Header | Entry)[]> {
      yield [{ format: FORMAT, release: installation.version, schema, createdAt }];
      for (const table of (await tableNames(schema)).filter((name) => !SKIPPED_TABLES.includes(name))) {
        const columns = await columnsOf(sql, table);
        yield [{ table, columns: columns.map(({ name }) => name) }];
        const values = sql.unsafe(
          columns.map(({ name, identifier }) => `${RESET_COLUMNS[`${table}.${name}`] ?? identifier}::text`).join(),
        );
        await sql`declare backup no scroll cursor for select ${values} from ${sql(table)}`;
        const count = columns.some(({ type }) => type === 'bytea') ? FILES_AT_ONCE : ROWS_AT_ONCE;
        for await (const batch of fetchAll(sql, count)) {
          rows += batch.length;
          yield batch;
        }
        await sql`close backup`;
      }
      yield [{ rows }];
    }
    await writeEntries(file, groups());
    return { file, createdAt, rows };
  });
}

/** A backup holds every project and is written on this machine, so a role in one project is not enough. */
export function backUpRunning(db: Db, actor: Actor, file: string) {
  requireRole(actor, 'owner');
  if (actor.channel !== 'cli')
    throw new AppError('forbidden', 'A backup is made on the server’s machine, with "taskproof backup FILE".');
  return writeBackup(clientOf(db), file);
}

async function* fetchAll(sql: ISql, count: number) {
  for (;;) {
    const batch: (string | null)[][] = await sql.unsafe(`fetch ${count} from backup`).values();
    if (batch.length > 0) yield batch;
    if (batch.length < count) return;
  }
}

/** An automatic backup, made before something that cannot be undone. */
export async function writeSafetyBackup(client: Sql, folder: string, occasion: string) {
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const time = new Date().toISOString().replace(/[:.]/g, '-');
  return (await writeBackup(client, join(folder, `${time}-before-${occasion}.backup`))).file;
}

/** Brings the schema up to date, wholly or not at all. Returns the backup of the data as it was, if there was any. */
export async function upgrade(client: Sql, backups: string) {
  const from = await schemaVersion(client);
  const to = newestSchema();
  if (from === to) return null;
  const copy = from > 0 ? await writeSafetyBackup(client, backups, `schema-${to}`) : null;
  await client
    .begin((sql) => migrate(sql, from, to))
    .catch((error: Error) => {
      throw new AppError('unavailable', `The database could not be upgraded, and is unchanged: ${error.message}`);
    });
  return copy;
}
