import type { Logger } from 'pino';
import { ZodError } from 'zod';
import { AppError, type ErrorCode } from '@/domain/error';
import { invalidInput } from '@/domain/input-problems';
import { phrase } from '@/domain/phrase';
import { DISK_FULL, outageOf, withoutQuery } from '../db/failure';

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

/** Anything thrown, as the error that a caller may see. What was not expected goes to the log instead. */
export function toAppError(error: unknown, logger: Logger): AppError {
  if (error instanceof AppError) return error;
  if (error instanceof ZodError) return invalidInput(error);
  logger.error({ err: withoutQuery(error) }, 'A request failed');
  const outage = outageOf(error);
  if (DISK_FULL.includes(outage ?? (error as NodeJS.ErrnoException | null)?.code ?? ''))
    return new AppError('unavailable', phrase`The disk is full. Free some space on the server, and try again.`);
  if (outage)
    return new AppError('unavailable', phrase`The database cannot be reached (${outage}). Try again once it is back.`);
  return new AppError('internal', phrase`Something went wrong on the server. Its log has the details.`);
}

export const errorBody = (error: AppError) => ({ error: error.toBody() });
