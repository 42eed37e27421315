import { once } from 'node:events';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { test as base } from './harness.js';
import { addWorkflow, completes, works } from './workflow.js';

export const command = (...argv) => ({ kind: 'command', argv });
export const shell = (line, fields) => ({ ...command('sh', '-c', line), ...fields });

/** A repository whose one test passes once `answer.txt` holds 42. */
export const quiz = {
  'answer.txt': '41\n',
  'run-tests.sh': 'for test in tests/*.sh; do [ ! -f "$test" ] || sh "$test" || exit 1; done\n',
  'tests/answer.sh': 'grep -qx 42 answer.txt || { echo "wrong answer"; exit 1; }\n',
};
export const runTests = { ...command('sh', 'run-tests.sh'), name: 'tests' };

export const inWorkspace = { checksIn: 'workspace' };

/** A check that passes, but only once the test lets it. `next` resolves, with that release, when a run has begun. */
export async function heldCheck(scratch) {
  const path = join(scratch.folder(), 's');
  const waiting = [];
  const server = createServer((socket) => waiting.push(socket.on('error', () => {}))).listen(path);
  await once(server, 'listening');
  scratch.cleanups.push(() => server.close());
  return {
    check: {
      ...command(process.execPath, '-e', 'console.log("waiting"); net.connect(process.argv[1]).resume()', path),
      name: 'held',
    },
    async next() {
      if (waiting.length === 0) await once(server, 'connection');
      const socket = waiting.shift().resume();
      return { release: () => socket.end(), closed: once(socket, 'close') };
    },
  };
}

export const test = base.extend({
  /**
   * A task on the quiz, and its first turn. With `ships`, the end of a turn asks for completion. `settings` are the
   * repository's.
   */
  quizTask: ({ server, scratch, newTask, agent }, use) =>
    use(async ({ files, ships, settings, ...fields } = {}) => {
      const path = scratch.repository({ ...quiz, ...files });
      if (settings) await server.api.project.saveRepository.mutate({ path, ...settings });
      const workflow = ships && (await addWorkflow(server, { Work: works, Done: completes })).id;
      const task = await newTask({ repositories: [{ path }], checks: [runTests], workflow, ...fields });
      const turn = await agent.nextTurn();
      return { task, turn, path, cwd: turn.peer.cwd };
    }),
});
