import { DrizzleQueryError } from 'drizzle-orm';
import postgres from 'postgres';

const sqlState = (error: unknown) =>
  error instanceof DrizzleQueryError && error.cause instanceof postgres.PostgresError ? error.cause.code : '';

/** Classes 22 (bad data) and 54 (too large): trying the same statement again cannot help. */
export const isRejectedValue = (error: unknown) => /^(22|54)/.test(sqlState(error));

export const isDeadlock = (error: unknown) => sqlState(error) === '40P01';
