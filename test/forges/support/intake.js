import { expect } from 'vitest';
import { TaskHandle } from '../../support/harness.js';
import { quiz, runTests } from '../../support/proof.js';
import { claimOwner, invite } from '../../support/team.js';
import { test as base } from './fixtures.js';

export const test = base.extend({
  hostedFiles: { ...quiz, '.gitignore': '.env\ninstalled.txt\n' },

  /** A member in a browser. */
  member: [
    async ({ server }, use) => {
      await claimOwner(server);
      await use(await invite(server, 'Mia', 'member'));
    },
    { scope: 'file' },
  ],

  /** Makes the task of an issue or a pull request of `hosted`. */
  async take({ server, agent, repositoryId: _registered }, use) {
    const made = [];
    await use(async (url, fields = {}, api = server.api) => {
      const { id, isNew } = await api.intake.take.mutate({ url, agentId: agent.id, ...fields });
      made.push(Object.assign(new TaskHandle(server, id), { isNew }));
      return made.at(-1);
    });
    for (const task of made) await task.do('archive').catch(() => {});
    await server.services.runtimes.drain();
  },

  /** Gives the repository a check, and returns the ways to follow a pull request's proof. */
  async proving({ server, hosted, repositoryId, poll }, use) {
    await server.api.proof.saveRepositoryCheck.mutate({ repositoryId, check: runTests });
    const statusOf = async (commit) =>
      (await hosted.statuses(commit)).findLast(({ name }) => name === 'taskproof/verified')?.state;
    await use({
      /** Polls until the task has been told of that commit, and has done all that it may. */
      async settle(task, commit) {
        await expect.poll(async () => poll().then(task.get)).toMatchObject({ provesPull: { latest: { commit } } });
        await task.settled();
        return task.get();
      },
      expectStatus: (commit, state) => expect.poll(() => poll().then(() => statusOf(commit))).toBe(state),
    });
  },
});
