import { getTableColumns, sql } from 'drizzle-orm';
import { toSnakeCase } from 'drizzle-orm/casing';
import type { PgTable } from 'drizzle-orm/pg-core';
import type { Db } from './database';

/**
 * Inserts rows that all have the same fields, as one JSON parameter. That is several times faster than a parameter for
 * each value, and has no limit on their number.
 */
export async function insertMany<Table extends PgTable>(db: Db, table: Table, rows: Table['$inferInsert'][]) {
  const [first] = rows;
  if (!first) return;
  const columns = Object.entries(getTableColumns(table)).filter(([field]) => field in first);
  const list = (part: (field: string, type: string) => string) =>
    sql.raw(columns.map(([field, column]) => part(field, column.getSQLType())).join());
  await db.execute(sql`
    insert into ${table} (${list((field) => `"${toSnakeCase(field)}"`)})
    select * from json_to_recordset(${JSON.stringify(rows)}::text::json) as given(${list((field, type) => `"${field}" ${type}`)})
  `);
}
