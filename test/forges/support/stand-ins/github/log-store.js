import { randomUUID } from 'node:crypto';
import { Hono } from 'hono';
import { listen } from '../listen.js';

/** The other origin to which GitHub redirects for a job's log. Like the real one, it refuses a request with a token. */
export async function startLogStore(scratch) {
  const logs = new Map();
  const app = new Hono().get('/:key', (context) => {
    if (context.req.header('authorization')) return context.text('InvalidAuthenticationInfo', 403);
    const log = logs.get(context.req.param('key'));
    return log === undefined ? context.text('BlobNotFound', 404) : context.text(log);
  });
  const url = await listen(scratch, app.fetch);
  return {
    addressOf(log) {
      const key = randomUUID();
      logs.set(key, log);
      return `${url}/${key}`;
    },
  };
}
