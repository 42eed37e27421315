import { DrizzleQueryError } from 'drizzle-orm';
import postgres from 'postgres';

/** Agents and programs emit NUL and halves of surrogate pairs; text and jsonb columns reject both. */
export const storableText = (text: string) => text.replaceAll('\0', '\uFFFD').toWellFormed();

export const storable = <T extends object>(value: T): T =>
  JSON.parse(JSON.stringify(value, (_key, field) => (typeof field === 'string' ? storableText(field) : field)));

/** SQLSTATE classes 22 (bad data) and 54 (too large): trying the same statement again cannot help. */
export const isRejectedValue = (error: unknown) =>
  error instanceof DrizzleQueryError &&
  error.cause instanceof postgres.PostgresError &&
  /^(22|54)/.test(error.cause.code);
