import { setTimeout as pause } from 'node:timers/promises';
import { expect } from 'vitest';
import { TaskHandle, test } from '../support/harness.js';
import { Program } from '../support/program.js';
import { addPuppet } from '../support/puppet.js';
import { startCluster } from './support/cluster.js';
import { afterMoreWork, survives } from './support/invariants.js';
import { FaultyProxy } from './support/proxy.js';
import { randomFor } from './support/random.js';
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

test('a commit whose answer is lost counts once, and what follows from it happens', async ({ scratch }) => {
  const cluster = await startCluster(scratch);
  const link = await FaultyProxy.start(scratch, cluster.port);
  const program = await Program.create(scratch, {}, { postgresUrl: cluster.url.replace(cluster.port, link.port) });
  const agent = await addPuppet(await program.serve(), scratch);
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
