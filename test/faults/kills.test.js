import { setTimeout as pause } from 'node:timers/promises';
import { expect, vi } from 'vitest';
import { test } from '../support/harness.js';
import { afterMoreWork, patiently, survives } from './support/invariants.js';
import { acts } from './support/person.js';
import { randomFor } from './support/random.js';
import { databases, rounds, World } from './support/world.js';

const kills = rounds({ short: 6, long: 200 });

test.for(databases)(`${kills} SIGKILLs at random points, on %s`, { tags: 'smoke' }, async (database, { scratch }) => {
  const world = await World.start(scratch, database);
  const random = randomFor('kills');
  await survives(world, async () => {
    for (let count = 0, bootMs = 1000; count < kills; count++) {
      await afterMoreWork(world, 1 + random.below(5));
      await world.cue(random.pick(acts));
      // In the request itself, or in what follows from it.
      await pause(random.below(random.pick([40, 300, 1500])));
      expect((await world.program.kill()).signal).toBe('SIGKILL');
      if (count % 25 === 24) console.log(`${count + 1} kills on ${database}`);
      const orphans = world.processes();
      // Some starts are killed too, in the middle of their recovery.
      if (random.below(8) === 0) {
        const starting = world.serve().catch(() => {});
        await pause((bootMs * (50 + random.below(50))) / 100);
        await Promise.all([world.program.kill(), starting]);
      }
      const began = performance.now();
      await world.serve();
      bootMs = performance.now() - began;
      const left = () => world.processes().filter((found) => orphans.includes(found));
      await vi.waitFor(() => expect(left()).toEqual([]), patiently);
    }
  });
});
