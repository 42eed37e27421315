import { Hono } from 'hono';
import type { Actor } from '@/domain/access';
import type { Services } from '../../services';
import { callerKeyOf, credentialsOf } from '../credentials';

/** A group of routes that only an identified caller reaches. */
export const authenticatedRoutes = ({ authenticator, calls }: Services) =>
  new Hono<{ Variables: { actor: Actor } }>().use(async (c, next) => {
    const credentials = credentialsOf(c.req);
    const call = calls.open(callerKeyOf(credentials));
    try {
      await call.awaitTurn();
      c.set('actor', await authenticator.identify(credentials));
      await next();
    } finally {
      call.close();
    }
  });
