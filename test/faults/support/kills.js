import { setTimeout as pause } from 'node:timers/promises';
import { expect, vi } from 'vitest';
import { afterMoreWork, patiently, survives } from './invariants.js';
import { survivors } from './processes.js';

/** Kills a server on which people work, so many times, and then holds it to every promise. */
export async function killAtWork(world, kills, random) {
  const { scratch, program } = world;
  // So few kills leave too little time to try everything.
  if (kills < 25) world.expectedActs = ['create'];
  let left = kills;
  async function kill(when) {
    expect((await program.kill()).signal, 'what ended the server').toBe('SIGKILL');
    scratch.note('the test', 'kill', { when });
    left--;
  }

  // In the request itself, or in what follows from it.
  const soon = () => pause(random.below(random.pick([40, 300, 1500])));
  await survives(world, async () => {
    let bootMs = 1000;
    while (left > 0) {
      for (const feature of world.features) await feature.disturb(random);
      await afterMoreWork(world, 1 + random.below(5));
      // Chance alone can leave an act out.
      const untried = world.acts.filter((act) => !(act in world.counts));
      await world.cue(random.pick(untried.length > 0 ? untried : world.acts));
      await random.pick([soon, ...world.killMoments])();
      await kill('at work');
      const orphans = world.serverProcesses();
      // Some starts are killed too, in the middle of their recovery.
      if (left > 0 && random.below(8) === 0) {
        const starting = world.serve().catch(() => {});
        await pause((bootMs * (50 + random.below(50))) / 100);
        await Promise.all([kill('as it starts'), starting]);
      }
      const began = performance.now();
      await world.serve();
      bootMs = performance.now() - began;
      const stillThere = () => survivors(orphans, world.serverProcesses());
      await vi.waitFor(() => expect(stillThere(), 'processes of a killed server').toEqual([]), patiently);
    }
  });
}
