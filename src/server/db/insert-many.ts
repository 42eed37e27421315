import { getTableColumns, sql } from 'drizzle-orm';
import { toSnakeCase } from 'drizzle-orm/casing';
import type { PgTable } from 'drizzle-orm/pg-core';
import type { Db } from './database';

/**
 * Inserts rows that all have the same fields, as one JSON parameter. That is several times faster than a parameter for
 * each value, and has no limit on their number.
 */
export async function insertMany<Table extends PgTable>(
  db: Db,
  table: Table,
  rows: Table['$inferInsert'][],
  onConflict = sql``,
) {
  const [first] = rows;
  if (!first) return;
  const columns = Object.entries(getTableColumns(table)).filter(([field]) => field in first);
  const binary = columns.filter(([, column]) => column.getSQLType() === 'bytea').map(([field]) => field);
  const given = rows.map((row: Record<string, unknown>) => ({
    ...row,
    ...Object.fromEntries(binary.map((field) => [field, row[field] && `\\x${(row[field] as Buffer).toString('hex')}`])),
  }));
  const list = (part: (field: string, type: string) => string) =>
    sql.raw(columns.map(([field, column]) => part(field, column.getSQLType())).join());
  await db.execute(sql`
    insert into ${table} (${list((field) => `"${toSnakeCase(field)}"`)})
    select * from json_to_recordset(${JSON.stringify(given)}::text::json) as given(${list((field, type) => `"${field}" ${type}`)})
    ${onConflict}
  `);
}
