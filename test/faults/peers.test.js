import { setTimeout as pause } from 'node:timers/promises';
import { mischief } from './support/agent.js';
import { afterMoreWork, survives } from './support/invariants.js';
import { randomFor } from './support/random.js';
import { test } from './support/recording.js';
import { databases, rounds, World } from './support/world.js';

test.for(databases)(
  'dropped, stalled and slow sockets, and agents that die or emit garbage, on %s',
  async (database, { scratch }) => {
    const world = await World.start(scratch, database);
    const { network, agent } = world;
    const random = randomFor('sockets');
    const faults = [
      () => network.drop(),
      () => network.stall(random.below(5000)),
      () => network.slow(random.below(1500)),
      // The request is carried out, and its answer is lost.
      () => {
        network.cutsAt = (reply) => {
          const isAnswer = reply.includes('HTTP/1.1 200');
          if (isAnswer) network.cutsAt = () => false;
          return isAnswer;
        };
      },
    ];
    for (let round = rounds({ short: 1, long: 5 }); round > 0; round--) agent.plots.push(...Object.values(mischief));
    await survives(world, async () => {
      for (let count = 0; agent.plots.length > 0; count++) {
        await afterMoreWork(world, 1 + random.below(4));
        await pause(random.below(300));
        await faults[count % faults.length]();
      }
      network.cutsAt = () => false;
    });
  },
);
