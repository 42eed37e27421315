import { expect } from 'vitest';
import { failureOf } from './clients.js';
import { addFakeAgent } from './fake-agent.js';
import { TaskHandle } from './harness.js';
import { test as base, command } from './proof.js';
import { doubling, solutions, suite } from './race-solutions.js';
import { writeFiles } from './scratch.js';

export { doubling, solutions, suite };

export const nodeTest = { ...command(process.execPath, '--test'), name: 'tests' };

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
