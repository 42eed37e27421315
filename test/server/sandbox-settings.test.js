import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { describe, expect } from 'vitest';
import { limits } from '@/domain/limits';
import { sandboxOff } from '@/domain/sandbox';
import { apiClient, failureOf } from '../support/clients.js';
import { test as base, TaskHandle, TestServer } from '../support/harness.js';
import { Program } from '../support/program.js';
import { PushReceiver } from '../support/push-receiver.js';
import { withScratch } from '../support/scratch.js';
import { accountOf, claimOwner, errorOf, inProject, invite, post } from '../support/team.js';

const isLinux = process.platform === 'linux';
let projects = 0;

const test = base.extend({
  server: [
    // biome-ignore lint/correctness/noEmptyPattern: vitest reads a fixture's needs from this pattern
    ({}, use) =>
      withScratch(async (scratch) => {
        const receiver = await PushReceiver.start(scratch);
        const env = { TASKPROOF_PUSH_ORIGINS: receiver.origin };
        const server = await TestServer.start(scratch, { env, sandbox: false });
        await use(Object.assign(server, { receiver, owner: await claimOwner(server) }));
      }),
    { scope: 'file' },
  ],

  /** A project of the test's own, with the sandbox off. */
  async project({ server }, use) {
    const { id } = await server.api.project.create.mutate({ name: `Shop ${++projects}` });
    await use({ api: apiClient(server.url, { ...server.headers, ...inProject(id) }) });
    expect(server.loggedErrors.splice(0)).toEqual([]);
  },
});

const claim = (server, fields) =>
  post(server, '/auth/claim', { ...accountOf('Owner'), token: new URL(server.ownerLink).hash.slice(1), ...fields });

test('a host is stored in one form however it is typed, and nonsense is refused by name', async ({ project }) => {
  const { sandbox } = project.api;
  const typed = ['Example.COM', ' https://example.com/a?b ', 'http://LOCALHOST:5432/shop', '*.Example.org'];
  for (const host of typed) await sandbox.allow.mutate({ host });
  for (const host of ['two words', 'example.com:0', 'example.com:99999', '*', 'https://', 'example.com/path']) {
    expect(await failureOf(sandbox.allow.mutate({ host })), host).toMatchObject({
      code: 'validation',
      message: expect.stringContaining(`${host} is not HOST or HOST:PORT`),
    });
  }
  expect(await failureOf(sandbox.disallow.mutate({ host: 'example.net' }))).toMatchObject({ code: 'not_found' });
  expect(await failureOf(sandbox.save.mutate({ network: 'all' }))).toMatchObject({ code: 'validation' });
  expect((await sandbox.status.query()).settings).toEqual({
    ...sandboxOff,
    allowedHosts: ['*.example.org', 'example.com', 'localhost:5432'],
  });
  const { settings } = await sandbox.disallow.mutate({ host: 'HTTPS://EXAMPLE.COM' });
  expect(settings.allowedHosts).toEqual(['*.example.org', 'localhost:5432']);
});

test('a mount must be a full path that exists, and neither the home nor the data folder', async ({
  project,
  server,
  scratch,
}) => {
  const { sandbox } = project.api;
  const tools = scratch.folder('tools');
  for (const [path, cause] of [
    ['tools', 'not an absolute path'],
    [join(tools, 'missing'), 'does not exist'],
    [server.env.HOME, 'the whole home folder'],
    ['~', 'the whole home folder'],
    [server.dataDir, 'data folder'],
    [join(server.dataDir, 'local-api.json'), 'data folder'],
  ]) {
    expect(await failureOf(sandbox.mount.mutate({ path })), path).toEqual({
      code: 'validation',
      message: expect.stringContaining(cause),
    });
  }
  await sandbox.mount.mutate({ path: tools });
  expect((await sandbox.mount.mutate({ path: `${tools}/` })).settings.mounts).toEqual([tools]);
  expect((await sandbox.unmount.mutate({ path: `${tools}/` })).settings.mounts).toEqual([]);
  expect(await failureOf(sandbox.unmount.mutate({ path: tools }))).toMatchObject({ code: 'not_found' });
});

test('members and viewers read the settings, and only an owner changes them', async ({ project, server, scratch }) => {
  const [host, path] = ['example.com', scratch.folder()];
  await project.api.sandbox.allow.mutate({ host });
  const { settings } = await project.api.sandbox.mount.mutate({ path });
  const changes = {
    save: { worksWithoutAsking: true },
    allow: { host: 'example.org' },
    disallow: { host },
    mount: { path: scratch.folder() },
    unmount: { path },
    answer: { destination: 'localhost:1', answer: 'dismiss' },
  };
  for (const role of ['member', 'viewer']) {
    const { sandbox } = (await invite(server, role, role, project.api)).api;
    for (const [name, input] of Object.entries(changes))
      expect(await failureOf(sandbox[name].mutate(input)), `${role}: ${name}`).toMatchObject({ code: 'forbidden' });
    expect((await sandbox.status.query()).settings).toEqual(settings);
  }
  expect((await server.api.sandbox.status.query()).settings).toEqual(sandboxOff);
});

describe.skipIf(!isLinux)('on Linux', () => {
  test('without bubblewrap nothing switches it on, and the owner’s link stays good', async ({ scratch }) => {
    const server = await TestServer.start(scratch, { env: { PATH: scratch.folder() }, sandbox: false });
    const status = async () => (await fetch(`${server.url}/auth/status`)).json();
    const refusal = { code: 'unavailable', message: expect.stringContaining('apt install bubblewrap') };
    expect(await status()).toEqual({ hasOwner: false, sandboxProblem: 'not_installed' });
    expect(await errorOf(claim(server, { sandbox: true }))).toMatchObject(refusal);
    expect(await failureOf(server.api.sandbox.save.mutate({ isOn: true }))).toEqual(refusal);
    expect(await failureOf(server.api.project.create.mutate({ name: 'Site', sandbox: true }))).toEqual(refusal);

    expect((await claim(server)).status).toBe(200);
    expect(await status()).toEqual({ hasOwner: true });
    expect(await server.api.sandbox.status.query()).toMatchObject({
      settings: sandboxOff,
      problem: { cause: 'not_installed' },
    });
  });

  test('the CLI sets everything, and status names the tasks that are still unconfined', async ({ server, scratch }) => {
    const program = Object.assign(new Program(), { dataDir: server.dataDir, cwd: scratch.root, env: server.env });
    const cli = (...args) => program.run(['--project', 'Plain', 'sandbox', ...args]);
    const said = async (...args) => (await cli(...args)).stdout;
    const apiOf = (name) => apiClient(server.url, { ...server.headers, ...inProject(name) });
    await Promise.all([
      program.json('project', 'create', 'Plain'),
      program.json('project', 'create', 'Safe', '--sandbox'),
    ]);
    const api = apiOf('Plain');
    expect((await api.sandbox.status.query()).settings).toEqual(sandboxOff);
    expect((await apiOf('Safe').sandbox.status.query()).settings.isOn).toBe(true);
    const earlier = await TaskHandle.create({ api }, scratch, 'demo', { title: 'Made before' });
    await earlier.settled();

    expect(await said('on')).toMatch(/on --without-asking.*Made before/s);
    expect(await said('on', '--without-asking')).toContain('They work without asking');
    const tools = scratch.folder('tools');
    await Promise.all([cli('network', 'list'), cli('allow', 'LOCALHOST:5432'), cli('mount', 'tools')]);
    expect(await said('status')).toMatch(
      /sandbox +on\ncan start here +yes.*work without asking.*list: only.*localhost:5432.*\/tools.*Made before/s,
    );
    expect(await cli('network', 'open')).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining('public, ask, list'),
    });
    expect(JSON.parse(await said('on', '--asking', '--json'))).toEqual({
      settings: { ...sandboxOff, isOn: true, network: 'list', allowedHosts: ['localhost:5432'], mounts: [tools] },
      hostRequests: [],
      problem: null,
      hasOtherMachines: false,
      unconfined: { total: 1, tasks: [{ id: earlier.id, title: 'Made before' }] },
    });

    await earlier.do('archive');
    await earlier.do('unarchive');
    await api.workspace.restore.mutate(earlier.ref);
    await Promise.all([cli('off'), cli('disallow', 'localhost:5432'), cli('unmount', './tools/')]);
    expect(await api.sandbox.status.query()).toMatchObject({
      settings: { ...sandboxOff, network: 'list' },
      unconfined: { total: 0 },
    });
    expect((await earlier.get()).workspace.sandboxed).toBe(true);
  }, 60_000);

  /** A sandboxed task whose check fetches from a server of the test's, through the gateway. */
  async function dialler({ api }, scratch, network) {
    const site = { visits: 0 };
    const http = createServer((_request, response) => response.end(`visit ${++site.visits}`)).listen(0, '127.0.0.1');
    await once(http, 'listening');
    scratch.cleanups.push(() => http.close().closeAllConnections());
    const destination = `127.0.0.1:${http.address().port}`;
    const argv = ['curl', '--silent', '--fail', '--noproxy', '', `http://${destination}/`];
    const checks = [{ kind: 'command', argv, timeoutSeconds: 2 * limits.hostAnswerMinutes * 60 }];
    await api.sandbox.save.mutate({ isOn: true });
    const task = await TaskHandle.create({ api }, scratch, 'demo', { title: 'Fetch it', checks, fixAttempts: 0 });
    await task.settled();
    await api.sandbox.save.mutate({ network });
    const answer = (answer) => api.sandbox.answer.mutate({ destination, answer });
    await answer('dismiss');

    const requests = async () => (await api.sandbox.status.query()).hostRequests;
    return {
      site,
      destination,
      answer,
      requests,
      start: () => task.proof('run'),
      hasPassed: async () => (await task.settled()).proof.passed === 1,
      isListedAs: (status) => expect.poll(requests).toMatchObject([{ destination, status, taskId: task.id }]),
    };
  }

  test.for([
    ['public', 'not_public'],
    ['list', 'not_listed'],
  ])(
    'under %s, a loopback port is refused until an owner allows it',
    async ([network, status], { project, scratch }) => {
      const check = await dialler(project, scratch, network);
      await check.start();
      expect([await check.hasPassed(), check.site.visits]).toEqual([false, 0]);
      await check.isListedAs(status);

      expect(await check.answer('allow')).toMatchObject({
        settings: { allowedHosts: [check.destination] },
        hostRequests: [],
      });
      await check.start();
      expect([await check.hasPassed(), check.site.visits]).toEqual([true, 1]);
    },
  );

  test('under ask, a connection waits until it is declined, runs out of time or is allowed', async ({
    project,
    server,
    scratch,
  }) => {
    const check = await dialler(project, scratch, 'ask');
    const [owners, members] = [server.receiver.addInbox(), server.receiver.addInbox()];
    await server.owner.api.push.subscribe.mutate({ ...owners.subscription, locale: 'en' });
    const member = await invite(server, 'Mina', 'member', project.api);
    await member.api.push.subscribe.mutate({ ...members.subscription, locale: 'en' });

    await check.start();
    await check.isListedAs('asking');
    await check.answer('decline');
    expect(await check.hasPassed()).toBe(false);
    await check.start();
    expect(await check.hasPassed()).toBe(false);
    await check.isListedAs('declined');

    await check.answer('dismiss');
    await check.start();
    await check.isListedAs('asking');
    server.clock.jump(limits.hostAnswerMinutes * 60_000);
    expect([await check.hasPassed(), check.site.visits]).toEqual([false, 0]);
    await check.isListedAs('asking');

    await check.answer('dismiss');
    await check.start();
    await check.isListedAs('asking');
    await server.services.taskNotifier.byTask.drain();
    await Promise.all([check.answer('allow'), check.answer('allow')]);
    expect([await check.hasPassed(), check.site.visits, await check.requests()]).toEqual([true, 1, []]);

    await server.services.taskNotifier.byTask.drain();
    const aboutHosts = ({ messages }) => messages.filter(({ path }) => path === '/needs-you');
    const push = { reason: 'permission', title: 'Fetch it', detail: check.destination };
    expect(aboutHosts(owners)).toMatchObject([push, push, push]);
    expect(aboutHosts(members)).toEqual([]);
  }, 60_000);
});
