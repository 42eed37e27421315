import { setTimeout as pause } from 'node:timers/promises';
import { DrizzleQueryError } from 'drizzle-orm';
import postgres from 'postgres';

const RETRY_MS = 500;
/** Socket errors, postgres.js's own, and SQLSTATE classes 08 (connection), 53 (resources), 57P (shutdown), 58 (I/O). */
const OUTAGE = /^(E[A-Z_]+|CONNECT.*|(08|53|58)...|57P..)$/;
/** PostgreSQL's code, and the system's. */
export const DISK_FULL = ['53100', 'ENOSPC', 'EDQUOT'];

/** A failed query's own message holds its parameters, which are users' text. */
export const withoutQuery = (error: unknown) => (error instanceof DrizzleQueryError ? error.cause : error);

function sqlState(error: unknown) {
  const cause = withoutQuery(error);
  return cause instanceof postgres.PostgresError ? cause.code : '';
}

/** Classes 22 (bad data) and 54 (too large), or too deep to be turned into JSON: trying again cannot help. */
export const isRejectedValue = (error: unknown) =>
  /^(22|54)/.test(sqlState(error)) || withoutQuery(error) instanceof RangeError;

export const isDeadlock = (error: unknown) => sqlState(error) === '40P01';

/** A file that is written as part of a commit met a full disk. The commit fails as if the database had. */
export class DiskFullError extends Error {}

/**
 * The error's code if the database is unreachable or its disk is full, which is no fault of the query. Otherwise null.
 */
export function outageOf(error: unknown) {
  const cause = withoutQuery(error);
  if (cause instanceof DiskFullError) return '53100';
  if (!(cause instanceof Error)) return null;
  const { code = '' } = cause as NodeJS.ErrnoException;
  // postgres.js adds `query` to whatever a statement fails with, a socket's error included.
  const isFromDatabase =
    cause !== error || cause instanceof postgres.PostgresError || 'query' in cause || /^CONNECT/.test(code);
  return isFromDatabase && OUTAGE.test(code) ? code : null;
}

/** Repeats `work` until the database is back or the signal aborts. For background work, which no caller would retry. */
export async function retryDuringOutage<Result>(signal: AbortSignal, work: () => Promise<Result>): Promise<Result> {
  for (;;) {
    try {
      return await work();
    } catch (error) {
      if (!outageOf(error)) throw error;
      await pause(RETRY_MS, null, { signal }).catch(() => Promise.reject(error));
    }
  }
}
