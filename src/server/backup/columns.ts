import type { ISql } from 'postgres';

export interface Column {
  name: string;
  /** As SQL, quoted where it must be. */
  identifier: string;
  type: string;
  sequence: string | null;
}

/** The columns that hold data of their own, which generated ones do not. */
export const columnsOf = (sql: ISql, table: string) => sql<Column[]>`
  select attname::text as name, quote_ident(attname) as identifier, format_type(atttypid, atttypmod) as type,
    pg_get_serial_sequence(quote_ident(${table}), attname) as sequence
  from pg_attribute
  where attrelid = quote_ident(${table})::regclass and attnum > 0 and not attisdropped and attgenerated = ''
  order by attnum`;
