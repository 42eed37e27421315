import { once } from 'node:events';
import { request } from 'node:http';
import { json } from 'node:stream/consumers';
import { expect } from 'vitest';
import { limits } from '@/domain/limits';
import { apiClient, bearer, failureOf } from '../support/clients.js';
import { test as base } from '../support/harness.js';
import { RawSocket } from '../support/raw-socket.js';
import { errorOf } from '../support/team.js';

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

const test = base.extend({
  /** A caller of its own, so that `server.api` is a bystander. */
  async headers({ server, task }, use) {
    await use(bearer((await server.api.personalTokens.create.mutate({ name: task.id })).token));
  },
  raw: async ({ server, scratch, headers }, use) => use(await RawSocket.open(scratch, server.url, headers)),
});

test('JSON that would be slow to parse is refused at every door', async ({ server, headers, raw }) => {
  const body = '['.repeat(2_000_000);
  const post = (path, credentials) =>
    errorOf(
      fetch(server.url + path, {
        method: 'POST',
        body,
        headers: { 'content-type': 'application/json', ...credentials },
      }),
    );
  expect((await post('/auth/sign-in')).message).toBe('The request is larger than the limit of 64 kB.');
  expect((await post('/trpc/tasks.create?batch=1')).code).toBe('unauthorized');
  for (const path of ['/trpc/tasks.create', '/mcp', '/v1/evidence'])
    expect((await post(path, headers)).message).toContain('200,000 JSON values');

  raw.socket.send(body);
  expect((await raw.first(({ error }) => error)).error.message).toContain('200,000 JSON values');
});

test('a caller’s large requests are read one at a time, with a short queue', async ({ server, scratch, headers }) => {
  const unfinished = times(limits.largeRequestsAtOnce + 1, () => {
    const sending = request(`${server.url}/trpc/tasks.create`, {
      method: 'POST',
      agent: false,
      headers: { ...headers, 'content-length': 1_000_000 },
    });
    sending.on('error', () => {}).write('{');
    scratch.cleanups.push(() => sending.destroy());
    return once(sending, 'response');
  });
  const [refusal] = await Promise.any(unfinished);
  expect((await json(refusal)).error.message).toContain('limit of 20 large requests');
  expect((await server.api.tasks.list.query({})).items).toBeInstanceOf(Array);
});

test('brackets and quotes in a long text are not counted as values', async ({ server }) => {
  const text = `# ${'[{,"\\'.repeat(150_000)}`;
  const failure = await failureOf(server.api.workflowFiles.preview.mutate({ text }));
  expect(failure.message).not.toContain('JSON values');
  expect(failure.code).toBe('validation');
});

test('subscriptions past the limit are refused, for that caller alone, until its socket closes', async ({
  server,
  headers,
  raw,
}) => {
  const ids = times(limits.openCalls + 1, () => raw.call('subscription', 'project.follow'));
  const refusal = await raw.answerTo(ids.at(-1));
  expect(refusal.error).toMatchObject({ message: expect.stringContaining('limit of 500 open calls') });
  const flooder = apiClient(server.url, headers);
  expect((await failureOf(flooder.tasks.list.query({}))).code).toBe('unavailable');
  expect(await failureOf(server.api.tasks.list.query({}))).toBeNull();

  raw.socket.terminate();
  await expect.poll(() => failureOf(flooder.tasks.list.query({}))).toBeNull();
});

test('a call that ends in any way frees its place', async ({ server, raw }) => {
  const stopped = [raw.call('subscription', 'project.follow'), raw.call('subscription', 'project.follow')];
  raw.socket.send(JSON.stringify({ id: stopped[1], method: 'subscription.stop' }));
  await raw.answerTo(stopped[0]);
  raw.socket.send(JSON.stringify({ id: stopped[0], method: 'subscription.stop' }));
  await raw.answerTo(raw.call('subscription', 'chat.follow', { taskId: 'none', sessionId: 'none' }));
  await raw.answerTo(raw.call('subscription', 'chat.follow', { taskId: 7 }));
  await raw.answerTo(raw.call('query', 'tasks.list'));
  await expect.poll(() => server.services.calls.openCalls).toBe(0);
});

test('a socket that does not read gets no more answers made for it, and all of them once it does', {
  tags: 'slow',
}, async ({ server, newTask, agent, raw }) => {
  const task = await newTask();
  (await agent.nextTurn()).say('long '.repeat(100_000)).end();
  await task.settled();

  raw.socket.pause();
  const ids = times(100, () => raw.call('query', 'chat.transcript', task.ref));
  const rename = raw.call('mutation', 'tasks.edit', { ...task.ref, title: 'Renamed' });
  await expect.poll(() => server.services.calls.waitingForTurn).toBeGreaterThan(0);
  await expect.poll(() => server.services.calls.waitingForTurn).toBe(0);
  expect((await task.get()).title).toBe('A task');

  raw.socket.resume();
  const answers = await Promise.all([...ids, rename].map((id) => raw.answerTo(id)));
  expect(answers.filter(({ error }) => error)).toEqual([]);
  expect((await task.get()).title).toBe('Renamed');
});

test('a client that is far behind in bytes gets a snapshot, not the backlog', async ({ newTask, agent, raw }) => {
  const task = await newTask();
  const turn = await agent.nextTurn();
  const address = { ...task.ref, sessionId: (await task.get()).sessions[0].id };
  const { id: lastEventId } = (await raw.answerTo(raw.call('subscription', 'chat.follow', address))).result;
  turn.say('long '.repeat(1_000_000)).end();
  await task.settled();
  const { result } = await raw.answerTo(raw.call('subscription', 'chat.follow', { ...address, lastEventId }));
  expect(result.data.data.type).toBe('snapshot');
});
