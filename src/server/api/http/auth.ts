import { type Context, Hono } from 'hono';
import { deleteCookie, setCookie } from 'hono/cookie';
import { claimInput, signInInput } from '@/domain/account-input';
import { AppError } from '@/domain/error';
import type { Services } from '../../services';
import { SIGN_IN_SECONDS } from '../../team/accounts';
import { SIGN_IN_COOKIE } from '../credentials';
import type { RequestGuard } from '../request-guard';
import type { Sockets } from '../sockets';

const jsonBody = (c: Context) =>
  c.req.json().catch(() => {
    throw new AppError('validation', 'The request body is not JSON.');
  });

export function authRoutes({ accounts }: Services, guard: RequestGuard, sockets: Sockets) {
  const signedIn = (c: Context, token: string) => {
    const secure = guard.isSecure(c.req.header('origin'));
    setCookie(c, SIGN_IN_COOKIE, token, { httpOnly: true, sameSite: 'Lax', secure, maxAge: SIGN_IN_SECONDS });
    return c.json({});
  };
  return new Hono()
    .get('/status', async (c) => c.json({ hasOwner: (await accounts.firstOwner()).passwordHash !== null }))
    .post('/claim', async (c) => signedIn(c, await accounts.claim(claimInput.parse(await jsonBody(c)))))
    .post('/sign-in', async (c) => signedIn(c, await accounts.signIn(signInInput.parse(await jsonBody(c)))))
    .post('/sign-out', async (c) => {
      const token = deleteCookie(c, SIGN_IN_COOKIE);
      if (token) {
        await accounts.signOut(token);
        sockets.endSignIn(token);
      }
      return c.json({});
    });
}
