import type { Context } from 'hono';
import { createMiddleware } from 'hono/factory';
import { AppError } from '@/domain/error';
import { limits } from '@/domain/limits';
import { Lanes } from '../../lanes';

/** For routes that hash a password, which is slow on purpose. An address has one under way, and a short queue. */
export function passwordQueue(addressOf: (c: Context) => string) {
  const lanes = new Lanes();
  const queued = new Map<string, number>();
  return createMiddleware(async (c, next) => {
    const address = addressOf(c);
    const count = queued.get(address) ?? 0;
    if (count >= limits.signInsAtOnce) {
      throw new AppError(
        'unavailable',
        `Your address has reached the limit of ${limits.signInsAtOnce} sign-ins at once. Try again in a moment.`,
      );
    }
    queued.set(address, count + 1);
    try {
      await lanes.run(address, next);
    } finally {
      const left = (queued.get(address) ?? 1) - 1;
      if (left > 0) queued.set(address, left);
      else queued.delete(address);
    }
  });
}
