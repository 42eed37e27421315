import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { test as base, expect, onTestFinished } from 'vitest';
import { createForgeFetch, MAX_BODY_MEGABYTES, TIME_LIMIT_SECONDS } from '@/server/forges/clients/forge-fetch';
import { ManualClock } from './support/clock.js';

const NOW = Date.parse('2030-01-01T00:00:00Z');
const TOKEN = 'secret-token';
const JSON_TYPE = { 'content-type': 'application/json' };

const reply =
  (status, body = {}, headers = {}) =>
  (response) =>
    response
      .writeHead(status, { ...JSON_TYPE, ...headers })
      .end(typeof body === 'string' ? body : JSON.stringify(body));

/** Answers each request with the next of `replies`. */
async function serve() {
  const site = { requests: [], replies: [] };
  site.server = createServer(async (request, response) => {
    site.requests.push({ method: request.method, path: request.url, ...request.headers, body: await text(request) });
    site.replies.shift()(response);
  });
  await once(site.server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => site.server.close().closeAllConnections());
  return Object.assign(site, { url: `http://127.0.0.1:${site.server.address().port}` });
}

const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: vitest reads a fixture's needs from this pattern
  async forge({}, use) {
    const site = await serve();
    const closing = new AbortController();
    const connection = { url: site.url, token: TOKEN, clock: new ManualClock(NOW), signal: closing.signal };
    const forgeFetch = createForgeFetch(connection);
    const headers = { authorization: `Bearer ${TOKEN}`, 'private-token': TOKEN };
    const ask = (path = '/a', init = {}) => forgeFetch(new URL(path, site.url), { headers, ...init });
    await use(Object.assign(site, { connection, closing, ask }));
  },
});

test('what has not changed is answered from the cache, with its paging', async ({ forge }) => {
  forge.replies.push(
    reply(200, [1], { etag: '"1"', link: '<next>; rel="next"', 'x-total-count': '2' }),
    reply(304, '', { 'x-total-count': '3' }),
    reply(200, [2], { etag: '"2"' }),
    reply(304, ''),
    reply(200, [3]),
  );
  await forge.ask();
  const cached = await forge.ask();
  expect(await cached.json()).toEqual([1]);
  expect(Object.fromEntries(cached.headers)).toMatchObject({ link: '<next>; rel="next"', 'x-total-count': '3' });
  await forge.ask();
  expect(await (await forge.ask()).json()).toEqual([2]);
  await forge.ask('/a?page=2');
  expect(forge.requests.map((request) => request['if-none-match'])).toEqual([
    undefined,
    '"1"',
    '"1"',
    '"2"',
    undefined,
  ]);
});

test.for([
  ['its time is up', ({ connection }) => connection.clock.set(NOW + TIME_LIMIT_SECONDS * 1000), /within 30 seconds/],
  ['the server closes', ({ closing }) => closing.abort(), /closing/],
])('an answer that stops halfway is given up when %s', async ([, end, message], { forge }) => {
  const begun = new Promise((resolve) => {
    forge.replies.push((response) => response.writeHead(200, JSON_TYPE).write('[1,', resolve));
  });
  const asked = forge.ask();
  await begun;
  end(forge);
  await expect(asked).rejects.toMatchObject({ failure: 'away', message: expect.stringMatching(message) });
  expect(forge.connection.clock.timers.size).toBe(0);
});

test('too much JSON is refused, and of too long a log the end is kept', async ({ forge }) => {
  const tooLong = 'x'.repeat(MAX_BODY_MEGABYTES * 1024 * 1024);
  forge.replies.push(reply(200, [tooLong]), reply(200, `start${tooLong}end`, { 'content-type': 'text/plain' }));
  await expect(forge.ask()).rejects.toThrow('more than 16 MB');
  const log = await (await forge.ask()).text();
  expect([log.slice(0, 3), log.slice(-3)]).toEqual(['xxx', 'end']);
});

test('the token follows a redirect within the forge, and a write stays a write', async ({ forge }) => {
  forge.replies.push(reply(301, {}, { location: '/renamed' }), reply(201));
  await forge.ask('/a', { method: 'POST', body: 'text' });
  expect(forge.requests[1]).toMatchObject({ method: 'POST', path: '/renamed', body: 'text', 'private-token': TOKEN });

  forge.replies.push(...Array(6).fill(reply(302, {}, { location: '/a' })));
  await expect(forge.ask()).rejects.toThrow('redirects without end');
});

test('another origin gets no token and no write, and is believed only for a download', async ({ forge }) => {
  const other = await serve();
  const redirect = reply(307, {}, { location: `${other.url}/log?signature=1` });
  const sentOn = { failure: 'away', message: expect.stringContaining(`sends requests on to ${other.url},`) };
  forge.replies.push(redirect, redirect, redirect, redirect);
  other.replies.push(reply(200, 'The log', { 'content-type': 'text/plain' }), reply(401), reply(200, { login: 'x' }));
  expect(await (await forge.ask()).text()).toBe('The log');
  await expect(forge.ask()).rejects.toMatchObject(sentOn);
  await expect(forge.ask()).rejects.toMatchObject(sentOn);
  await expect(forge.ask('/a', { method: 'POST', body: 'text' })).rejects.toMatchObject(sentOn);
  await expect(forge.ask(`${other.url}/a?page=2`)).rejects.toMatchObject(sentOn);
  expect(other.requests).toHaveLength(3);
  expect(JSON.stringify(other.requests)).not.toContain(TOKEN);
});

test.for([
  [401, { message: `Bad token ${TOKEN}` }, {}, 'token', 'does not accept the token'],
  [403, { message: 'lacks required scope(s), required=[write:issue]' }, {}, 'scope', 'scope write:issue.'],
  [403, { error: 'insufficient_scope', scope: 'api' }, {}, 'scope', 'scope api.'],
  [403, {}, { 'x-accepted-oauth-scopes': 'repo', 'x-oauth-scopes': 'gist' }, 'scope', 'scope repo.'],
  [403, { message: 'Archived' }, { 'x-accepted-oauth-scopes': 'repo', 'x-oauth-scopes': 'repo' }, 'scope', 'Archived'],
  [
    403,
    { message: 'Not accessible by it' },
    { 'x-accepted-github-permissions': 'issues=read' },
    'scope',
    'issues=read',
  ],
  [404, {}, {}, 'not_found', 'no such thing'],
  [405, { message: `Not\n${TOKEN}\0yet` }, {}, 'refused', 'refused: Not [token] yet'],
  [409, { message: ['It exists'] }, {}, 'refused', 'refused: It exists'],
  [400, { message: { title: ['is too long'] } }, {}, 'refused', 'refused: title is too long'],
  [422, { message: 'Invalid', errors: [{ message: 'No commits' }] }, {}, 'refused', 'refused: Invalid: No commits'],
  [500, 'Oops', { 'content-type': 'text/plain' }, 'away', 'error 500. It said: Oops'],
  [200, '{"half":', {}, 'away', 'Check its address'],
  [404, '<html>', { 'content-type': 'text/html' }, 'away', 'Check its address'],
])('%s with %j is named', async ([status, body, headers, failure, words], { forge }) => {
  forge.replies.push(reply(status, body, headers));
  const error = await forge.ask().catch((caught) => caught);
  expect(error).toMatchObject({ failure, message: expect.stringContaining(words), retryAt: null });
  expect(error.message).not.toContain(TOKEN);
});

// The forge's clock is years behind ours.
const date = 'Wed, 01 Jan 2025 00:00:00 GMT';
const in90Seconds = String(Date.parse(date) / 1000 + 90);

test.for([
  [429, { 'retry-after': '90' }, 90],
  [403, { 'retry-after': 'Wed, 01 Jan 2025 00:01:30 GMT' }, 90],
  [403, { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': in90Seconds }, 90],
  [429, { 'x-ratelimit-remaining': '7', 'x-ratelimit-reset': in90Seconds }, 60],
  [429, { 'ratelimit-remaining': '0', 'ratelimit-reset': in90Seconds }, 90],
  [429, { ratelimit: '"baseline";r=0;t=90' }, 90],
  [429, { 'retry-after': 'soon' }, 60],
  [429, { 'retry-after': '99999999' }, 3600],
])('%s with %j is a rate limit of %s seconds', async ([status, headers, seconds], { forge }) => {
  forge.replies.push(reply(status, {}, { date, ...headers }));
  await expect(forge.ask()).rejects.toMatchObject({ failure: 'rate_limit', retryAt: new Date(NOW + seconds * 1000) });
});

test('a refused connection is named, and a token that cannot be sent is not quoted', async ({ forge }) => {
  await once(forge.server.close(), 'close');
  await expect(forge.ask()).rejects.toMatchObject({
    failure: 'away',
    message: expect.stringContaining('ECONNREFUSED'),
  });
  const token = 'two\nlines';
  const asked = createForgeFetch({ ...forge.connection, token })(forge.url, { headers: { authorization: token } });
  await expect(asked).rejects.toMatchObject({ failure: 'token', message: expect.not.stringContaining('lines') });
});
