import { type Column, sql } from 'drizzle-orm';

/** `inArray` with one parameter for the whole list, so that a long one is quick to send and its statement is prepared once. */
export const among = (column: Column, texts: string[]) => sql`${column} = any(${sql.param(texts)}::text[])`;
