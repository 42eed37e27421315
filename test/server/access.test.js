import { once } from 'node:events';
import { request } from 'node:http';
import { expect } from 'vitest';
import { WebSocket } from 'ws';
import { devices } from '@/server/db/schema/team';
import { apiClient, bearer, failureOf } from '../support/clients.js';
import { TestServer, test } from '../support/harness.js';
import { cookieOf, post } from '../support/team.js';

const account = { name: 'Owner', email: 'Owner@Example.com', password: 'a long password' };

async function get(server, headers) {
  const [response] = await once(request(`${server.url}/v1/tasks`, { headers }).end(), 'response');
  return { status: response.statusCode, body: Buffer.concat(await response.toArray()).toString() };
}

const upgradeStatus = (server, headers) =>
  new Promise((resolve) => {
    const socket = new WebSocket(`${server.url.replace('http', 'ws')}/trpc`, { headers });
    socket
      .on('open', () => resolve(101) ?? socket.close())
      .on('unexpected-response', (_, response) => resolve(response.statusCode));
  });

test('without credentials, only /healthz answers', async ({ server }) => {
  expect((await fetch(`${server.url}/healthz`)).status).toBe(200);
  for (const headers of [{}, bearer('wrong'), { cookie: 'taskproof_sign_in=wrong' }]) {
    expect([(await get(server, headers)).status, await upgradeStatus(server, headers)]).toEqual([401, 401]);
    expect((await fetch(`${server.url}/files/any`, { headers })).status).toBe(401);
  }
});

test('the owner link works once; then the password does, until sign-out', { tags: 'postgres' }, async ({ scratch }) => {
  const server = await TestServer.start(scratch);
  const claim = (fields) =>
    post(server, '/auth/claim', { ...account, token: new URL(server.ownerLink).hash.slice(1), ...fields });
  expect([(await claim({ token: 'guess' })).status, (await claim({ password: 'short' })).status]).toEqual([401, 400]);
  expect((await Promise.all([claim(), claim()])).map(({ status }) => status).sort()).toEqual([200, 401]);
  expect(await server.services.accounts.issueClaimToken()).toBeNull();

  expect((await post(server, '/auth/sign-in', { ...account, password: 'not the password' })).status).toBe(401);
  const signedIn = await post(server, '/auth/sign-in', { ...account, email: ' OWNER@example.com' });
  expect(signedIn.headers.get('set-cookie')).toMatch(/HttpOnly; SameSite=Lax/);
  const cookie = cookieOf(signedIn);
  expect(JSON.stringify(await server.services.db.select().from(devices))).not.toContain(cookie.cookie.split('=')[1]);

  const { api, sockets } = server.socket(scratch, cookie);
  expect(await api.project.me.query()).toMatchObject({ name: 'Owner', role: 'owner' });
  await Promise.all([once(sockets[0], 'close'), post(server, '/auth/sign-out', {}, cookie)]);
  expect((await get(server, cookie)).status).toBe(401);
});

test('a foreign Host or Origin is refused, on requests and upgrades, naming --public-url', async ({ scratch }) => {
  const server = await TestServer.start(scratch, { publicUrl: new URL('https://tasks.example') });
  for (const foreign of [
    { host: 'other.example' },
    { origin: 'http://other.example' },
    { origin: 'http://127.0.0.1:1' },
    { origin: 'null' },
  ]) {
    const headers = { ...server.headers, ...foreign };
    expect(await get(server, headers)).toEqual({ status: 403, body: expect.stringContaining('--public-url') });
    expect(await upgradeStatus(server, headers)).toBe(403);
  }
  for (const own of [
    { origin: server.url },
    { host: 'tasks.example', origin: 'https://tasks.example' },
    { origin: 'https://tasks.example' },
  ]) {
    const headers = { ...server.headers, ...own };
    expect([(await get(server, headers)).status, await upgradeStatus(server, headers)]).toEqual([200, 101]);
  }
});

test('an agent’s token reads its own task, does nothing else, and ends with its process', async ({
  server,
  reviewed,
  newTask,
  agent,
}) => {
  const other = await newTask({ step: 'Backlog' });
  const api = apiClient(server.url, bearer(agent.processes[0].env.TASKPROOF_SESSION));
  expect((await api.tasks.get.query(reviewed.ref)).id).toBe(reviewed.id);
  expect(await failureOf(api.tasks.get.query(other.ref))).toMatchObject({ code: 'forbidden' });
  expect(await failureOf(api.tasks.move.mutate({ ...reviewed.ref, step: 'Done' }))).toMatchObject({
    code: 'forbidden',
  });
  await reviewed.chat('end');
  expect(await failureOf(api.tasks.get.query(reviewed.ref))).toMatchObject({ code: 'unauthorized' });
});

test('an oversized request is refused by its limit', async ({ server }) => {
  const headers = { ...server.headers, 'content-length': 17 * 1024 * 1024 };
  const sent = request(`${server.url}/trpc/chat.send`, { method: 'POST', headers }).on('error', () => {});
  sent.write('{');
  const [response] = await once(sent, 'response');
  expect(Buffer.concat(await response.toArray()).toString()).toContain('limit of 16 MB');
  sent.destroy();
});
