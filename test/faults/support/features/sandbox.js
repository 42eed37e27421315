import { expect } from 'vitest';
import { gitAs } from '../../../forges/support/hosted-git.js';
import { repositoryHoldsFinishedWork } from '../kept-work.js';
import { Feature } from './feature.js';

/** Each workspace is a repository of its own in a sandbox, and its work must reach the real one. */
export class Sandbox extends Feature {
  acts = { commit: (person, task) => person.commit(task) };

  async furnish() {
    const { api, agent } = this.world;
    await api.sandbox.save.mutate({ isOn: true });
    for (const path of [agent.socket, agent.script]) await api.sandbox.mount.mutate({ path });
  }

  async verify() {
    const { agent, program, repository } = this.world;
    const outside = agent.processes.filter(({ env }) => env.HOME === program.env.HOME);
    expect(
      outside.map(({ cwd }) => cwd),
      'agents that ran outside the sandbox',
    ).toEqual([]);
    await repositoryHoldsFinishedWork(this.world);
    await gitAs(null, repository, 'fsck', '--no-dangling');
  }
}
