// Every socket here leads to a loopback server that the test started. Address classes are tested in src/domain.
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import net from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { build } from 'esbuild';
import { expect, onTestFinished, test } from 'vitest';
import which from 'which';
import { WebSocket, WebSocketServer } from 'ws';
import { describeRefusal } from '@/domain/sandbox';
import { GATEWAY_URL } from '@/host/network/address';
import { fetchThrough } from '@/host/network/fetch-through';
import { createGateway } from '@/host/network/gateway';
import { serverProxyFor } from '@/host/network/server-proxy';

const run = promisify(execFile);
const neverAborted = new AbortController().signal;

function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'gateway-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

async function listen(server) {
  const sockets = [];
  server.on('connection', (socket) => sockets.push(socket.on('error', () => {})));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  const { port } = server.address();
  return { server, sockets, port, host: `127.0.0.1:${port}`, url: `http://127.0.0.1:${port}` };
}

/** Records each request, and echoes on WebSockets. */
async function startTarget(answer = (_request, response) => response.end('hello'), server = http.createServer()) {
  const seen = [];
  server.on('request', async (request, response) => {
    seen.push({ url: request.url, headers: request.headers, body: await text(request).catch(() => null) });
    answer(request, response);
  });
  new WebSocketServer({ server }).on('connection', (socket, { url, headers }) => {
    seen.push({ url, headers });
    socket.on('message', (message) => socket.send(message));
  });
  return { ...(await listen(server)), seen };
}

/** Answers plain requests itself, and tunnels to one port. */
async function startProxy(port, server = http.createServer()) {
  const seen = [];
  const credentials = `Basic ${btoa('ann:p@ss')}`;
  function accepts({ method, url, headers }) {
    seen.push(`${method} ${url}`);
    return headers['proxy-authorization'] === credentials;
  }
  server.on('request', (request, response) => response.writeHead(accepts(request) ? 200 : 407).end('from the proxy'));
  server.on('connect', (request, socket) => {
    if (!accepts(request)) return socket.end('HTTP/1.1 407 Who\r\n\r\n');
    const upstream = net.connect(port, '127.0.0.1').on('error', () => {});
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    socket.on('error', () => {});
    socket.pipe(upstream).pipe(socket);
  });
  const proxy = await listen(server);
  return { ...proxy, seen, login: `ann:p%40ss@${proxy.host}` };
}

function rulesOf(network, allowedHosts = []) {
  const rules = {
    refusals: [],
    read: async () => ({ network, allowedHosts: [...allowedHosts] }),
    refused: (refusal) => rules.refusals.push(refusal),
  };
  return rules;
}

async function startGateway(options) {
  const gateway = createGateway({ rules: rulesOf('list'), env: {}, ...options });
  const socketPath = join(temporaryFolder(), 'socket');
  await once(gateway.server.listen(socketPath), 'listening');
  onTestFinished(gateway.close);

  const open = (path, more) => http.request({ socketPath, path, agent: false, ...more });
  function write(bytes) {
    const socket = net.connect(socketPath).on('error', () => {});
    socket.write(bytes);
    return socket;
  }
  return {
    ...gateway,
    open,
    write,
    /** Sends bytes as they are, and returns all that comes back until the gateway closes. */
    raw: (bytes) => text(write(bytes)),
    async send(path, { body, ...more } = {}) {
      const [response] = await once(open(path, more).end(body), 'response');
      const { statusCode: status, statusMessage: phrase, headers } = response;
      return { status, phrase, headers, body: await text(response) };
    },
    async echo(path, headers) {
      const socket = new WebSocket(`ws+unix:${socketPath}:/`, {
        headers,
        finishRequest: (request) => Object.assign(request, { path }).end(),
      });
      await once(socket, 'open');
      socket.send('echo');
      const [message] = await once(socket, 'message');
      socket.close();
      return String(message);
    },
  };
}

const connectTo = (host) => `CONNECT ${host} HTTP/1.1\r\nHost: ${host}\r\n\r\n`;
const lastGet = (path, more = '') => `GET ${path} HTTP/1.1\r\nHost: x\r\n${more}Connection: close\r\n\r\n`;

test('an allowed host is reached plainly, by tunnel and by WebSocket, and a change of rules applies at once', async () => {
  const target = await startTarget();
  const allowedHosts = [];
  const rules = rulesOf('public', allowedHosts);
  const gateway = await startGateway({ rules });

  const refusal = { destination: target.host, reason: 'not_public' };
  const allow = `taskproof sandbox allow ${target.host}`;
  expect(await gateway.send(target.url)).toMatchObject({
    status: 403,
    phrase: expect.stringContaining(allow),
    body: describeRefusal(refusal),
  });
  expect(await gateway.raw(connectTo(target.host))).toMatch(new RegExp(`^HTTP/1.1 403 [ -~]*${allow}\r\n`));
  expect((await gateway.send(`http://LOCALHOST:${target.port}`)).status).toBe(403);
  expect(rules.refusals).toEqual([refusal, refusal, { ...refusal, destination: `localhost:${target.port}` }]);
  expect(target.sockets).toEqual([]);

  allowedHosts.push(target.host, `localhost:${target.port}`);
  const headers = { host: 'other', 'proxy-authorization': 'x', connection: 'close, x-hop', 'x-hop': '1', 'x-end': '1' };
  expect((await gateway.send(`${target.url}/a?b`, { method: 'POST', headers, body: 'sent' })).body).toBe('hello');
  expect(target.seen[0]).toEqual({
    url: '/a?b',
    headers: { host: target.host, connection: 'close', 'content-length': '4', 'x-end': '1' },
    body: 'sent',
  });
  expect(await gateway.raw(connectTo(`localhost:${target.port}`) + lastGet('/'))).toMatch(/^HTTP\/1.1 200.*hello$/s);
  expect(await gateway.echo(`ws://${target.host}/`)).toBe('echo');
});

test('under ask the owner decides, and a client that leaves withdraws its question', async () => {
  const target = await startTarget();
  const allowedHosts = [];
  const rules = rulesOf('ask', allowedHosts);
  const gateway = await startGateway({ rules });

  for (const bytes of [connectTo(target.host), lastGet(target.url)]) {
    const asked = new Promise((resolve) => {
      rules.ask = (_destination, signal) => {
        resolve(signal);
        return once(signal, 'abort').then(() => 'unanswered');
      };
    });
    const socket = gateway.write(bytes);
    const signal = await asked;
    socket.end('\r\n');
    await once(signal, 'abort');
  }
  for (const reason of ['declined', 'unanswered']) {
    rules.ask = async () => reason;
    expect((await gateway.send(target.url)).body).toBe(describeRefusal({ destination: target.host, reason }));
  }
  expect(rules.refusals.map(({ reason }) => reason)).toEqual(['declined', 'unanswered']);
  expect(target.sockets).toEqual([]);

  rules.ask = async (destination) => allowedHosts.push(destination) && 'allowed';
  expect((await gateway.send(target.url)).body).toBe('hello');
  expect((await gateway.send(target.url)).body).toBe('hello');
  expect(allowedHosts).toEqual([target.host]);
});

test('a tunnel may be half closed, and closing the gateway ends what is open', async () => {
  const target = await listen(net.createServer({ allowHalfOpen: true }));
  const gateway = await startGateway({ rules: rulesOf('list', [target.host]) });

  const client = gateway.write(connectTo(target.host));
  const [[upstream]] = await Promise.all([once(target.server, 'connection'), once(client, 'data')]);
  client.end('question');
  expect(String(await once(upstream, 'data'))).toBe('question');
  if (!upstream.readableEnded) await once(upstream, 'end');
  upstream.end('answer');
  expect(String(await once(client, 'data'))).toBe('answer');

  const ended = [];
  for (const bytes of [connectTo(target.host), lastGet(target.url)]) {
    ended.push(once(gateway.write(bytes).resume(), 'close'));
    const [socket] = await once(target.server, 'connection');
    ended.push(once(socket.resume(), 'end'));
  }
  gateway.close();
  await Promise.all(ended);
});

test('bad requests and bad answers get an error, and the gateway carries on', async () => {
  let reply;
  const broken = await listen(net.createServer((socket) => socket.once('data', () => socket.end(reply, 'latin1'))));
  const rules = rulesOf('list', [broken.host]);
  const gateway = await startGateway({ rules });

  for (const bytes of ['\0\0\r\n\r\n', connectTo('localhost'), connectTo('localhost:0'), lastGet('*')]) {
    expect(await gateway.raw(bytes)).toMatch(/^HTTP\/1.1 400 /);
  }
  expect((await gateway.send(`ftp://${broken.host}/`)).status).toBe(400);
  expect((await gateway.send(broken.url, { method: 'TRACE' })).status).toBe(405);

  const upgrade = 'HTTP/1.1 101 Up\r\nConnection: upgrade\r\nUpgrade: websocket\r\n\r\n';
  for (reply of ['', 'nonsense', 'HTTP/1.1 099 Low\r\n\r\n', 'HTTP/1.1 200 OK\r\nA\x01: b\r\n\r\n', upgrade]) {
    expect(await gateway.send(broken.url)).toMatchObject({ status: 502, body: expect.stringContaining(broken.host) });
  }
  reply = 'HTTP/1.1 200 O\x7f\xe9\r\nX-Name: \xe9\r\n\r\nodd';
  expect(await gateway.send(broken.url)).toMatchObject({ status: 200, headers: { 'x-name': '\xe9' }, body: 'odd' });
  reply = 'HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n3\r\ncut\r\n';
  await expect(gateway.send(broken.url)).rejects.toThrow('aborted');

  broken.server.close();
  expect(await gateway.raw(connectTo(broken.host))).toMatch(/^HTTP\/1.1 502 .*ECONNREFUSED/);
  rules.read = () => Promise.reject(new Error('no database'));
  expect(await gateway.send(broken.url)).toMatchObject({ status: 500, body: expect.stringContaining('no database') });
});

test('pipelined requests are served in turn, and floods are cut off', async () => {
  const target = await startTarget((request, response) => request.url === '/held' || response.end(request.url));
  const gateway = await startGateway({ rules: rulesOf('list', [target.host]) });
  const get = (path) => `GET ${target.url}${path} HTTP/1.1\r\nHost: x\r\n\r\n`;
  const closing = (socket) => new Promise((resolve) => socket.resume().on('close', resolve));

  expect(await gateway.raw(get('/1') + get('/2') + lastGet(`${target.url}/3`))).toMatch(/\/1.*\/2.*\/3$/s);
  const offerHttp2 = `GET ${target.url}/2 HTTP/1.1\r\nConnection: upgrade\r\nUpgrade: h2c\r\n\r\n`;
  expect(await gateway.raw(get('/1') + offerHttp2 + lastGet(`${target.url}/3`))).toMatch(/\/1.*\/2.*\/3$/s);
  await closing(gateway.write(get('/held').repeat(2000)));
  expect(target.sockets.length).toBeLessThanOrEqual(7);
  await expect.poll(async () => (await gateway.send(`${target.url}/4`)).body).toBe('/4');

  const idle = [];
  const dropped = once(gateway.server, 'drop');
  while (idle.length <= gateway.server.maxConnections) {
    idle.push(gateway.write(''));
    await once(idle.at(-1), 'connect');
  }
  await dropped;
});

test('the server’s own proxy is used after the rules, and its credentials stay outside', async () => {
  const target = await startTarget();
  const proxy = await startProxy(target.port);
  const env = { http_proxy: proxy.login, HTTPS_PROXY: `http://${proxy.login}` };
  const gateway = await startGateway({ rules: rulesOf('list', [target.host]), env });

  expect((await gateway.send(`http://localhost:${target.port}`)).body).toContain('allowed hosts');
  expect((await gateway.send(`${target.url}/a`)).body).toBe('from the proxy');
  expect(await gateway.raw(connectTo(target.host) + lastGet('/'))).toMatch(/hello$/);
  expect(await gateway.echo(target.url)).toBe('echo');
  expect(proxy.seen).toEqual([`GET ${target.url}/a`, `CONNECT ${target.host}`, `CONNECT ${target.host}`]);
  expect(target.seen.filter(({ headers }) => headers['proxy-authorization'])).toEqual([]);

  const failures = { [`http://ann:secret@${proxy.host}`]: '407', [`socks5://ann:secret@${proxy.host}`]: 'socks5' };
  for (const [value, cause] of Object.entries(failures)) {
    Object.assign(env, { http_proxy: '', HTTPS_PROXY: '', ALL_PROXY: value });
    for (const bytes of [connectTo(target.host), lastGet(target.url)]) {
      const answer = await gateway.raw(bytes);
      expect(answer).toMatch(new RegExp(`^HTTP/1.1 502 .*${cause}`));
      expect(answer).not.toContain('secret');
    }
  }
  expect(target.sockets).toHaveLength(2);
  env.NO_PROXY = '127.0.0.1';
  expect((await gateway.send(target.url)).body).toBe('hello');
});

test('NO_PROXY takes names with their subdomains, ports and ranges', () => {
  const isDirect = (no_proxy, host) =>
    !serverProxyFor({ ALL_PROXY: 'localhost:1', no_proxy }, { host, port: 80 }, false);
  for (const list of ['*', 'x, Corp.test', '.corp.test', '*.corp.test', 'git.corp.test:80']) {
    expect(isDirect(list, 'git.corp.test')).toBe(true);
  }
  for (const list of ['', 'orp.test', 'corp.test:81', '10.0.0.0/8'])
    expect(isDirect(list, 'git.corp.test')).toBe(false);
  expect([isDirect('10.0.0.0/8', '10.1.2.3'), isDirect('::1', '[::1]')]).toEqual([true, true]);
});

test('the session’s tools are reached only with its token, and nothing else of the server is', async () => {
  const taskproof = await startTarget();
  const gateway = await startGateway({
    tools: { url: taskproof.url, token: 'own' },
    env: { ALL_PROXY: 'socks5://localhost' },
  });
  const headers = { authorization: 'Bearer own' };
  const bearer = 'Authorization: Bearer own\r\n';
  const statusOf = async (path, sent = headers) => (await gateway.send(path, { headers: sent })).status;

  expect([await statusOf('/mcp', {}), await statusOf('/mcp', { authorization: 'Bearer owner' })]).toEqual([401, 401]);
  for (const path of ['/', '/mcpx', '/trpc', '/auth', '/v1/../auth', '/v1/%2e%2E/auth', '/v1/..\\auth', '//v1/a']) {
    expect(await statusOf(path)).toBe(404);
  }
  for (const path of ['/v1/..%2fauth', '/v1/%252e%252e/auth', '/v1/..;/auth']) expect(await statusOf(path)).toBe(400);
  expect(taskproof.sockets).toEqual([]);

  await statusOf('/mcp', { ...headers, cookie: 'a=b', 'x-forwarded-for': 'x', forwarded: 'for=x' });
  expect(taskproof.seen[0].headers).toEqual({ ...headers, host: taskproof.host, connection: 'close' });
  await statusOf(`${GATEWAY_URL}/trpc/a?input=1`);
  const connectToGateway = connectTo(new URL(GATEWAY_URL).host);
  await gateway.raw(connectToGateway + lastGet('/v1/tunnelled', bearer));
  expect(await gateway.raw(connectToGateway.repeat(2))).toContain('HTTP/1.1 400');
  // A body stays a body, even if the client calls its length hop-by-hop.
  const body = lastGet('/auth');
  await gateway.send('/v1/body', {
    headers: { ...headers, connection: 'content-length', 'content-length': body.length },
    body,
  });
  expect(taskproof.seen.map(({ url }) => url)).toEqual(['/mcp', '/trpc/a?input=1', '/v1/tunnelled', '/v1/body']);
  expect(taskproof.seen.at(-1).body).toBe(body);
});

test('a provider gets the key in place of the placeholder, and the sandbox never does', async () => {
  let stream;
  const provider = await startTarget((request, response) => {
    if (request.url.endsWith('/stream')) stream = response.writeHead(200, { 'content-type': 'text/event-stream' });
    else if (request.url.includes('/moved')) response.writeHead(307, { location: request.url }).end(request.url);
    else response.end('hello');
    stream?.flushHeaders();
  });
  const providerKeys = [{ name: 'ai', baseUrl: `${provider.url}/api/`, placeholder: 'held', key: 'real-key$&' }];
  const gateway = await startGateway({ providerKeys });

  const headers = { authorization: 'Bearer held', 'x-api-key': 'held', 'x-goog-api-key': 'held', 'x-other': 'held' };
  await gateway.send('/provider/ai/v1/chat?q=held%20&key=held', { method: 'POST', headers, body: 'held' });
  expect(provider.seen[0]).toMatchObject({
    url: '/api/v1/chat?q=held%20&key=real-key%24%26',
    headers: {
      authorization: 'Bearer real-key$&',
      'x-api-key': 'real-key$&',
      'x-goog-api-key': 'real-key$&',
      'x-other': 'held',
    },
    body: 'held',
  });
  expect(await gateway.send('/provider/ai/moved?key=held')).toMatchObject({
    status: 307,
    headers: { location: '/api/moved?key=held' },
    body: '/api/moved?key=held',
  });
  for (const path of ['/provider/other/a', '/provider/ai/../a', '/provider/ai/..%2Fa', '/provider/ai@localhost/']) {
    expect([400, 404]).toContain((await gateway.send(path)).status);
  }
  expect(provider.seen).toHaveLength(2);

  const [response] = await once(gateway.open('/provider/ai/stream').end(), 'response');
  stream.write('data: 1\n\n');
  expect(String(await once(response, 'data'))).toBe('data: 1\n\n');
  expect(provider.sockets).toHaveLength(1);
  response.destroy();
  await once(stream, 'close');

  expect(await gateway.echo('/provider/ai/live', { 'api-key': 'held' })).toBe('echo');
  expect(provider.seen.at(-1)).toMatchObject({ url: '/api/live', headers: { 'api-key': 'real-key$&' } });
});

test('fetchThrough gets one answer under the same rules', async () => {
  const target = await startTarget((request, response) => {
    if (request.url === '/') response.writeHead(302, { location: '/next' }).end('moved');
  });
  const access = { rules: rulesOf('list', [target.host]), env: {} };

  const { status, body } = await fetchThrough(access, target.url, neverAborted);
  expect([status, await text(body)]).toEqual([302, 'moved']);
  const refusal = { destination: `localhost:${target.port}`, reason: 'not_listed' };
  const refused = fetchThrough(access, `http://${refusal.destination}`, neverAborted);
  await expect(refused).rejects.toThrow(describeRefusal(refusal));
  expect(access.rules.refusals).toEqual([refusal]);

  const controller = new AbortController();
  target.server.once('request', () => controller.abort(new Error('too slow')));
  await expect(fetchThrough(access, `${target.url}/held`, controller.signal)).rejects.toThrow('too slow');
});

const hasPrograms = ['curl', 'openssl'].every((name) => which.sync(name, { nothrow: true }));

test.runIf(hasPrograms)(
  'curl works through the gateway, with TLS to hosts, providers and proxies',
  async () => {
    const folder = temporaryFolder();
    const [key, cert, program] = ['key.pem', 'cert.pem', 'gateway.mjs'].map((name) => join(folder, name));
    await run('openssl', [
      ...['req', '-x509', '-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:prime256v1', '-nodes', '-keyout', key],
      ...['-out', cert, '-subj', '/CN=test', '-addext', 'subjectAltName=IP:127.0.0.1'],
    ]);
    const identity = { key: readFileSync(key), cert: readFileSync(cert) };
    const plain = await startTarget();
    const target = await startTarget(undefined, https.createServer(identity));
    const proxy = await startProxy(target.port, https.createServer(identity));
    const secureUrl = `https://${target.host}`;

    const untrusted = fetchThrough({ rules: rulesOf('list', [target.host]), env: {} }, secureUrl, neverAborted);
    await expect(untrusted).rejects.toThrow('SELF_SIGNED');

    // Node reads the certificates that it trusts as it starts, so this gateway gets a process of its own.
    const contents = `
    import { createGateway } from './src/host/network/gateway';
    const { server } = createGateway({
      rules: { read: async () => ({ network: 'list', allowedHosts: ['${plain.host}', '${target.host}'] }), refused() {} },
      env: { HTTPS_PROXY: 'https://${proxy.login}' },
      providerKeys: [{ name: 'ai', baseUrl: '${secureUrl}', placeholder: 'held', key: 'real' }],
    });
    server.listen(0, '127.0.0.1', () => process.stdout.write(String(server.address().port)));`;
    await build({
      stdin: { contents, resolveDir: '.' },
      outfile: program,
      bundle: true,
      platform: 'node',
      format: 'esm',
    });
    const child = execFile(process.execPath, [program], { env: { NODE_EXTRA_CA_CERTS: cert } });
    onTestFinished(() => child.kill());
    const gatewayUrl = `http://127.0.0.1:${await once(child.stdout, 'data')}`;
    async function curl(...args) {
      const common = ['-q', '-sS', '--cacert', cert, '--proxy', gatewayUrl];
      return (await run('curl', [...common, ...args], { env: { PATH: process.env.PATH } })).stdout;
    }

    expect(await curl(secureUrl)).toBe('hello');
    const providerUrl = `${GATEWAY_URL}/provider/ai/chat`;
    expect(await curl('--proxytunnel', '-H', 'x-api-key: held', providerUrl, providerUrl)).toBe('hellohello');
    expect(target.seen.at(-1).headers['x-api-key']).toBe('real');
    expect(proxy.seen).toEqual([`CONNECT ${target.host}`, `CONNECT ${target.host}`]);

    expect(await curl('-H', 'Connection: Upgrade', '-H', 'Upgrade: h2c', '-d', 'sent', plain.url)).toBe('hello');
    expect(plain.seen[0].body).toBe('sent');
    expect(await curl(`http://localhost:${plain.port}`)).toContain(`taskproof sandbox allow localhost:${plain.port}`);
  },
  30_000,
);
