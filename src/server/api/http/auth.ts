import { getConnInfo } from '@hono/node-server/conninfo';
import { type Context, Hono } from 'hono';
import { deleteCookie, setCookie } from 'hono/cookie';
import { createMiddleware } from 'hono/factory';
import { z } from 'zod';
import { claimInput, joinInput, linkInput, recoverInput, signInInput } from '@/domain/account-input';
import { limits } from '@/domain/limits';
import { SIGN_IN_TAG_HEADER } from '@/domain/local-api';
import { phrase } from '@/domain/phrase';
import { switchOnForFirstProject } from '../../sandbox/sandbox-state';
import type { Services } from '../../services';
import { SIGN_IN_SECONDS } from '../../team/devices';
import { credentialsOf, SIGN_IN_COOKIE, signInTagOf } from '../credentials';
import type { RequestGuard } from '../request-guard';
import { jsonInput } from './input';
import { oneAtATime } from './one-at-a-time';

const setUpInput = claimInput.extend({ sandbox: z.boolean().optional() });

const tokenOf = (c: Context) => credentialsOf(c.req).cookie ?? '';
const userAgentOf = (c: Context) => c.req.header('user-agent') ?? '';

/** The routes that sign a browser in. Each takes a password or a one-time token, and answers with a cookie. */
export function authRoutes(services: Services, guard: RequestGuard) {
  const { accounts, accountLinks, devices, host, invitations, sandbox } = services;
  const deviceOf = async (c: Context) => devices.find(tokenOf(c));
  const addressOf = (c: Context) => guard.clientAddress(getConnInfo(c).remote.address, c.req.header('x-forwarded-for'));
  // Hashing a password is slow on purpose.
  const signIns = oneAtATime(
    limits.signInsAtOnce,
    phrase`Your address has reached the limit of ${limits.signInsAtOnce} sign-ins at once.`,
  );
  const inTurn = createMiddleware((c, next) => signIns(addressOf(c), next));

  /** Sets the new cookie, and ends the browser's previous sign-in if it had one. */
  async function signedIn(c: Context, token: string, reply = {}) {
    await devices.signOut(tokenOf(c));
    const secure = guard.isSecure(c.req.header('origin'));
    setCookie(c, SIGN_IN_COOKIE, token, { httpOnly: true, sameSite: 'Lax', secure, maxAge: SIGN_IN_SECONDS });
    c.header(SIGN_IN_TAG_HEADER, signInTagOf(token));
    return c.json(reply);
  }

  return new Hono()
    .get('/status', async (c) => {
      const hasOwner = await accounts.hasOwner();
      // For the set-up screen's offer. Anyone may ask, so bubblewrap's own words are left out.
      const sandboxProblem = hasOwner ? undefined : (await host.sandboxProblem())?.cause;
      return c.json({ hasOwner, sandboxProblem });
    })
    .post('/claim', jsonInput(setUpInput), inTurn, async (c) => {
      const { input } = c.var;
      if (input.sandbox) await sandbox.requireAvailable();
      const alongside = input.sandbox ? switchOnForFirstProject : undefined;
      return signedIn(c, await accounts.claim(input, userAgentOf(c), alongside));
    })
    .post('/sign-in', jsonInput(signInInput), inTurn, async (c) =>
      signedIn(c, await accounts.signIn(c.var.input, userAgentOf(c), addressOf(c))),
    )
    .post('/sign-out', async (c) => {
      deleteCookie(c, SIGN_IN_COOKIE);
      await devices.signOut(tokenOf(c));
      return c.json({});
    })
    .post('/link', jsonInput(linkInput), async (c) => {
      const offer = await accountLinks.describe(c.var.input.token);
      return c.json({ ...offer, signedInAs: await accounts.nameOf((await deviceOf(c))?.userId) });
    })
    .post('/join', jsonInput(joinInput), inTurn, async (c) => {
      const browser = { userId: (await deviceOf(c))?.userId, userAgent: userAgentOf(c) };
      const { cookie, projectId } = await invitations.accept(c.var.input, browser);
      return cookie ? signedIn(c, cookie, { projectId }) : c.json({ projectId });
    })
    .post('/pair', jsonInput(linkInput), async (c) =>
      signedIn(c, await accountLinks.pair(c.var.input.token, userAgentOf(c))),
    )
    .post('/recover', jsonInput(recoverInput), inTurn, async (c) =>
      signedIn(c, await accountLinks.recover(c.var.input, userAgentOf(c))),
    );
}
