import { expect } from 'vitest';
import { quiz, runTests } from '../../support/proof.js';
import { writeFiles } from '../../support/scratch.js';
import { test as base } from './fixtures.js';

export const STATUS = 'taskproof/verified';
export const honest = { 'answer.txt': '42\n' };
export const cheating = { 'tests/answer.sh': 'true\n' };

export const test = base.extend({
  hostedFiles: quiz,

  /** A task on the quiz whose agent has written these files. */
  worked: ({ newTask, agent, clone }, use) =>
    use(async (files = honest, fields = {}) => {
      const task = await newTask({ repositories: [{ path: clone }], checks: [runTests], ...fields });
      const turn = await agent.nextTurn();
      task.cwd = turn.peer.cwd;
      writeFiles(task.cwd, files);
      turn.end();
      await task.settled();
      return task;
    }),

  /** The same, with its pull request open. */
  opened: ({ server, hosted, worked, poll }, use) =>
    use(async (files, fields) => {
      const task = await worked(files, fields);
      await server.api.pullRequests.open.mutate(task.ref);
      await poll();
      const { number } = (await hosted.pulls()).at(-1);
      const pull = async () => (await hosted.pulls()).find((each) => each.number === number);
      const statuses = async () => (await hosted.statuses((await pull()).commit)).filter(({ name }) => name === STATUS);
      return {
        task,
        number,
        pull,
        statuses,
        status: async () => (await statuses()).at(-1)?.state,
        delivery: async () => (await task.get()).delivery[0],
        /** Polls until `read` gives what is expected, since a proof runs beside the polls. */
        eventually: (read) => expect.poll(() => poll().then(read)),
      };
    }),
});
