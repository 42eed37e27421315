import postgres, { type ISql, type Sql } from 'postgres';
import { installation } from '@/common/installation';
import { AppError } from '@/domain/error';
import { dropSchema, migrate, newestSchema, schemaVersion, tableNames } from '../db/migrations';
import { writeSafetyBackup } from './backup';
import { type Header, readEntries, readHeader } from './backup-file';
import { type Column, columnsOf } from './columns';

const BATCH_CHARACTERS = 1_000_000;

/** Reads the whole file, so that a bad one is refused before any database is opened. */
export async function checkBackup(file: string) {
  const header = await readHeader(file);
  if (header.schema > newestSchema()) {
    throw new AppError(
      'precondition',
      `${file} was made by a newer Taskproof (${header.release}; this is ${installation.version}). Upgrade to restore it.`,
    );
  }
  for await (const _ of readEntries(file));
  return header;
}

/** One transaction makes the schema that the backup had, and fills it. The next start upgrades it like any other. */
export async function restoreBackup(
  client: Sql,
  { file, schema, createdAt }: Header & { file: string },
  options: { replace: boolean; backups: string },
) {
  const present = await schemaVersion(client);
  if (present > 0 && !options.replace) {
    throw new AppError(
      'conflict',
      'The database already holds Taskproof’s data. Pass --replace, which backs that up first, or restore into an empty one.',
    );
  }
  const replaced = present > 0 ? await writeSafetyBackup(client, options.backups, 'restore') : null;
  const rows = await client
    .begin(async (sql) => {
      await dropSchema(sql, present);
      await migrate(sql, 0, schema);
      const tables = await tableNames(schema);
      const loaded = await withoutForeignKeys(sql, tables, () => load(sql, file, tables));
      // Open pages hold cursors into the history that is being replaced. Moving each stream far past them makes those
      // pages load a new snapshot.
      await sql`update streams set head = ${Date.now()}`;
      return loaded;
    })
    .catch((error) => {
      if (!(error instanceof postgres.PostgresError)) throw error;
      throw new AppError('precondition', `The database did not take ${file} (${error.message}). Nothing was changed.`);
    });
  // Without statistics, the first queries would be planned for empty tables.
  await client`analyze`;
  return { file, createdAt, rows, replaced };
}

/** Rows can then come in any order. Adding the keys again checks every one of them. */
async function withoutForeignKeys<Result>(sql: ISql, tables: string[], work: () => Promise<Result>) {
  const keys = await sql<{ remove: string; add: string }[]>`
    select format('alter table %I drop constraint %I', relname, conname) as remove,
      format('alter table %I add constraint %I %s', relname, conname, pg_get_constraintdef(k.oid)) as add
    from pg_constraint k join pg_class t on t.oid = conrelid
    where contype = 'f' and pg_table_is_visible(t.oid) and relname in ${sql(tables)}`;
  for (const { remove } of keys) await sql.unsafe(remove);
  const result = await work();
  for (const { add } of keys) await sql.unsafe(add);
  return result;
}

async function load(sql: ISql, file: string, tables: string[]) {
  const unknownContent = (what: string) =>
    new AppError('validation', `${file} holds ${what}, which this build of Taskproof lacks. Nothing was changed.`);
  let loader: Loader | undefined;
  let rows = 0;
  for await (const entry of readEntries(file)) {
    if (Array.isArray(entry)) {
      if (!loader) throw unknownContent('rows outside a table');
      await loader.add(entry);
      rows++;
      continue;
    }
    await loader?.finish();
    if (!('table' in entry)) continue;
    if (!tables.includes(entry.table)) throw unknownContent(`the table ${entry.table}`);
    const known = await columnsOf(sql, entry.table);
    const columns = entry.columns.map((wanted) => {
      const column = known.find(({ name }) => name === wanted);
      if (!column) throw unknownContent(`the column ${entry.table}.${wanted}`);
      return column;
    });
    loader = loaderFor(sql, entry.table, columns);
  }
  return rows;
}

type Loader = ReturnType<typeof loaderFor>;

function loaderFor(sql: ISql, table: string, columns: Column[]) {
  const names = sql.unsafe(columns.map(({ identifier }) => identifier).join());
  const values = sql.unsafe(columns.map(({ type }, index) => `(value->>${index})::${type}`).join());
  let batch = '';
  async function flush() {
    if (!batch) return;
    await sql`insert into ${sql(table)} (${names}) select ${values} from jsonb_array_elements(${`[${batch}]`}::text::jsonb)`;
    batch = '';
  }
  return {
    async add(row: (string | null)[]) {
      batch += (batch && ',') + JSON.stringify(row);
      if (batch.length > BATCH_CHARACTERS) await flush();
    },
    async finish() {
      await flush();
      for (const { name, sequence } of columns)
        if (sequence) await sql`select setval(${sequence}::text::regclass, max(${sql(name)})) from ${sql(table)}`;
    },
  };
}
