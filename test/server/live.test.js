// @module-tag postgres
import { eq } from 'drizzle-orm';
import { expect } from 'vitest';
import { requests, events as storedEvents } from '@/server/db/schema/live';
import { RETAINED_EVENTS } from '@/server/live/event-log';
import { follow } from '@/server/live/follow';
import { EVENTS_BETWEEN_PRUNINGS, KEPT_EVENTS, REQUEST_KEY_MS } from '@/server/live/pruner';
import { commitOnce } from '@/server/live/request-key';
import { reduceChat, textSoFar } from '@/store/chat-state';
import { emptyProject, reduceProject } from '@/store/project-state';
import { test as base } from '../support/harness.js';

const test = base.extend({
  /** A browser's view of a chat: the store's own reducer, over a real socket. */
  async watch({ server, scratch }, use) {
    await use(async (task) => {
      const { api, sockets } = server.socket(scratch);
      const viewer = {
        sockets,
        frames: [],
        texts: () => viewer.chat?.messages.map((message) => textSoFar(message, viewer.chat.tails[message.id])),
      };
      const onData = ({ data }) => {
        viewer.frames.push(data);
        viewer.chat = reduceChat(viewer.chat, data);
      };
      api.chat.follow.subscribe({ ...task.ref, sessionId: (await task.transcript()).sessionId }, { onData });
      await expect.poll(() => viewer.frames.some(({ type }) => type === 'tails')).toBe(true);
      return viewer;
    });
  },
  /** A stream of the test's own, on the server's log. */
  async feed({ server: { services }, task: { id } }, use) {
    const { log, authenticator } = services;
    const stream = { id, projectId: (await authenticator.identify({ bearer: authenticator.localToken })).projectId };
    const end = new AbortController();
    await use({
      log,
      stream,
      emit: (...events) => log.commit(async (tx) => events.map((event) => tx.emit(stream, event))),
      open: (cursor, sendNow) => follow(log, stream, async () => 'state', { cursor, sendNow, signal: end.signal }),
    });
    end.abort();
  },
});

const range = (count) => Array.from({ length: count }, (_, index) => index + 1);

async function take(frames, count) {
  const taken = [];
  while (taken.length < count) {
    const { value } = await frames.next();
    if (value.type !== 'tails') taken.push(value);
  }
  return taken;
}

test('concurrent commits get a gapless sequence, and a rollback takes no number', async ({ feed }) => {
  const frames = feed.open();
  expect(await take(frames, 1)).toEqual([{ type: 'snapshot', cursor: 0, snapshot: 'state' }]);
  const failing = () =>
    feed.log.commit(async (tx) => {
      tx.emit(feed.stream, 'rolled back');
      throw new Error('no');
    });
  await Promise.allSettled(range(40).flatMap((n) => [feed.emit(n), failing()]));
  const events = await take(frames, 40);
  expect(events.map(({ cursor }) => cursor)).toEqual(range(40));
  expect(events.map(({ event }) => event).sort((a, b) => a - b)).toEqual(range(40));
});

test('a frame that is sent at once is not yielded too, and overtakes none that was declined', async ({ feed }) => {
  const seen = [];
  const frames = feed.open(0, ({ event }) => event % 3 !== 0 && seen.push(`sent ${event}`) > 0);
  await frames.next();
  const declined = frames.next();
  await feed.emit(1, 2, 3, 4);
  for (const { event } of [(await declined).value, ...(await take(frames, 1))]) seen.push(`yielded ${event}`);
  void frames.next();
  await feed.emit(5);
  expect(seen).toEqual(['sent 1', 'sent 2', 'yielded 3', 'yielded 4', 'sent 5']);
});

test('subscriptions that share a socket each get their own frames, until they stop', async ({
  newTask,
  agent,
  server,
  scratch,
}) => {
  const task = await newTask();
  const turn = await agent.nextTurn();
  const { api, sockets } = server.socket(scratch);
  const address = { ...task.ref, sessionId: (await task.transcript()).sessionId };
  const heard = [[], []];
  const [first] = heard.map((frames) => api.chat.follow.subscribe(address, { onData: (frame) => frames.push(frame) }));
  const spoken = () =>
    heard.map((frames) => frames.flatMap(({ data }) => (data.type === 'text' ? data.span.text : [])));
  await expect.poll(() => heard.every((frames) => frames.some(({ data }) => data.type === 'tails'))).toBe(true);
  turn.say('Both');
  await expect.poll(task.log).toContain('agent: Both');
  await expect.poll(spoken).toEqual([['Both'], ['Both']]);

  first.unsubscribe();
  await api.project.me.query();
  const onTheWire = [];
  sockets.at(-1).on('message', (message) => onTheWire.push(`${message}`));
  turn.say(' and one').end();
  await task.settled();
  await expect.poll(spoken).toEqual([['Both'], ['Both', ' and one']]);
  expect(onTheWire.filter((message) => /"type":"text"/.test(message))).toHaveLength(1);
  for (const { id, data } of heard[1].filter(({ data }) => data.cursor)) expect(id).toBe(`${data.cursor}`);
});

test('a cursor gets the backlog; one that is too old, or from the future, gets a snapshot', async ({ feed }) => {
  const head = 2 * RETAINED_EVENTS;
  await feed.emit(...range(head));
  expect((await take(feed.open(head - RETAINED_EVENTS), RETAINED_EVENTS)).map(({ event }) => event)).toEqual(
    range(head).slice(RETAINED_EVENTS),
  );
  for (const cursor of [head - RETAINED_EVENTS - 1, head + 1]) {
    expect(await take(feed.open(cursor), 1)).toMatchObject([{ type: 'snapshot', cursor: head }]);
  }
});

test('the events of a quiet stream give way to newer ones, and its late reader gets a snapshot', async ({ feed }) => {
  const { log, stream } = feed;
  await feed.emit(1, 2, 3);
  const busy = { ...stream, id: 'busy' };
  await log.commit(async (tx) => range(KEPT_EVENTS + 10).map((event) => tx.emit(busy, event)));
  expect(await log.db.$count(storedEvents, eq(storedEvents.streamId, stream.id))).toBe(0);
  expect(await log.db.$count(storedEvents, eq(storedEvents.streamId, busy.id))).toBeLessThanOrEqual(KEPT_EVENTS);
  await feed.emit(4);
  expect(await take(feed.open(2), 1)).toMatchObject([{ type: 'snapshot', cursor: 4 }]);
  expect(await take(feed.open(3), 1)).toEqual([{ type: 'event', cursor: 4, event: 4 }]);
});

test('a request key is kept for 30 days, and then forgotten', async ({ feed }) => {
  const { log, stream } = feed;
  const request = (requestKey, result) =>
    commitOnce(log, { projectId: stream.projectId, operation: 'test', input: { requestKey } }, async () => ({
      result,
    }));
  for (const [key, age] of [
    ['old', REQUEST_KEY_MS + 60_000],
    ['recent', REQUEST_KEY_MS - 60_000],
  ]) {
    await request(key, 'first');
    await log.commit(({ db, now }) =>
      db
        .update(requests)
        .set({ createdAt: new Date(now - age) })
        .where(eq(requests.key, key)),
    );
  }
  await feed.emit(...range(EVENTS_BETWEEN_PRUNINGS + 1));
  expect(await request('recent', 'second')).toEqual({ result: 'first' });
  expect(await request('old', 'second')).toEqual({ result: 'second' });
});

test('a reader that falls far behind is resynchronised, not buffered for', async ({ feed }) => {
  const frames = feed.open();
  await take(frames, 1);
  await feed.emit(...range(1500));
  expect(await take(frames, 1)).toMatchObject([{ type: 'snapshot', cursor: 1500 }]);
});

test('chats that stream together are stored together, each only while its claim holds', async ({
  newTask,
  agent,
  watch,
  server,
}) => {
  const chats = [];
  for (const name of ['One', 'Two', 'Ended']) {
    const task = await newTask();
    const turn = (await agent.nextTurn()).say(name);
    await expect.poll(task.log).toEqual(['user: Do it', `agent: ${name}`]);
    chats.push({ task, turn, viewer: await watch(task) });
  }
  const resume = server.clock.freeze();
  for (const { turn } of chats) for (const piece of [' "grows', '\\ on', ' 😀']) turn.say(piece);
  for (const { viewer } of chats) await expect.poll(() => viewer.texts()[1]).toMatch(/ "grows\\ on 😀$/);
  await chats[2].task.chat('end');
  resume();
  server.clock.jump(200);
  await expect
    .poll(() => Promise.all(chats.map(async ({ task }) => (await task.log())[1])))
    .toEqual(['agent: One "grows\\ on 😀', 'agent: Two "grows\\ on 😀', 'agent: Ended']);
  await expect.poll(() => chats[1].viewer.chat.messages[1].text).toBe('Two "grows\\ on 😀');
  expect(server.loggedErrors).toEqual([]);
});

test('text is seen before it is stored, by a late joiner too', async ({ newTask, agent, watch, server }) => {
  const task = await newTask();
  const turn = await agent.nextTurn();
  const early = await watch(task);
  turn.say('Stored');
  await expect.poll(early.texts).toEqual(['Do it', 'Stored']);

  const resume = server.clock.freeze();
  turn.say(' and not yet');
  await expect.poll(early.texts).toEqual(['Do it', 'Stored and not yet']);
  expect((await watch(task)).texts()).toEqual(['Do it', 'Stored and not yet']);
  expect(await task.log()).toEqual(['user: Do it', 'agent: Stored']);

  // The claim goes before the text is stored, so viewers must lose it too.
  await task.chat('end');
  await expect.poll(early.texts).toEqual(['Do it', 'Stored', '']);
  resume();
});

test('a socket that keeps dropping mid-stream ends equal to a fresh load', async ({ newTask, agent, watch }) => {
  const task = await newTask();
  const turn = await agent.nextTurn();
  const viewer = await watch(task);
  for (const round of range(6)) {
    for (const n of range(40)) turn.say(`${round}.${n} `);
    viewer.sockets.at(-1).terminate();
    if (round % 2) turn.update('tool_call', { toolCallId: `${round}`, title: 'Look' });
    await expect.poll(() => viewer.texts().join('')).toContain(`${round}.40 `);
  }
  turn.end();
  await task.settled();
  const fresh = await watch(task);
  await expect.poll(() => viewer.chat).toEqual(fresh.chat);
  expect(viewer.frames.filter(({ type }) => type === 'snapshot')).toHaveLength(1);
});

test('a turn that is silent for two minutes says so, until the agent speaks', async ({
  newTask,
  agent,
  watch,
  server,
}) => {
  const task = await newTask();
  const turn = await agent.nextTurn();
  const viewer = await watch(task);
  server.clock.jump(120_000);
  await expect.poll(() => viewer.chat.session.silent).toBe(true);
  turn.say('Back');
  await expect.poll(() => viewer.chat.session.silent).toBe(false);
});

test('the board follows a task from creation to deletion', async ({ server, scratch, newTask, agent }) => {
  let project = emptyProject;
  const onData = ({ data }) => {
    project = reduceProject(project, data);
  };
  server.socket(scratch).api.project.follow.subscribe({}, { onData });
  await expect.poll(() => project.epoch).toBe(1);
  const task = await newTask();
  (await agent.nextTurn()).end();
  const settled = await task.settled();
  await expect.poll(() => project.tasks[task.id]).toEqual(settled);
  await task.do('delete');
  await expect.poll(() => project.tasks[task.id]).toBeNull();
});
