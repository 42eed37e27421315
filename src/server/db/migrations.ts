import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { readMigrationFiles } from 'drizzle-orm/migrator';
import type { ISql } from 'postgres';
import { installation } from '@/common/installation';
import { AppError } from '@/domain/error';

/** A schema's version is the number of migrations that made it. Version 0 is an empty database. */
const migrations = () => readMigrationFiles({ migrationsFolder: installation.migrations });

export const newestSchema = () => migrations().length;

/** Refuses a database that this release did not make and cannot upgrade. */
export async function schemaVersion(sql: ISql) {
  const [found] = await sql`select to_regclass('drizzle.__drizzle_migrations') as record`;
  const applied = found?.record ? await sql`select hash from drizzle.__drizzle_migrations order by id` : [];
  const known = migrations();
  const wayOut = 'or move the database aside and restore a backup. Nothing was changed.';
  if (applied.length > known.length) {
    throw new AppError(
      'precondition',
      `The database was written by a newer Taskproof: its schema is version ${applied.length}, and release ${installation.version} knows ${known.length}. Upgrade Taskproof, ${wayOut}`,
    );
  }
  if (applied.some(({ hash }, index) => hash !== known[index]?.hash)) {
    throw new AppError(
      'precondition',
      `The database’s schema was made by another program, or by another build of Taskproof. Run that build, ${wayOut}`,
    );
  }
  return applied.length;
}

/** Call it in a transaction. Drizzle's own migrator keeps the same record, but cannot stop at a backup's version. */
export async function migrate(sql: ISql, from: number, to: number) {
  await sql`create schema if not exists drizzle`;
  await sql`create table if not exists drizzle.__drizzle_migrations (id serial primary key, hash text not null, created_at bigint)`;
  for (const { sql: statements, hash, folderMillis } of migrations().slice(from, to)) {
    for (const statement of statements) await sql.unsafe(statement);
    await sql`insert into drizzle.__drizzle_migrations (hash, created_at) values (${hash}, ${folderMillis})`;
  }
}

/** As drizzle-kit recorded them, so that another program's tables in the same database are never touched. */
export async function tableNames(version: number) {
  if (version === 0) return [];
  const path = join(installation.migrations, 'meta', `${String(version - 1).padStart(4, '0')}_snapshot.json`);
  const { tables }: { tables: Record<string, { name: string }> } = JSON.parse(await readFile(path, 'utf8'));
  return Object.values(tables).map(({ name }) => name);
}

export async function dropSchema(sql: ISql, version: number) {
  const tables = await tableNames(version);
  if (tables.length > 0) await sql`drop table ${sql(tables)}, drizzle.__drizzle_migrations`;
}
