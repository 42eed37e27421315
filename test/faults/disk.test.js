import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { execa } from 'execa';
import { expect } from 'vitest';
import { addFakeAgent } from '../support/fake-agent.js';
import { TaskHandle } from '../support/harness.js';
import { afterMoreWork, patiently, survives } from './support/invariants.js';
import { acts } from './support/person.js';
import { randomFor } from './support/random.js';
import { test } from './support/recording.js';
import { databases, rounds, World } from './support/world.js';

/** Null without the right to mount. */
async function mountDisk(scratch) {
  const disk = mkdtempSync(join(tmpdir(), 'tp-disk-'));
  scratch.cleanups.push(() => rmSync(disk, { recursive: true }));
  if ((await execa('mount', ['-t', 'tmpfs', '-o', 'size=256m', 'tmpfs', disk], { reject: false })).failed) return null;
  scratch.cleanups.push(() => execa('umount', ['--lazy', disk]));
  return disk;
}

test.for(databases)('the disk fills up and is freed, on %s', async (database, { scratch, skip }) => {
  const disk = await mountDisk(scratch);
  skip(!disk, 'It needs the right to mount a tmpfs.');
  const world = await World.start(scratch, database, { disk });
  const random = randomFor('disk');
  const ballast = join(disk, 'ballast');
  await survives(world, async () => {
    for (let round = rounds({ short: 1, long: 8 }); round > 0; round--) {
      // Chance alone can leave an act out of so few rounds.
      await world.cue(acts.at(-round));
      await afterMoreWork(world, 4 + random.below(6));
      await pause(random.below(600));
      await expect(execa('dd', ['if=/dev/zero', `of=${ballast}`, 'bs=64k'])).rejects.toThrow('No space left');
      await pause(2000 + random.below(2000));
      rmSync(ballast);

      // A database that cannot write its log shuts down. Whoever freed the disk starts it again.
      await world.cluster?.start().catch(() => {});
      const isBack = () => world.api.tasks.list.query({}).then(Boolean, () => !world.isServing);
      await expect.poll(isBack, patiently).toBe(true);
      if (world.isServing) continue;
      expect(await world.program.server).toMatchObject({ exitCode: 1, stdout: expect.stringContaining('disk') });
      await world.serve();
    }
  });
});

test('an embedded database that cannot write its log ends the server, which says why', async ({ scratch }) => {
  const program = await (await scratch.createProgram({ postgresUrl: null })).serve();
  const agent = await addFakeAgent(program, scratch);
  const task = await TaskHandle.create(program, scratch, agent.id);
  const { peer } = await agent.nextTurn();
  await task.send('Kept');
  await execa('prlimit', ['--pid', `${program.server.pid}`, '--fsize=100000:']);
  await expect(task.send('Refused')).rejects.toThrow();
  expect(await program.server).toMatchObject({
    exitCode: 1,
    stdout: expect.stringMatching(/could not write to log file.*disk has room/),
  });
  await peer.closed;

  await program.serve();
  (await agent.nextTurn()).end();
  await task.settled();
  expect(agent.prompts).toEqual(['Do it', 'Kept']);
});
