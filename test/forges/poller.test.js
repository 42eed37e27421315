// @module-tag smoke
import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import { request } from 'node:http';
import { json } from 'node:stream/consumers';
import { expect } from 'vitest';
import { VERIFIED_STATUS } from '@/domain/forge';
import { FIRST_POLL_MS, LONGEST_BACKOFF_MS, POLL_INTERVAL_MS, WEBHOOK_PAUSE_MS } from '@/server/forges/forge-poller';
import { TestServer } from '../support/harness.js';
import { withScratch } from '../support/scratch.js';
import { test as base, forgeKind, register } from './support/fixtures.js';
import { ForgeProxy } from './support/proxy.js';

const PUBLIC_URL = new URL('https://tasks.example.com');

const test = base.extend({
  /** No timer fires by itself. */
  server: [
    // biome-ignore lint/correctness/noEmptyPattern: vitest reads a fixture's needs from this pattern
    ({}, use) =>
      withScratch(async (scratch) => {
        const server = await TestServer.start(scratch, { publicUrl: PUBLIC_URL });
        server.clock.freeze();
        await use(server);
      }),
    { scope: 'file' },
  ],

  /** Two linked repositories, and one more reader, which asks the forge and counts the polls that it has finished. */
  linked: [
    async ({ server, addedForge: forge }, use) => {
      const linked = [];
      for (const name of ['Shop', 'blog']) {
        const hosted = await forge.createRepository(undefined, { name });
        linked.push({ hosted, id: await register(server.api, await hosted.clone(forge.scratch)), polls: 0 });
      }
      const { fetcher, forgePoller, forges } = server.services;
      await fetcher.drain();
      forgePoller.readers.push(async ({ projectId, forgeId, repositoryId, path }) => {
        await forges.call({ projectId, userId: null }, forgeId, (client) => client.listPulls(path, { limit: 1 }));
        linked.find(({ id }) => id === repositoryId).polls++;
      });
      // The first round does not wait for a whole interval.
      server.clock.jump(FIRST_POLL_MS);
      await forgePoller.drain();
      expect(linked.map(({ polls }) => polls)).toEqual([1, 1]);
      await use(linked);
    },
    { scope: 'file' },
  ],

  async time({ server, forge, linked }, use) {
    const { forgePoller, fetcher } = server.services;
    async function pass(milliseconds) {
      server.clock.jump(milliseconds);
      await forgePoller.drain();
      await fetcher.drain();
    }
    await pass(WEBHOOK_PAUSE_MS);
    await pass(POLL_INTERVAL_MS);
    for (const repository of linked) repository.polls = 0;
    forge.requests.length = 0;
    await use({ pass, polls: () => linked.map(({ polls }) => polls) });
    expect(server.loggedErrors.splice(0)).toEqual([]);
  },

  /** Sends what this kind of forge would, through a proxy that keeps the public host name. */
  async deliver({ server, forge }, use) {
    const webhook = await server.api.forges.webhook.query({ forgeId: forge.id });
    await use(async (body, { secret = webhook.secret, url = webhook.url, headers } = {}) => {
      const { host, pathname } = new URL(url);
      const signature = createHmac('sha256', secret).update(body).digest('hex');
      const signed = {
        github: { 'x-hub-signature-256': `sha256=${signature}` },
        gitea: { 'x-gitea-signature': signature },
        gitlab: { 'x-gitlab-token': secret },
      }[forge.kind];
      const options = { method: 'POST', agent: false, headers: { host, ...(secret && signed), ...headers } };
      const [reply] = await once(request(server.url + pathname, options).end(body), 'response');
      const answer = await json(reply);
      return answer.result ?? `${reply.statusCode} ${answer.error.message}`;
    });
  },
});

const eventIn = (path, fields) =>
  JSON.stringify({
    ...(forgeKind === 'gitlab' ? { project: { path_with_namespace: path } } : { repository: { full_name: path } }),
    ...fields,
  });

const shown = async (server) => (await server.api.forges.list.query())[0];

test('each repository is polled at the interval, and one that hangs holds up no other', async ({
  server,
  forge,
  linked: [shop],
  time,
}) => {
  const { forgePoller } = server.services;
  await time.pass(POLL_INTERVAL_MS / 2);
  expect(time.polls()).toEqual([0, 0]);

  const held = forge.intercept(/shop/i, 'hold');
  server.clock.jump(POLL_INTERVAL_MS / 2);
  await held.reached;
  await expect.poll(time.polls).toEqual([0, 1]);

  const asked = Array.from({ length: 5 }, () => forgePoller.pollNow(shop.id));
  held.release();
  await Promise.all(asked);
  expect(time.polls()).toEqual([2, 1]);
});

test('a forge that is away is asked less and less often, and caught up with afterwards', async ({
  server,
  forge,
  time,
}) => {
  const outage = forge.intercept(() => true, { status: 503 });
  await time.pass(POLL_INTERVAL_MS);
  expect(await shown(server)).toMatchObject({ problem: { cause: 'away' }, pollFailures: [] });

  const minutesAsked = [];
  for (let minute = 1; minute <= 20; minute++) {
    forge.requests.length = 0;
    await time.pass(POLL_INTERVAL_MS + 1000);
    minutesAsked.push(...forge.requests.map(() => minute));
  }
  expect(minutesAsked.slice(0, 1)).toEqual([1]);
  expect(minutesAsked.length).toBeLessThanOrEqual(5);
  expect(minutesAsked.at(-1)).toBeGreaterThan(8);

  outage.release();
  await time.pass(LONGEST_BACKOFF_MS);
  expect([(await shown(server)).problem, time.polls()]).toEqual([null, [1, 1]]);
});

test('a new token catches up at once', async ({ server, forge, time }) => {
  const refusal = forge.intercept(() => true, { status: 401 });
  await time.pass(POLL_INTERVAL_MS);
  expect((await shown(server)).problem.cause).toBe('token');
  refusal.release();
  await forge.addTo(server.api);
  await time.pass(0);
  expect(time.polls()).toEqual([1, 1]);
});

test('a repository that cannot be read is named, and the forge stays well', async ({
  server,
  forge,
  linked: [shop],
  time,
}) => {
  const denial = forge.intercept(/shop/i, { status: 404 });
  await time.pass(POLL_INTERVAL_MS);
  const pollFailures = [{ repositoryId: shop.id, message: expect.stringContaining('does not show it to this token') }];
  expect(await shown(server)).toMatchObject({ problem: null, pollFailures });
  expect(time.polls()).toEqual([0, 1]);

  denial.release();
  expect((await server.api.forges.check.mutate({ forgeId: forge.id })).pollFailures).toEqual([]);
});

test('a webhook makes its repository’s poll due, and a flood makes one more after a pause', async ({
  linked: [shop],
  time,
  deliver,
}) => {
  for (let count = 0; count < 20; count++) expect(await deliver(eventIn(shop.hosted.path))).toBe('poll_due');
  await time.pass(0);
  expect(time.polls()).toEqual([1, 0]);
  await time.pass(WEBHOOK_PAUSE_MS);
  await time.pass(WEBHOOK_PAUSE_MS);
  expect(time.polls()).toEqual([2, 0]);
});

test('a webhook may be a form, or large', async ({ linked: [shop, blog], time, deliver }) => {
  const form = new URLSearchParams({ payload: eventIn(shop.hosted.path) }).toString();
  await deliver(form, { headers: { 'content-type': 'application/x-www-form-urlencoded' } });
  await deliver(eventIn(blog.hosted.path, { commits: 'é'.repeat(200_000) }));
  await time.pass(0);
  expect(time.polls()).toEqual([1, 1]);
});

test('a wrong webhook is refused, and one that is no news is ignored', async ({
  server,
  forge,
  linked: [shop],
  time,
  deliver,
}) => {
  const { path } = shop.hosted;
  const { url } = await server.api.forges.webhook.query({ forgeId: forge.id });
  expect(url).toBe(`${PUBLIC_URL.origin}/webhooks/${forge.id}`);
  for (const wrong of [{ secret: 'another' }, { secret: '' }, { url: `${url}x` }, { url: `${url}%00` }]) {
    expect(await deliver(eventIn(path), wrong)).toMatch(/^401 .*address or secret is wrong/);
  }
  expect(await deliver(eventIn(path), { headers: { host: 'other.example.com' } })).toMatch(/^403 .*--public-url/);
  expect(await deliver('', { headers: { 'content-length': 3 * 1024 * 1024 } })).toMatch(/^400 .*limit of 2 MB/);
  expect(await deliver('[')).toMatch(/^400 .*not a JSON object/);

  expect(await deliver(eventIn('acme/other'))).toBe('not_followed');
  expect(await deliver(eventIn(path, { context: VERIFIED_STATUS }))).toBe('own_write');
  const editBy = (login) =>
    forge.kind === 'gitlab'
      ? eventIn(path, { object_kind: 'merge_request', user: { username: login }, changes: { description: {} } })
      : eventIn(path, { action: 'edited', pull_request: {}, sender: { login }, changes: { body: {} } });
  expect(await deliver(editBy(forge.bot.login))).toBe('own_write');
  await time.pass(WEBHOOK_PAUSE_MS);
  expect(time.polls()).toEqual([0, 0]);
  expect(await deliver(editBy(forge.reviewer.login))).toBe('poll_due');
});

test.runIf(forgeKind === 'gitea')(
  'Gitea’s own webhook makes a poll due, but not for a status or a description of ours',
  async ({ server, forge, linked: [shop], time }) => {
    const { hosted } = shop;
    const commit = await hosted.commit('change', { 'a.txt': 'a\n' });
    const { number } = await hosted.openPull({ branch: 'change' });
    const { url, secret } = await server.api.forges.webhook.query({ forgeId: forge.id });

    // Gitea's deliveries pass a proxy, which shows when each has been answered.
    const proxy = await ForgeProxy.start(forge.scratch);
    proxy.target = server.url;
    const config = { url: proxy.url + new URL(url).pathname, secret, content_type: 'json' };
    const hook = { type: 'gitea', active: true, events: ['issues', 'pull_request_only', 'status'], config };
    await forge.driver.api.call(forge.owner, 'POST', `/repos/${hosted.path}/hooks`, hook);
    const answered = () => proxy.requests.map(({ status }) => status);

    await hosted.setStatus(commit, { name: VERIFIED_STATUS, state: 'success', user: forge.bot });
    await hosted.editPull(number, { body: 'A receipt', user: forge.bot });
    await expect.poll(answered).toEqual([200, 200]);
    await time.pass(0);
    expect(time.polls()).toEqual([0, 0]);

    await hosted.openIssue();
    await expect.poll(time.polls).toEqual([1, 0]);
  },
);
