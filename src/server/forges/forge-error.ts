import { AppError, type ErrorCode } from '@/domain/error';
import type { ForgeProblemCause } from '@/domain/forge';
import type { Phrase } from '@/domain/phrase';

/** `refused`: the forge understood the request, and its rules do not allow it. */
export type ForgeFailure = ForgeProblemCause | 'not_found' | 'refused';

// A forge's 401 must not become ours, which would sign the browser out.
const codes: Record<ForgeFailure, ErrorCode> = {
  token: 'precondition',
  scope: 'precondition',
  rate_limit: 'unavailable',
  away: 'unavailable',
  not_found: 'not_found',
  refused: 'precondition',
};

/** Its message is fit for a screen, and holds no token. After `away`, a write may or may not have been made. */
export class ForgeError extends AppError {
  constructor(
    readonly failure: ForgeFailure,
    words: Phrase | string,
    readonly retryAt: Date | null = null,
  ) {
    super(codes[failure], words);
  }
}
