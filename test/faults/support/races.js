import { setTimeout as pause } from 'node:timers/promises';
import { expect, vi } from 'vitest';
import { RaceHandle, solutions } from '../../support/races.js';
import { writeFiles } from '../../support/scratch.js';
import { patiently } from './invariants.js';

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
async function afterChanges(race, random) {
  const wanted = (await race.get()).revision + random.below(9);
  await vi.waitFor(async () => {
    const task = await race.get();
    expect(task.revision >= wanted || !task.race.isBusy).toBe(true);
  }, patiently);
  await pause(random.below(150));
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

/** Kills the server in one race after another, and as a person takes another entrant's work. */
export async function killRaces(scratch, database, kills, random) {
  const postgresUrl = database === 'PostgreSQL' ? (await scratch.startCluster()).url : null;
  const program = await (await scratch.createProgram({ postgresUrl })).serve();
  let left = kills;
  async function killAndStart(when) {
    expect((await program.kill()).signal, 'what ended the server').toBe('SIGKILL');
    scratch.note('the test', 'kill', { when });
    left--;
    await program.serve();
  }

  for (let count = 0; left > 0; count++) {
    const pick = ['best', 'first', 'ladder'][count % 3];
    const race = await RaceHandle.start(program, scratch, { entrants: WORK.length, step: 'Backlog', race: { pick } });
    scratch.note('a person', 'start a race', { taskId: race.id, pick });
    const prompts = playByThemselves(race, random);
    await race.move('In progress');
    for (let kill = 0; kill < KILLS_PER_RACE && left > 0; kill++) {
      await afterChanges(race, random);
      await killAndStart('in a race');
    }
    const won = await expectOneWinner(race, prompts);

    const other = (await race.show()).entrants.findIndex(({ isVerified }, index) => isVerified && index !== won);
    if (other < 0 || left === 0) continue;
    const requestKey = `another-${count}`;
    scratch.note('a person', 'take another entrant', { taskId: race.id, other });
    const picking = race.pick(other, { requestKey }).catch(() => {});
    await pause(random.below(400));
    await Promise.all([killAndStart('in a pick'), picking]);
    await race.pick(other, { requestKey });
    expect(await expectOneWinner(race, prompts)).toBe(other);
  }
}
