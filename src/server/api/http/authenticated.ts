import { Hono } from 'hono';
import type { Actor } from '@/domain/access';
import type { Services } from '../../services';
import { credentialsOf } from '../credentials';

/** A group of routes that only an identified caller reaches. */
export const authenticatedRoutes = ({ authenticator }: Services) =>
  new Hono<{ Variables: { actor: Actor } }>().use(async (c, next) => {
    c.set('actor', await authenticator.identify(credentialsOf(c.req)));
    await next();
  });
