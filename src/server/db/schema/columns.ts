import { bigint, boolean, customType, integer, text, timestamp } from 'drizzle-orm/pg-core';

export const bytes = customType<{ data: Buffer }>({ dataType: () => 'bytea' });
export const cascade = { onDelete: 'cascade' } as const;

export const id = () => text().primaryKey();
export const time = () => timestamp({ withTimezone: true }).notNull();
export const flag = () => boolean().notNull().default(false);
export const counter = () => integer().notNull().default(0);
/** Orders rows that are written under one task's lock, where equal timestamps could not. */
export const ordinal = () => bigint({ mode: 'number' }).generatedByDefaultAsIdentity();
