import type { TRPCLink } from '@trpc/client';
import { tap } from '@trpc/server/observable';
import { serverErrorIn } from '@/domain/api-error';
import type { AppRouter } from '@/server/api/trpc/router';

const REMEMBERED_MS = 120_000;

interface Press {
  requestKey: string;
}

const presses = new WeakSet<object>();
let unanswered: { asked: string; requestKey: string; at: number } | null = null;

export function markAsPress<Input extends Press>(input: Input) {
  presses.add(input);
  return input;
}

const isPress = (input: unknown): input is Press => typeof input === 'object' && input !== null && presses.has(input);

/**
 * A person who got no answer and presses again means the same request. This link gives the repeat the first call's
 * request key, so that the server does not act twice.
 */
export const repeatAsRetryLink: TRPCLink<AppRouter> =
  () =>
  ({ op, next }) => {
    if (!isPress(op.input)) return next(op);
    const { requestKey: ownKey, ...input } = op.input;
    const asked = JSON.stringify([op.path, input]);
    const repeated = unanswered?.asked === asked && Date.now() - unanswered.at < REMEMBERED_MS ? unanswered : null;
    const requestKey = repeated?.requestKey ?? ownKey;
    unanswered = null;
    return next({ ...op, input: { ...input, requestKey } }).pipe(
      tap({
        error(error) {
          if (!serverErrorIn(error)) unanswered = { asked, requestKey, at: Date.now() };
        },
      }),
    );
  };
