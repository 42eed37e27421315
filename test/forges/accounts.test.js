// @module-tag smoke
import { eq } from 'drizzle-orm';
import { expect } from 'vitest';
import { tokenScopes } from '@/domain/forge-setup';
import { forges as forgeRows, personalForgeTokens } from '@/server/db/schema/forges';
import { failureOf } from '../support/clients.js';
import { claimOwner, invite, outsider } from '../support/team.js';
import { testWithUnknownForge } from './support/fixtures.js';
import { ForgeProxy } from './support/proxy.js';

const ACCOUNT = /^GET .*\/user$/;
const EVERYTHING = () => true;
let people = 0;

const test = testWithUnknownForge.extend({
  owner: [async ({ server }, use) => use(await claimOwner(server)), { scope: 'file' }],

  /** The forge, added for this test only. No timer fires by itself, so no poll comes in between. */
  async added({ server, forge, owner }, use) {
    const thaw = server.clock.freeze();
    await forge.addTo(server.api);
    const call = (work, userId = null) =>
      server.services.forges.call({ projectId: owner.project.id, userId }, forge.id, work);
    await use({
      ref: { forgeId: forge.id },
      call,
      whoAmI: (userId) => call(async (client) => (await client.account()).login, userId),
      shown: async () => (await server.api.forges.list.query())[0],
    });
    for (const { id } of await server.api.forges.list.query()) await server.api.forges.remove.mutate({ forgeId: id });
    thaw();
    expect(server.loggedErrors.splice(0)).toEqual([]);
  },

  /** A member with a token of their own. */
  async member({ server, forge, added }, use) {
    const [person, account] = [await invite(server, `Member${++people}`, 'member'), await forge.addUser()];
    await person.api.forges.setOwnToken.mutate({ ...added.ref, token: account.token });
    await use({ ...person, account });
  },
});

test('adding the same address again replaces the token, unless the forge refuses the new one', async ({
  server,
  forge,
  added,
}) => {
  const add = (fields) => server.api.forges.add.mutate({ kind: forge.kind, url: forge.url, ...fields });
  expect(await added.shown()).toMatchObject({ url: forge.url, login: forge.bot.login, problem: null });

  expect(await failureOf(add({ token: 'wrong' }))).toMatchObject({
    code: 'precondition',
    message: expect.stringContaining('does not accept the token'),
  });
  expect(await added.whoAmI()).toBe(forge.bot.login);

  const other = await forge.addUser();
  const pasted = { url: ` ${forge.url.toUpperCase()}/`, token: `\uFEFF${other.token}\r\n`, requestKey: 'once' };
  const [first, second] = await Promise.all([add(pasted), add(pasted)]);
  expect([first.id, second]).toEqual([forge.id, first]);
  expect(await added.whoAmI()).toBe(other.login);

  // A retry that comes late must not bring an older token back.
  await add({ token: forge.bot.token });
  await add(pasted);
  expect(await added.whoAmI()).toBe(forge.bot.login);

  const kind = forge.kind === 'gitlab' ? 'gitea' : 'gitlab';
  expect((await failureOf(add({ kind, token: other.token }))).code).toBe('conflict');
});

test('what is not a token or an address is refused without being repeated', async ({ server, forge }) => {
  for (const fields of [
    { token: 'Bearer hush' },
    { token: 'hush\nhush' },
    { token: ' ' },
    { url: forge.url.replace('//', '//ann:hush@') },
  ]) {
    const input = { kind: forge.kind, url: forge.url, token: 'hush', ...fields };
    const { code, message } = await failureOf(server.api.forges.add.mutate(input));
    expect({ code, message }).toEqual({ code: 'validation', message: expect.not.stringContaining('hush') });
  }
  expect(forge.requests).toEqual([]);
});

test('only owners change a forge, and another project neither sees nor reaches it', async ({
  server,
  forge,
  added,
  member,
}) => {
  const stranger = await outsider(server, 'Elsewhere');
  const codesFor = async ({ api }) => [
    (await failureOf(api.forges.remove.mutate(added.ref))).code,
    (await failureOf(api.forges.webhook.query(added.ref))).code,
  ];
  expect(await codesFor(member)).toEqual(['forbidden', 'forbidden']);
  expect(await codesFor(stranger)).toEqual(['not_found', 'not_found']);
  expect(await stranger.api.forges.list.query()).toEqual([]);

  const user = { projectId: stranger.project.id, userId: stranger.id };
  const { forges } = server.services;
  await expect(forges.call(user, forge.id, (client) => client.account())).rejects.toMatchObject({ code: 'not_found' });
  expect(await forges.gitCredentials(user)).toEqual([]);
  expect(await forges.locate(user.projectId, `${forge.url}/acme/shop`)).toBeNull();
});

test('a person’s own token is used for them alone, and goes when they remove it or leave', async ({
  server,
  forge,
  added,
  member,
  owner,
}) => {
  const gitTokenOf = async (userId) =>
    (await server.services.forges.gitCredentials({ projectId: owner.project.id, userId }))[0].token;
  expect([await added.whoAmI(member.id), await gitTokenOf(member.id)]).toEqual([
    member.account.login,
    member.account.token,
  ]);
  expect([await added.whoAmI(owner.id), await gitTokenOf(owner.id)]).toEqual([forge.bot.login, forge.bot.token]);

  await member.api.forges.removeOwnToken.mutate(added.ref);
  expect(await added.whoAmI(member.id)).toBe(forge.bot.login);

  const setOwnToken = () => member.api.forges.setOwnToken.mutate({ ...added.ref, token: member.account.token });
  await setOwnToken();
  const checking = forge.intercept(ACCOUNT, 'holdReply');
  const late = failureOf(setOwnToken());
  await checking.reached;
  await server.api.team.remove.mutate({ person: member.id });
  checking.release();
  expect((await late).code).toBe('not_found');
  expect((await added.shown()).personalTokens).toEqual([]);
});

test('a personal token that fails is named, and the project’s is not tried instead', async ({
  forge,
  added,
  member,
}) => {
  const refusal = forge.intercept(EVERYTHING, { status: 401 });
  await expect(added.whoAmI(member.id)).rejects.toThrow(`personal token of ${member.account.login}`);
  expect(refusal.caught).toHaveLength(1);
  refusal.release();

  await added.whoAmI();
  expect(await added.shown()).toMatchObject({ problem: null, personalTokens: [{ problem: { cause: 'token' } }] });
  expect((await member.api.forges.check.mutate(added.ref)).personalTokens).toMatchObject([{ problem: null }]);
});

test('an outage is published once, and so is its end', async ({ server, scratch, forge, added, member }) => {
  const seen = [];
  const onData = ({ data }) => seen.push(...(data.snapshot?.forges ?? data.event?.forges ?? []));
  server.socket(scratch).api.project.follow.subscribe({}, { onData });
  await expect.poll(() => seen).toHaveLength(1);

  const outage = forge.intercept(EVERYTHING, { status: 502 });
  for (const userId of [member.id, null, null]) await expect(added.whoAmI(userId)).rejects.toThrow('error 502');
  outage.release();
  await added.whoAmI(member.id);
  await added.whoAmI();
  await expect.poll(() => seen.map(({ problem }) => problem?.cause)).toEqual([undefined, 'away', undefined]);
});

test('a rate limit is waited out without asking, and holds up no other token', async ({
  server,
  forge,
  added,
  member,
}) => {
  forge.intercept(EVERYTHING, { status: 429, headers: { 'retry-after': '30' } }, { once: true });
  await expect(added.whoAmI()).rejects.toMatchObject({ failure: 'rate_limit' });
  expect(await added.whoAmI(member.id)).toBe(member.account.login);

  forge.requests.length = 0;
  await expect(added.whoAmI()).rejects.toMatchObject({ failure: 'rate_limit', retryAt: expect.any(Date) });
  expect((await server.api.forges.check.mutate(added.ref)).problem.cause).toBe('rate_limit');
  expect(forge.requests).toEqual([]);

  server.clock.jump(30_000);
  expect(await added.whoAmI()).toBe(forge.bot.login);
  expect((await added.shown()).problem).toBeNull();
});

test('what fails for one repository is not the forge’s problem', async ({ server, forge, added }) => {
  const read = () => added.call((client) => client.repository('acme/broken'));
  for (const status of [403, 404, 422, 500]) {
    forge.intercept(/broken/, { status }, { once: true });
    await expect(read()).rejects.toThrow();
    expect((await added.shown()).problem).toBeNull();
  }

  const hang = forge.intercept(/broken/, 'hang');
  const hanging = read().catch((error) => error.failure);
  await hang.reached;
  server.clock.jump(30_000);
  expect(await hanging).toBe('away');
  expect((await added.shown()).problem).toBeNull();
});

test('a forge that hangs altogether is away', async ({ server, forge, added }) => {
  const hang = forge.intercept(EVERYTHING, 'hang');
  const hanging = added.whoAmI().catch((error) => error.message);
  for (const [requests, wait] of [
    [1, 30_000],
    [2, 5000],
  ]) {
    await expect.poll(() => hang.caught).toHaveLength(requests);
    server.clock.jump(wait);
  }
  expect(await hanging).toContain('did not answer within 30 seconds');
  expect((await added.shown()).problem.cause).toBe('away');
});

test('a token that may only read is refused, with the scope that it lacks', async ({ server, forge }) => {
  const { token } = await forge.addUser({ readOnly: true });
  const refusal = await failureOf(server.api.forges.add.mutate({ kind: forge.kind, url: forge.url, token }));
  expect(refusal.message).toContain(`lacks the scope ${tokenScopes[forge.kind][0]}`);
  expect(await server.api.forges.list.query()).toEqual([]);
});

test('a refusal of the old token that arrives late is not held against the new one', async ({
  forge,
  added,
  server,
}) => {
  const first = forge.intercept(ACCOUNT, 'holdReply', { once: true });
  const late = added.call(async (client) => {
    await client.account();
    forge.intercept(ACCOUNT, { status: 401 }, { once: true });
    return client.account();
  });
  await first.reached;
  await forge.addTo(server.api);
  first.release();
  await expect(late).rejects.toMatchObject({ failure: 'token' });
  expect((await added.shown()).problem).toBeNull();
});

test('a stored token serves no other row, and goes to no other address', async ({ server, scratch, added, member }) => {
  const { db } = server.services;
  const [{ encryptedToken }] = await db.select().from(forgeRows);
  await db.update(personalForgeTokens).set({ encryptedToken });
  await expect(added.whoAmI(member.id)).rejects.toThrow('cannot be decrypted');

  const elsewhere = await ForgeProxy.start(scratch);
  await db.update(forgeRows).set({ url: elsewhere.url }).where(eq(forgeRows.id, added.ref.forgeId));
  await expect(added.whoAmI()).rejects.toThrow('cannot be decrypted');
  expect(elsewhere.requests).toEqual([]);
});
