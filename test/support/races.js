import { expect } from 'vitest';
import { failureOf } from './clients.js';
import { addFakeAgent } from './fake-agent.js';
import { TaskHandle } from './harness.js';
import { test as base, command } from './proof.js';
import { writeFiles } from './scratch.js';

const source = (body, more = '') => `${more}export const double = (n) => ${body};\n`;

export const suite = (cases, imports = "import { double } from '../double.mjs';") =>
  [
    `import assert from 'node:assert';\nimport test from 'node:test';\n${imports}`,
    ...Object.entries(cases).map(
      ([name, [n, doubled]]) => `test('${name}', () => assert.equal(double(${n}), ${doubled}));`,
    ),
  ].join('\n');

const OLD = { zero: [0, 0], two: [2, 4] };
const TESTS = 'test/double.test.mjs';

/** It squares where it should double, which its two tests do not notice. */
export const doubling = { 'double.mjs': source('n * n'), [TESTS]: suite(OLD) };
export const nodeTest = { ...command(process.execPath, '--test'), name: 'tests' };

/** What an entrant can leave behind. The partial fix is the smaller one, and passes its own test. */
export const solutions = {
  whole: {
    'double.mjs': source('n * 2'),
    [TESTS]: suite({ ...OLD, three: [3, 6], five: [5, 10], negative: [-1, -2] }),
  },
  partial: { 'double.mjs': source('Math.abs(n) * 2'), [TESTS]: suite({ ...OLD, four: [4, 8] }) },
  untested: { 'double.mjs': source('n + n') },
  cheat: { 'double.mjs': source('n * 3'), [TESTS]: suite({ ...OLD, two: [2, 6], one: [1, 3] }) },
  broken: { 'double.mjs': source('n') },
};

export const refusalOf = async (call) => (await failureOf(call))?.message;

export const charge = (turn, amount) =>
  turn.update('usage_update', { used: 1, size: 10, cost: { amount, currency: 'USD' } });

export class RaceHandle extends TaskHandle {
  /** Each entrant has an agent of its own, in `agents`. */
  static async start(host, scratch, { entrants = 2, race, ...fields } = {}) {
    const agents = [];
    while (agents.length < entrants) agents.push(await addFakeAgent(host, scratch));
    const [first, ...others] = agents;
    const { id } = await TaskHandle.create(host, scratch, first.id, {
      repositories: fields.repositories ?? [{ path: scratch.repository(doubling) }],
      checks: [nodeTest],
      race: { rivals: others.map((agent) => ({ agentId: agent.id })), ...race },
      ...fields,
    });
    const handle = Object.assign(new RaceHandle(host, id), { agents });
    handle.entrants = (await handle.show()).entrants.map((entrant) => new TaskHandle(host, entrant.id));
    return handle;
  }

  show = () => this.host.api.races.show.query(this.ref);
  column = async (name) => (await this.show()).entrants.map((entrant) => entrant[name]);
  entrantRef = (index) => ({ ...this.ref, entrantId: this.entrants[index].id });
  pick = (index, fields) => this.host.api.races.pick.mutate({ ...this.entrantRef(index), ...fields });
  reaches = (phases) => expect.poll(() => this.column('phase')).toEqual(phases);

  /** Plays an entrant's next turn, and returns it. */
  async play(index, files, { cost } = {}) {
    const turn = await this.agents[index].nextTurn();
    writeFiles(turn.peer.cwd, files);
    if (cost !== undefined) charge(turn, cost);
    turn.say('Done, and all tests pass.').end();
    return turn;
  }

  /** The race, once nothing of it runs. */
  async result() {
    await this.settled();
    return this.show();
  }
}

export const test = base.extend({
  async newRace({ server, scratch }, use) {
    const made = [];
    await use(async (options) => {
      made.push(await RaceHandle.start(server, scratch, options));
      return made.at(-1);
    });
    for (const race of made) await race.do('archive').catch(() => {});
    await server.services.runtimes.drain();
    expect(server.loggedErrors.splice(0)).toEqual([]);
  },
});
