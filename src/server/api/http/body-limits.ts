import type { Context } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { createMiddleware } from 'hono/factory';
import { AppError } from '@/domain/error';
import { limits, megabytes } from '@/domain/limits';
import { phrase } from '@/domain/phrase';
import type { Services } from '../../services';
import { callerKeyOf, credentialsOf } from '../credentials';
import { refuseHugeJson } from '../json-size';
import { oneAtATime } from './one-at-a-time';

/** A larger event, such as a push of very many commits, is left to the next poll. */
const WEBHOOK_BYTES = 2 * 1024 * 1024;

const declaredBytes = (c: Context) => Number(c.req.header('content-length'));

/** Reads the body, and leaves it in the request for the route. */
async function readBody(c: Context, maxSize: number, inWords: string) {
  function onError(): never {
    throw new AppError('validation', phrase`The request is larger than the limit of ${inWords}.`);
  }
  // Refuse before opening the body. An unopened body is discarded as it arrives, so the sender can read the refusal.
  if (declaredBytes(c) > maxSize) onError();
  const { url, method, headers, signal } = c.req.raw;
  try {
    await bodyLimit({ maxSize, onError })(c, async () => {});
    const body = new Uint8Array(await c.req.raw.arrayBuffer());
    if (body.length > 0) c.req.raw = new Request(url, { method, headers, signal, body });
    return body;
  } catch (error) {
    throw error instanceof AppError ? error : new AppError('validation', phrase`The request broke off before its end.`);
  }
}

/** A large body is read only for a caller who is known, one at a time, and parsed only if that will be quick. */
export function bodyLimits({ authenticator }: Services) {
  const { anonymousBodyBytes: smallBytes, requestBodyBytes, largeRequestsAtOnce } = limits;
  const inTurn = oneAtATime(
    largeRequestsAtOnce,
    phrase`You have reached the limit of ${largeRequestsAtOnce} large requests at once.`,
  );
  return createMiddleware(async (c, next) => {
    if (!c.req.header('transfer-encoding') && !(declaredBytes(c) > smallBytes)) return next();
    if (c.req.path.startsWith('/auth/')) {
      await readBody(c, smallBytes, `${smallBytes / 1024} kB`);
      return next();
    }
    if (c.req.path.startsWith('/webhooks/')) {
      await readBody(c, WEBHOOK_BYTES, megabytes(WEBHOOK_BYTES));
      return next();
    }
    const credentials = credentialsOf(c.req);
    await authenticator.identify(credentials);
    const isAnswered = await inTurn(callerKeyOf(credentials), async () => {
      const body = await readBody(c, requestBodyBytes, megabytes(requestBodyBytes));
      if (c.req.path !== '/files') refuseHugeJson(body);
      // A chunked body that turns out to be small is handled outside the queue, so the caller's next request need not
      // wait.
      if (body.length <= smallBytes) return false;
      await next();
      return true;
    });
    if (!isAnswered) await next();
  });
}
