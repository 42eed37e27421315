import { setTimeout as pause } from 'node:timers/promises';
import { expect, vi } from 'vitest';
import { startCluster } from '../support/cluster.js';
import { test } from '../support/harness.js';
import { Program } from '../support/program.js';
import { RaceHandle, solutions } from '../support/races.js';
import { writeFiles } from '../support/scratch.js';
import { patiently } from './support/invariants.js';
import { randomFor } from './support/random.js';
import { databases, rounds } from './support/world.js';

const races = rounds({ short: 1, long: 12 });
const KILLS_PER_RACE = 3;
const WORK = [solutions.cheat, solutions.partial, solutions.whole];
const CHEAT = 0;

/** Each agent does its work as soon as it is prompted, and takes a moment to end its turn. */
function playByThemselves(race, random) {
  const prompts = WORK.map(() => []);
  for (const [index, agent] of race.agents.entries()) {
    agent.handlers['session/prompt'] = async ({ prompt }, peer) => {
      prompts[index].push(prompt.at(-1).text);
      writeFiles(peer.cwd, WORK[index]);
      await pause(random.below(600));
      return { stopReason: 'end_turn' };
    };
  }
  return prompts;
}

/** Soon after the race's task has changed so many times, so that kills fall all over a race at any speed. */
async function killAfterChanges(program, race, random) {
  const wanted = (await race.get()).revision + random.below(9);
  await vi.waitFor(async () => {
    const task = await race.get();
    expect(task.revision >= wanted || !task.race.isBusy).toBe(true);
  }, patiently);
  await pause(random.below(150));
  await program.kill();
  await program.serve();
}

async function expectOneWinner(race, prompts) {
  const { api } = race.host;
  await vi.waitFor(async () => expect((await race.result()).status).toBe('decided'), patiently);
  const { winner, entrants } = await race.show();
  const won = entrants.findIndex(({ id }) => id === winner);
  expect(won).not.toBe(CHEAT);
  expect(await race.settled()).toMatchObject({
    step: 'Review',
    verdict: 'proven',
    sessions: [{ agentId: race.agents[won].id }],
  });
  for (const [index, entrant] of race.entrants.entries()) {
    expect(prompts[index].filter((text) => text === 'Do it').length).toBeLessThanOrEqual(1);
    expect((await entrant.get()).archived).toBe(true);
    if (prompts[index].length === 0) continue;
    const paths = async () => (await api.races.changes.query(race.entrantRef(index)))[0].files.map(({ path }) => path);
    await vi.waitFor(async () => expect(await paths()).toEqual(Object.keys(WORK[index])), patiently);
  }
  return won;
}

test.for(databases)(
  `${races} races, each killed ${KILLS_PER_RACE} times and once as another entrant is taken, on %s`,
  async (database, { scratch }) => {
    const postgresUrl = database === 'PostgreSQL' ? (await startCluster(scratch)).url : null;
    const program = await (await Program.create(scratch, {}, { postgresUrl })).serve();
    const random = randomFor(`races on ${database}`);
    for (let count = 0; count < races; count++) {
      const pick = ['best', 'first', 'ladder'][count % 3];
      const race = await RaceHandle.start(program, scratch, { entrants: WORK.length, step: 'Backlog', race: { pick } });
      const prompts = playByThemselves(race, random);
      await race.move('In progress');
      for (let kill = 0; kill < KILLS_PER_RACE; kill++) await killAfterChanges(program, race, random);
      const won = await expectOneWinner(race, prompts);

      const other = (await race.show()).entrants.findIndex(({ isVerified }, index) => isVerified && index !== won);
      if (other < 0) continue;
      const requestKey = `another-${count}`;
      const picking = race.pick(other, { requestKey }).catch(() => {});
      await pause(random.below(400));
      await Promise.all([program.kill(), picking]);
      await program.serve();
      await race.pick(other, { requestKey });
      expect(await expectOneWinner(race, prompts)).toBe(other);
    }
  },
);
