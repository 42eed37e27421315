import { DrizzleQueryError } from 'drizzle-orm';
import type { Logger } from 'pino';
import { ZodError } from 'zod';
import { AppError, type ErrorCode } from '@/domain/error';
import { describeIssues } from '@/domain/fields';

export const httpStatus = {
  validation: 400,
  unauthorized: 401,
  forbidden: 403,
  not_found: 404,
  conflict: 409,
  precondition: 412,
  internal: 500,
  unavailable: 503,
} as const satisfies Record<ErrorCode, number>;

/** Socket errors, postgres.js's own, and SQLSTATE classes 08 (connection) and 57P (shutting down). */
const DATABASE_AWAY = /^(E[A-Z_]+|CONNECT.*|08...|57P..)$/;

/** Anything thrown, as the error that a caller may see. What was not expected goes to the log instead. */
export function toAppError(error: unknown, logger: Logger): AppError {
  if (error instanceof AppError) return error;
  if (error instanceof ZodError) return new AppError('validation', describeIssues(error));
  // A failed query's own message holds its parameters, which are users' text.
  const cause = error instanceof DrizzleQueryError ? error.cause : error;
  logger.error({ err: cause }, 'A request failed');
  const { code = '', syscall } = (cause ?? {}) as NodeJS.ErrnoException;
  if ((error instanceof DrizzleQueryError || syscall === 'connect') && DATABASE_AWAY.test(code)) {
    return new AppError('unavailable', `The database cannot be reached (${code}). Try again once it is back.`);
  }
  return new AppError('internal', 'Something went wrong on the server. Its log has the details.');
}

export const errorBody = ({ code, message }: AppError) => ({ error: { code, message } });
