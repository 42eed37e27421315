import { readFile } from 'node:fs/promises';
import { setTimeout as pause } from 'node:timers/promises';
import postgres from 'postgres';
import { expect } from 'vitest';
import { openExternal } from '@/server/db/external';
import { outageOf } from '@/server/db/failure';
import { addFakeAgent } from '../support/fake-agent.js';
import { TaskHandle } from '../support/harness.js';
import { afterMoreWork, patiently, survives } from './support/invariants.js';
import { FaultyProxy } from './support/proxy.js';
import { randomFor } from './support/random.js';
import { test } from './support/recording.js';
import { rounds, World } from './support/world.js';

test('PostgreSQL is restarted, crashes, and loses its answers to commits', async ({ scratch }) => {
  const world = await World.start(scratch, 'PostgreSQL');
  const { cluster, databaseLink } = world;
  const random = randomFor('database');
  const restart = (mode) => async () => {
    await cluster.stop(mode);
    await pause(random.below(1500));
    await cluster.start();
  };
  async function loseAnswers() {
    databaseLink.cutsAt = (reply) => reply.includes('COMMIT\0') && random.below(5) === 0;
    await afterMoreWork(world, 4);
    databaseLink.cutsAt = () => false;
  }
  await survives(world, async () => {
    for (let round = rounds({ short: 1, long: 10 }); round > 0; round--) {
      for (const fault of [restart('fast'), loseAnswers, restart('immediate'), () => databaseLink.drop()]) {
        await afterMoreWork(world, 2 + random.below(5));
        await pause(random.below(600));
        await fault();
      }
    }
  });
});

async function behindAProxy(scratch) {
  const cluster = await scratch.startCluster();
  const link = await FaultyProxy.start(scratch, cluster.port);
  const program = await scratch.createProgram({ postgresUrl: cluster.url.replace(cluster.port, link.port) });
  return { cluster, link, program, agent: await addFakeAgent(await program.serve(), scratch) };
}

test('what an agent says while PostgreSQL is away is stored once it is back', async ({ scratch }) => {
  const { cluster, program, agent } = await behindAProxy(scratch);
  const task = await TaskHandle.create(program, scratch, agent.id);
  const turn = (await agent.nextTurn()).say('Before');
  await expect.poll(task.log).toContain('agent: Before');
  await cluster.stop('immediate');
  const refused = new Promise((seen) =>
    program.server.stderr.on('data', (line) => /Could not store/.test(line) && seen()),
  );
  turn.say(' and during').end();
  await refused;
  await cluster.start();
  await expect.poll(task.get, patiently).toMatchObject({ step: 'Review' });
  expect(await task.log()).toEqual(['user: Do it', 'agent: Before and during']);
});

test('a server that is stopped while a commit’s fate is unknown still ends its agents', async ({ scratch }) => {
  const { link, program, agent } = await behindAProxy(scratch);
  await TaskHandle.create(program, scratch, agent.id);
  const turn = await agent.nextTurn();
  await new Promise((isAway) => {
    link.cutsAt = (reply, { lastSent }) => {
      if (!reply.includes('COMMIT\0') || !lastSent.includes('Unsure')) return false;
      link.cutsAt = () => true;
      isAway();
      return true;
    };
    turn.say('Unsure');
  });
  const { exitCode } = await program.kill('SIGTERM');
  link.cutsAt = () => false;
  expect(exitCode).toBe(0);
  await turn.peer.closed;
});

test('a server whose connection is cut on its side only takes its lock again', async ({ scratch }) => {
  const { cluster, link, program } = await behindAProxy(scratch);
  const sql = postgres(cluster.url);
  scratch.cleanups.push(() => sql.end());
  const holder = async () => (await sql`select pid from pg_locks where locktype = 'advisory' and granted`)[0]?.pid;
  const before = await holder();
  link.dropNearEnds();
  await expect.poll(async () => ![before, undefined].includes(await holder()), patiently).toBe(true);
  expect((await program.api.tasks.list.query({})).items).toEqual([]);
});

test('a transaction that cannot connect is an outage, and a failure of its work is not', { tags: 'smoke' }, async ({
  scratch,
}) => {
  const cluster = await scratch.startCluster();
  const link = await FaultyProxy.start(scratch, cluster.port);
  const { client, close } = await openExternal(cluster.url.replace(cluster.port, link.port), () => {});
  scratch.cleanups.push(close);
  const outageOfTransaction = (work) => client.begin(work).then(() => 'committed', outageOf);

  expect(await outageOfTransaction(() => readFile(`${scratch.folder()}/missing`))).toBeNull();

  // The outer transaction holds the only open connection, so the inner one needs a new one.
  await client.begin(async () => {
    link.resetsNewLinks = true;
    expect(await outageOfTransaction((sql) => sql`select 1`)).toBe('ECONNRESET');
    link.stopListening();
    expect(await outageOfTransaction((sql) => sql`select 1`)).toBe('ECONNREFUSED');
  });
});

test('after a move to PostgreSQL, the embedded data does not pass for a backup', async ({ scratch }) => {
  const { program } = await behindAProxy(scratch);
  await program.kill('SIGTERM');
  const embedded = async (...args) => JSON.parse((await program.run(['--json', ...args], { DATABASE_URL: '' })).stdout);
  expect((await embedded('backup', 'nightly')).error.message).toMatch(/in PostgreSQL, at 127.*Set DATABASE_URL/);
  const { file, rows } = await program.json('backup', 'nightly');
  await embedded('restore', file);
  expect(await embedded('backup', 'nightly')).toMatchObject({ rows });
});

test('a commit whose answer is lost counts once, and what follows from it happens', { tags: 'smoke' }, async ({
  scratch,
}) => {
  const { link, program, agent } = await behindAProxy(scratch);
  let lost = 0;
  link.cutsAt = (reply, { lastSent }) => reply.includes('COMMIT\0') && /insert into "/.test(lastSent) && ++lost;

  const task = await TaskHandle.create(program, scratch, agent.id);
  const first = await agent.nextTurn();
  await task.send('More');
  first.say('One').end();
  (await agent.nextTurn()).say('Two').end();
  await expect.poll(task.log).toEqual(['user: Do it', 'agent: One', 'user: More', 'agent: Two']);
  await expect.poll(task.get).toMatchObject({ step: 'Review', execution: 'finished' });
  expect(lost).toBeGreaterThan(5);
});
