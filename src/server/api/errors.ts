import type { Logger } from 'pino';
import { ZodError } from 'zod';
import { AppError, type ErrorCode } from '@/domain/error';
import { describeIssues } from '@/domain/fields';
import { outageOf, withoutQuery } from '../db/failure';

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

const DISK_FULL = ['53100', 'ENOSPC', 'EDQUOT'];

/** Anything thrown, as the error that a caller may see. What was not expected goes to the log instead. */
export function toAppError(error: unknown, logger: Logger): AppError {
  if (error instanceof AppError) return error;
  if (error instanceof ZodError) return new AppError('validation', describeIssues(error));
  logger.error({ err: withoutQuery(error) }, 'A request failed');
  const outage = outageOf(error);
  if (DISK_FULL.includes(outage ?? (error as NodeJS.ErrnoException | null)?.code ?? ''))
    return new AppError('unavailable', 'The disk is full. Free some space on the server, and try again.');
  if (outage)
    return new AppError('unavailable', `The database cannot be reached (${outage}). Try again once it is back.`);
  return new AppError('internal', 'Something went wrong on the server. Its log has the details.');
}

export const errorBody = ({ code, message }: AppError) => ({ error: { code, message } });
