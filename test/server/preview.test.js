import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join, resolve } from 'node:path';
import { expect } from 'vitest';
import { processTable } from '@/host/process/process-table';
import { failureOf } from '../support/clients.js';
import { test as base, IDLE_MS, TestServer } from '../support/harness.js';
import { previewAt, Visitor } from '../support/previews.js';
import { RawSocket } from '../support/raw-socket.js';
import { addShellAgent, shellTask } from '../support/sandboxed.js';
import { claimOwner, invite, outsider, post } from '../support/team.js';
import { headingModule, viteRepository } from '../support/vite-app.js';

/** Answers with what it was sent, under the headers that its query asks for. */
const ECHO_APP = `
const { WebSocketServer } = require(${JSON.stringify(resolve('node_modules/ws'))});
const server = require('http').createServer(async (request, response) => {
  const { url, headers } = request;
  if (url === '/exit') process.exit(3);
  const body = await require('stream/consumers').text(request);
  response.writeHead(200, JSON.parse(new URL(url, 'http://app').searchParams.get('headers')) ?? {});
  if (url === '/endless') response.write('More to come');
  else response.end(JSON.stringify({ url, headers, body, pid: process.pid, port: process.env.PORT }));
});
new WebSocketServer({ server }).on('connection', (socket, { headers }) => socket.send(JSON.stringify(headers)));
server.listen(process.env.PORT, 'localhost', () => console.log('\\x1b[32mListening\\x1b[0m'));
`;

const echoOf = async (answer) => JSON.parse((await answer).text);
const answering = (headers) => `/?${new URLSearchParams({ headers: JSON.stringify(headers) })}`;
const isRunning = async (pid) => (await processTable.inspect(pid)) !== null;

async function previewOf(server, scratch, path) {
  await addShellAgent(server);
  const workspace = await shellTask(server, scratch, { repositories: [{ path }] });
  return { ...previewAt(server, scratch, workspace.address), task: workspace.task, path: workspace.path };
}

async function runningEcho(server, scratch) {
  const path = scratch.repository({ 'app.cjs': ECHO_APP });
  await server.api.project.saveRepository.mutate({ path, previewCommand: 'node app.cjs' });
  const preview = await previewOf(server, scratch, path);
  await preview.do('start');
  await preview.reaches({ state: 'running' });
  return preview;
}

const test = base.extend({
  async echo({ server, scratch }, use) {
    const preview = await runningEcho(server, scratch);
    await use(preview);
    await preview.task.do('delete');
    expect(server.loggedErrors.splice(0)).toEqual([]);
  },
});

test.beforeAll(async ({ server }) => {
  await claimOwner(server);
});

test.for(process.platform === 'linux' ? [false, true] : [false])(
  'the suggested command serves a real Vite app with hot reload (sandboxed: %s)',
  async (isOn, { server, scratch }) => {
    await server.api.sandbox.save.mutate({ isOn });
    scratch.cleanups.push(() => server.api.sandbox.save.mutate({ isOn: false }));
    const path = await viteRepository(server, scratch, { previewCommand: '' });
    const preview = await previewOf(server, scratch, path);
    expect((await preview.task.get()).workspace.sandboxed).toBe(isOn);
    expect((await failureOf(preview.do('start'))).message).toContain('has no preview command');

    const { command } = await server.api.preview.suggest.query(preview.address);
    await server.api.project.saveRepository.mutate({ path, previewCommand: command });
    await preview.do('start');
    await preview.reaches({ state: 'running' });
    const visitor = await preview.visit();
    const page = await visitor.get('/', { 'upgrade-insecure-requests': '1' });
    expect(page.text).toMatch(/\/@vite\/client.*<\/html>\s*<script src="\/.taskproof\/location.js">/s);
    await visitor.get('/src/main.js');
    const modules = await Promise.all(Array.from({ length: 30 }, () => visitor.get('/src/heading.js')));
    for (const { text } of modules) expect(text).toContain('The shop');

    const [, token] = (await visitor.get('/@vite/client')).text.match(/wsToken = "(.*?)"/);
    const socket = await visitor.socket(`/?token=${token}`, { protocol: 'vite-hmr' });
    writeFileSync(join(preview.path, 'src/heading.js'), headingModule('The new shop'));
    await expect.poll(() => socket.messages.join()).toContain('"acceptedPath":"/src/heading.js"');

    await Promise.all([once(socket, 'close'), preview.task.do('archive')]);
    await expect(visitor.get('/')).rejects.toThrow('ECONNREFUSED');
  },
);

test('two people share one preview, which restarts, stops, and ends with its workspace', async ({ server, echo }) => {
  const second = await invite(server, 'Second', 'member');
  await second.api.preview.start.mutate(echo.address);
  const [mine, theirs] = [await echo.visit(), await echo.visit(second.api)];
  const { pid } = await echoOf(mine.get('/'));
  expect((await echoOf(theirs.get('/'))).pid).toBe(pid);
  expect((await echo.reaches({ state: 'running' })).log).toBe('$ node app.cjs\nListening\n');

  await echo.do('restart', { requestKey: 'once' });
  await echo.reaches({ state: 'running' });
  await echo.do('restart', { requestKey: 'once' });
  const restarted = await echoOf(theirs.get('/'));
  expect([await isRunning(pid), await isRunning(restarted.pid)]).toEqual([false, true]);

  await Promise.all([echo.do('stop'), echo.do('stop')]);
  expect(await isRunning(restarted.pid)).toBe(false);
  await expect(mine.get('/')).rejects.toThrow('ECONNREFUSED');
  expect((await failureOf(echo.ticket())).message).toContain('is not running');

  await Promise.all([echo.do('start'), echo.do('stop'), echo.do('start')]);
  await echo.do('start');
  await echo.reaches({ state: 'running' });
  const last = await echoOf((await echo.visit()).get('/'));
  await echo.task.do('archive');
  expect(await isRunning(last.pid)).toBe(false);
});

test('it stops once no panel shows it and no request has come for the idle time', async ({ server, scratch, echo }) => {
  const visitor = await echo.visit();
  const { pid } = await echoOf(visitor.get('/'));
  for (const _ of [1, 2]) {
    server.clock.jump(IDLE_MS * 0.6);
    expect(await visitor.status()).toBe(200);
  }
  const panel = await RawSocket.open(scratch, server.url, server.headers);
  await panel.answerTo(panel.call('subscription', 'workspace.watch', echo.address));
  const id = panel.call('subscription', 'preview.follow', echo.address);
  await panel.answerTo(id);
  server.clock.jump(IDLE_MS * 2);
  expect(await visitor.status()).toBe(200);

  panel.socket.send(JSON.stringify({ id, method: 'subscription.stop' }));
  await expect
    .poll(() => {
      server.clock.jump(IDLE_MS);
      return isRunning(pid);
    })
    .toBe(false);
  await echo.reaches({ state: 'stopped', wasIdle: true });
});

test('a command that exits, fails or never listens shows its log and the cause', async ({ server, echo }) => {
  const visitor = await echo.visit();
  expect(await visitor.status('/exit')).toBe(502);
  await echo.reaches({ failure: { cause: 'exited', code: 3, hadListened: true } });
  expect((await visitor.get('/')).text).toContain('The app does not answer');

  const { path } = (await server.api.repositories.list.query()).find(({ id }) => id === echo.address.repositoryId);
  async function start(previewCommand, fields) {
    await server.api.project.saveRepository.mutate({ path, previewCommand, ...fields });
    await echo.do('start');
  }
  const setVariables = [
    { name: 'PLAIN', value: 'shown' },
    { name: 'KEY', value: 'hidden', isSecret: true },
  ];
  await start('echo "[$PLAIN$KEY]"\r\nno-such-server', { setVariables });
  const missing = await echo.reaches({ failure: { cause: 'exited', code: 127, hadListened: false } });
  expect([missing.log.includes('[shown]\n'), missing.log]).toEqual([true, expect.stringContaining('not found')]);

  await start('sleep 600');
  const { status } = await echo.reaches({ state: 'starting', port: expect.any(Number) });
  expect(await visitor.status()).toBe(502);
  server.clock.jump(3 * 60_000);
  await echo.reaches({ failure: { cause: 'never_listened', port: status.port } });
});

test('only members get in, each by a ticket that works once, and for as long as they are members', async ({
  server,
  echo,
}) => {
  const [viewer, stranger] = [await invite(server, 'Viewer', 'viewer'), await outsider(server, 'Stranger')];
  expect((await failureOf(echo.ticket(viewer.api))).code).toBe('forbidden');
  expect((await failureOf(echo.ticket(stranger.api))).code).toBe('not_found');

  const url = await echo.ticket(server.api, { path: '//example.com/a b' });
  const [first, second] = [new Visitor(url), new Visitor(url)];
  expect((await first.enter()).headers.location).toBe(`${first.origin}//example.com/a%20b`);
  expect([(await second.enter()).status, await second.status(), await first.status()]).toEqual([401, 401, 200]);
  await expect(second.socket('/')).rejects.toThrow('401');
  const late = new Visitor(await echo.ticket());
  server.clock.jump(60_000);
  expect((await late.enter()).status).toBe(401);

  const losses = {
    Removed: ({ id }) => server.api.team.remove.mutate({ person: id }),
    Demoted: ({ id }) => server.api.team.setRole.mutate({ person: id, role: 'viewer' }),
    Gone: ({ headers }) => post(server, '/auth/sign-out', {}, headers),
  };
  const staying = await first.socket('/');
  for (const [name, lose] of Object.entries(losses)) {
    const person = await invite(server, name, 'member');
    const visitor = await echo.visit(person.api);
    const unused = new Visitor(await echo.ticket(person.api));
    const download = await fetch(`${visitor.origin}/endless`, { headers: visitor.headers });
    const socket = await visitor.socket('/');
    await Promise.all([once(socket, 'close'), expect(download.text()).rejects.toThrow(), lose(person)]);
    expect([await visitor.status(), (await unused.enter()).status], name).toEqual([401, 401]);
  }
  expect(staying.readyState).toBe(staying.OPEN);
});

test('the app and Taskproof are kept apart, although they share a host name', async ({ server, scratch, echo }) => {
  const [member, other] = [await invite(server, 'Member', 'member'), await invite(server, 'Other', 'member')];
  const visitor = await echo.visit(member.api);
  visitor.headers.cookie = `${member.headers.cookie}; cart=3; ${visitor.headers.cookie}`;
  const posted = await echoOf(visitor.get('/', { origin: visitor.origin }, { method: 'POST', body: 'a=1' }));
  const own = `localhost:${posted.port}`;
  expect(posted).toMatchObject({ body: 'a=1', headers: { cookie: 'cart=3', host: own, origin: `http://${own}` } });
  const socket = await visitor.socket('/');
  await expect.poll(() => socket.messages.map((message) => JSON.parse(message).cookie)).toEqual(['cart=3']);

  const { headers } = await visitor.get(
    answering({
      'set-cookie': ['taskproof_sign_in=x; Path=/trpc', '=taskproof_preview=x', 'cart=4; domain=example.com; Path=/'],
      'clear-site-data': '"cookies"',
      'x-frame-options': 'DENY',
      'content-security-policy': "frame-ancestors 'none'; img-src 'self'",
      location: `http://${own}/next`,
      'referrer-policy': 'no-referrer',
      'cache-control': 'public, max-age=60, s-maxage=600',
      'cdn-cache-control': 'max-age=600',
    }),
  );
  expect(headers).toMatchObject({
    'set-cookie': ['cart=4; Path=/'],
    'content-security-policy': `img-src 'self', frame-ancestors 'self' ${server.url}`,
    location: `${visitor.origin}/next`,
    'referrer-policy': 'same-origin',
    'cache-control': 'private, max-age=60',
  });
  for (const name of ['clear-site-data', 'x-frame-options', 'cdn-cache-control'])
    expect(headers).not.toHaveProperty(name);

  // The app's pages cannot call Taskproof, and no other origin's pages can call the app.
  const fromApp = { ...member.headers, origin: visitor.origin };
  expect((await post(server, '/auth/sign-out', {}, fromApp)).status).toBe(403);
  await expect(RawSocket.open(scratch, server.url, fromApp)).rejects.toThrow('403');
  expect(await visitor.status('/', { origin: server.url })).toBe(403);
  await expect(visitor.socket('/', { origin: server.url })).rejects.toThrow('403');

  // A cookie that a script of the app added stands in for nobody.
  const { signInTag } = await member.api.preview.ticket.mutate({ ...echo.address, pageOrigin: server.url });
  async function whoIs(cookie, query) {
    const answer = await fetch(`${server.url}/trpc/project.me?input={}${query}`, { headers: { cookie } });
    return answer.ok ? (await answer.json()).result.data.name : answer.status;
  }
  const both = `${other.headers.cookie}; ${member.headers.cookie}`;
  expect(await whoIs(both, `&signIn=${signInTag}`)).toBe('Member');
  expect([await whoIs(other.headers.cookie, `&signIn=${signInTag}`), await whoIs(both, '')]).toEqual([401, 401]);
  const sharedLink = `${server.url}/v1/usage.csv?signIn=${signInTag}`;
  expect((await fetch(sharedLink, { headers: { ...other.headers, accept: 'text/html' } })).status).toBe(200);

  const decoy = createServer((_, response) => response.end('decoy')).listen(0, '127.0.0.1');
  scratch.cleanups.push(() => decoy.close());
  await once(decoy, 'listening');
  const elsewhere = `127.0.0.1:${decoy.address().port}`;
  expect(await visitor.status(`http://${elsewhere}/`)).toBe(403);
  expect((await echoOf(visitor.get('/', { host: elsewhere }))).pid).toBe(posted.pid);

  const overHttps = echo.ticket(server.api, { pageOrigin: 'https://tasks.example.com' });
  expect((await failureOf(overHttps)).message).toContain('--preview-url');
});

base('with --preview-url, each preview has a host name on the server’s own port', async ({ scratch }) => {
  const server = await TestServer.start(scratch, { previewUrl: new URL('https://*.preview.example.com') });
  const { port } = new URL(server.url);
  const [one, two] = [await runningEcho(server, scratch), await runningEcho(server, scratch)];
  const visitor = new Visitor(await one.ticket(server.api, { pageOrigin: 'https://tasks.example.com' }), port);
  expect(visitor.origin).toMatch(/^https:\/\/preview-\w+\.preview\.example\.com$/);
  expect((await visitor.enter()).headers['set-cookie'][0]).toContain('HttpOnly; SameSite=None; Secure; Partitioned');
  expect((await echoOf(visitor.get('/trpc/project.me'))).url).toBe('/trpc/project.me');
  await visitor.socket('/trpc');
  expect(await visitor.status('/', { host: new URL(await two.ticket()).host })).toBe(401);

  // Framed by another site, the app keeps only partitioned cookies.
  const appCookie = async () =>
    (await visitor.get(answering({ 'set-cookie': 'id=1; Secure; SameSite=Lax; Path=/' }))).headers['set-cookie'];
  expect(await appCookie()).toEqual(['id=1; Secure; SameSite=Lax; Path=/']);
  const framedElsewhere = new Visitor(await one.ticket(server.api, { pageOrigin: 'https://example.org' }), port);
  await framedElsewhere.enter({ 'sec-fetch-site': 'cross-site' });
  expect(await appCookie()).toEqual(['id=1; Path=/; SameSite=None; Secure; Partitioned']);
  const policy = (await fetch(`${server.url}/auth/status`)).headers.get('content-security-policy');
  expect(policy).toContain('frame-src https://*.preview.example.com');

  await two.do('stop');
  const { pid } = await echoOf(visitor.get('/'));
  await server.close();
  expect([await isRunning(pid), server.loggedErrors]).toEqual([false, []]);
});
