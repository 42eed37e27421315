import { type Context, Hono } from 'hono';
import { deleteCookie, getCookie, setCookie } from 'hono/cookie';
import type { ZodType } from 'zod';
import { claimInput, joinInput, linkInput, recoverInput, signInInput } from '@/domain/account-input';
import { AppError } from '@/domain/error';
import type { Services } from '../../services';
import { SIGN_IN_SECONDS } from '../../team/devices';
import { SIGN_IN_COOKIE } from '../credentials';
import type { RequestGuard } from '../request-guard';

const bodyOf = async <Input>(c: Context, schema: ZodType<Input>) =>
  schema.parse(
    await c.req.json().catch(() => {
      throw new AppError('validation', 'The request body is not JSON.');
    }),
  );

const userAgentOf = (c: Context) => c.req.header('user-agent') ?? '';

/** The ways in. Each takes a password or a one-time token, and answers with a cookie. */
export function authRoutes({ accounts, accountLinks, devices, invitations }: Services, guard: RequestGuard) {
  const deviceOf = async (c: Context) => devices.find(getCookie(c, SIGN_IN_COOKIE) ?? '');

  /** A browser holds one sign-in, so the one that it had ends. */
  async function signedIn(c: Context, token: string, reply = {}) {
    await devices.signOut(getCookie(c, SIGN_IN_COOKIE) ?? '');
    const secure = guard.isSecure(c.req.header('origin'));
    setCookie(c, SIGN_IN_COOKIE, token, { httpOnly: true, sameSite: 'Lax', secure, maxAge: SIGN_IN_SECONDS });
    return c.json(reply);
  }

  return new Hono()
    .get('/status', async (c) => c.json({ hasOwner: await accounts.hasOwner() }))
    .post('/claim', async (c) => signedIn(c, await accounts.claim(await bodyOf(c, claimInput), userAgentOf(c))))
    .post('/sign-in', async (c) => signedIn(c, await accounts.signIn(await bodyOf(c, signInInput), userAgentOf(c))))
    .post('/sign-out', async (c) => {
      await devices.signOut(deleteCookie(c, SIGN_IN_COOKIE) ?? '');
      return c.json({});
    })
    .post('/link', async (c) => {
      const offer = await accountLinks.describe((await bodyOf(c, linkInput)).token);
      return c.json({ ...offer, signedInAs: await accounts.nameOf((await deviceOf(c))?.userId) });
    })
    .post('/join', async (c) => {
      const browser = { userId: (await deviceOf(c))?.userId, userAgent: userAgentOf(c) };
      const { cookie, projectId } = await invitations.accept(await bodyOf(c, joinInput), browser);
      return cookie ? signedIn(c, cookie, { projectId }) : c.json({ projectId });
    })
    .post('/pair', async (c) =>
      signedIn(c, await accountLinks.pair((await bodyOf(c, linkInput)).token, userAgentOf(c))),
    )
    .post('/recover', async (c) =>
      signedIn(c, await accountLinks.recover(await bodyOf(c, recoverInput), userAgentOf(c))),
    );
}
