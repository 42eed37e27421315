import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { getPriority } from 'node:os';
import { join } from 'node:path';
import { quote } from 'shlex';
import { expect } from 'vitest';
import { SWEEP_MS } from '@/server/workspaces/disk-freeing';
import { failureOf } from '../support/clients.js';
import { addFakeAgent } from '../support/fake-agent.js';
import { test as base, IDLE_MS, TaskHandle, TestServer } from '../support/harness.js';
import { heldCheck, shell } from '../support/proof.js';
import { git, withScratch, writeFiles } from '../support/scratch.js';
import { claimOwner, invite, outsider } from '../support/team.js';

const DAY_MS = 24 * 60 * 60_000;

const test = base.extend({
  server: [
    // biome-ignore lint/correctness/noEmptyPattern: vitest reads a fixture's needs from this pattern
    ({}, use) => withScratch(async (scratch) => use(await TestServer.start(scratch, { maxAgents: 2, maxJobs: 1 }))),
    { scope: 'file' },
  ],
  /** A task without a repository, whose title is its prompt. */
  start: ({ newTask }, use) => use((title, fields) => newTask({ title, prompt: title, repositories: [], ...fields })),
});

const statusOf = (server) => server.api.capacity.status.query();
const lineOf = (server) => async () =>
  (await statusOf(server)).queue.map(({ title, purpose }) => `${title} ${purpose}`);

/** The queue as a page holds it, from a snapshot and then events. */
function followQueue(server, scratch) {
  let queue;
  const onData = ({ data }) => {
    queue = (data.snapshot ?? data.event)?.slotQueue ?? queue;
  };
  server.socket(scratch).api.project.follow.subscribe({}, { onData });
  return () => queue?.map(({ taskId, position }) => [taskId, position]);
}

test('agents past the limit wait in a fair order that can be seen, and Stop leaves it', async ({
  server,
  scratch,
  start,
  agent,
}) => {
  await claimOwner(server);
  const bob = await invite(server, 'Bob', 'member');
  const seen = followQueue(server, scratch);
  await start('a');
  const first = await agent.nextTurn();
  await start('b');
  await agent.nextTurn();
  const c = await start('c', { repositories: [{ path: scratch.repository() }] });
  const d = await start('d');
  const bobs = await TaskHandle.create(bob, scratch, agent.id, { title: 'bob', prompt: 'bob', repositories: [] });
  await expect.poll(seen).toEqual([
    [bobs.id, 1],
    [c.id, 2],
    [d.id, 3],
  ]);
  expect(await c.get()).toMatchObject({ sessions: [{ state: 'starting' }], workspace: { status: 'none' } });
  expect(await server.api.capacity.waitingOfTask.query(d.ref)).toMatchObject([{ purpose: 'agent', position: 3 }]);
  const stranger = await outsider(server, 'Zed');
  expect(await statusOf(stranger)).toMatchObject({ agents: { slots: 2, busy: 2, waiting: 3 }, queue: [] });

  await c.chat('stop');
  await expect.poll(lineOf(server)).toEqual(['bob agent', 'd agent']);
  expect(await c.queue()).toEqual(['c']);
  first.end();
  const second = await agent.nextTurn();
  await first.peer.closed;
  second.end();
  await agent.nextTurn();
  expect(agent.prompts).toEqual(['a', 'b', 'bob', 'd']);
  await expect.poll(seen).toEqual([]);
  await bobs.do('archive');
});

test('the longest idle agent makes room, and resumes ahead of a first start', async ({ server, start, agent }) => {
  const idle = [];
  for (const title of ['a', 'b']) {
    const task = await start(title);
    (await agent.nextTurn()).end();
    await task.settled();
    idle.push(task);
  }
  await start('c');
  const turn = await agent.nextTurn();
  await agent.turns[0].peer.closed;

  await idle[1].send('b again');
  expect((await agent.nextTurn()).peer.pid).toBe(agent.turns[1].peer.pid);
  await start('d');
  await idle[0].send('a again');
  await expect.poll(lineOf(server)).toEqual(['a agent', 'd agent']);
  turn.end();
  expect(await agent.nextTurn()).toMatchObject({ text: 'a again', sessionId: agent.turns[0].sessionId });
});

test('an agent that waits for a person does not count, and a parent’s subtasks get in one by one', async ({
  server,
  start,
  agent,
}) => {
  await start('permission');
  void (await agent.nextTurn()).ask();
  await start('question');
  const asking = await agent.nextTurn();
  await asking.tool('ask_user', { question: 'Which?' });
  asking.end();
  const parent = await start('parent');
  await agent.nextTurn();
  await start('other');
  await agent.nextTurn();

  await start('later');
  await start('one', { parentId: parent.id });
  const one = await agent.nextTurn();
  await start('two', { parentId: parent.id });
  await expect.poll(lineOf(server)).toEqual(['later agent', 'two agent']);
  one.end();
  await agent.nextTurn();
  expect(agent.prompts.slice(2)).toEqual(['parent', 'other', 'one', 'two']);
  expect(await statusOf(server)).toMatchObject({ agents: { busy: 3, waiting: 1 } });
});

test('the queue keeps its order across a restart', { tags: 'slow' }, async ({ scratch }) => {
  const before = await TestServer.start(scratch, { maxAgents: 1 });
  const agent = await addFakeAgent(before, scratch);
  const tasks = {};
  for (const title of ['running', 'c', 'b', 'a']) {
    const fields = { title, prompt: title, repositories: [] };
    tasks[title] = await TaskHandle.create(before, scratch, agent.id, fields);
  }
  await agent.nextTurn();
  // Its row is now the newest, and its message still the oldest.
  await tasks.c.chat('stop');
  await tasks.c.send('Go on');
  await expect.poll(followQueue(before, scratch)).toHaveLength(3);
  await before.close();

  const { dataDir, env } = before;
  const after = await TestServer.start(scratch, { maxAgents: 1, dataDir, env });
  expect((await agent.nextTurn()).text).toBe('c');
  await expect.poll(followQueue(after, scratch)).toEqual([
    [tasks.b.id, 1],
    [tasks.a.id, 2],
  ]);
  await after.close();

  const roomy = await TestServer.start(scratch, { maxAgents: 5, dataDir, env });
  await expect.poll(followQueue(roomy, scratch)).toEqual([]);
});

test('set-ups and checks share the job slots, and a wait can be skipped', async ({ server, scratch, start, agent }) => {
  const held = await heldCheck(scratch);
  const [slow, quick] = [scratch.repository(), scratch.repository()];
  await server.api.project.saveRepository.mutate({ path: slow, setupCommand: held.check.argv.map(quote).join(' ') });
  await server.api.project.saveRepository.mutate({ path: quick, setupCommand: 'touch built' });
  await start('slow', { repositories: [{ path: slow }] });
  const setup = await held.next();

  const check = shell('nice', { timeoutSeconds: 60 });
  const task = await start('quick', { repositories: [{ path: quick }], checks: [check] });
  await expect.poll(lineOf(server)).toEqual(['quick setup']);
  await server.api.workspace.skipSetup.mutate(task.ref);
  const turn = await agent.nextTurn();
  expect(existsSync(join(turn.peer.cwd, 'built'))).toBe(false);
  expect(getPriority(turn.peer.pid)).toBe(Math.min(19, getPriority() + 10));

  writeFiles(turn.peer.cwd, { 'work.txt': 'done' });
  turn.end();
  await expect.poll(lineOf(server)).toEqual(['quick check']);
  expect((await task.get()).proof).toMatchObject({ checking: 'tree', runningCheckId: null });
  server.clock.jump(120_000);
  setup.release();
  expect((await task.settled()).proof).toMatchObject({ passed: 1 });
  expect(await statusOf(server)).toMatchObject({ jobs: { slots: 1, busy: 0, waiting: 0 } });
});

test.for([false, true])(
  'what can be made again is freed by age and by hand, and comes back (sandbox: %s)',
  { tags: 'slow' },
  async (sandbox, { scratch }) => {
    const server = await TestServer.start(scratch, { sandbox });
    const { api, clock, services } = server;
    const agent = await addFakeAgent(server, scratch);
    const path = scratch.repository({ '.gitignore': 'node_modules/\ndist/\nvendor/\nnotes/\n' });
    writeFiles(path, { 'vendor/patched.js': 'tracked' });
    git(path, 'add', '--force', 'vendor');
    git(path, 'commit', '--message=Vendor');
    const setupCommand = 'mkdir -p node_modules && head -c 500000 /dev/urandom > node_modules/lib';
    await api.project.saveRepository.mutate({ path, setupCommand });
    const checks = [shell('test -f node_modules/lib')];
    const task = await TaskHandle.create(server, scratch, agent.id, { repositories: [{ path }], checks });
    const turn = await agent.nextTurn();
    const { cwd } = turn.peer;
    writeFiles(cwd, { 'dist/app.js': '', 'notes/mine.txt': 'mine', 'vendor/extra.js': '' });
    writeFileSync(join(cwd, 'work.txt'), 'work');
    const present = () => ['node_modules', 'dist', 'vendor/extra.js', 'notes'].filter((f) => existsSync(join(cwd, f)));
    const workspace = async () => (await task.get()).workspace;
    async function sweepAfter(milliseconds) {
      clock.jump(milliseconds);
      await services.diskFreeing.sweeps.drain();
    }

    const { largest, freeBytes } = await api.capacity.disk.query();
    const { bytes, rebuilt } = largest[0];
    expect(rebuilt.paths.map((each) => each.split('/')[1])).toEqual(['dist', 'node_modules']);
    expect([rebuilt.bytes >= 500_000, bytes > rebuilt.bytes, freeBytes > 0]).toEqual([true, true, true]);
    expect(await failureOf(api.capacity.free.mutate(task.ref))).toMatchObject({ code: 'conflict' });

    turn.end();
    await task.settled();
    await expect
      .poll(async () => {
        clock.jump(IDLE_MS);
        return (await workspace()).status;
      })
      .toBe('idle');
    await sweepAfter(6 * DAY_MS);
    await api.capacity.saveDiskSettings.mutate({ freeAfterDays: null });
    await sweepAfter(2 * DAY_MS);
    expect(present()).toHaveLength(4);
    await api.capacity.saveDiskSettings.mutate({ freeAfterDays: 7 });
    await sweepAfter(SWEEP_MS);
    expect(present()).toEqual(['dist', 'vendor/extra.js', 'notes']);

    // Someone who only looks does not get the set-up. A check does.
    await api.workspace.restore.mutate(task.ref);
    const notes = [{ kind: 'freed', paths: ['node_modules'] }];
    expect(await workspace()).toMatchObject({ status: 'ready', setupFailed: false, notes });
    expect(present()).not.toContain('node_modules');
    await task.proof('run');
    expect(await task.settled()).toMatchObject({ proof: { passed: 1 }, workspace: { notes: [] } });

    expect((await api.capacity.free.mutate(task.ref)).paths).toEqual(rebuilt.paths);
    expect(present()).toEqual(['vendor/extra.js', 'notes']);
    await task.send('Go on');
    await agent.nextTurn();
    expect([present()[0], readFileSync(join(cwd, 'work.txt'), 'utf8')]).toEqual(['node_modules', 'work']);
    expect(server.loggedErrors).toEqual([]);
  },
);
