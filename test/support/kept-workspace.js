import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { test as base, IDLE_MS } from './harness.js';

export const contentOf = (...path) => readFileSync(join(...path), 'utf8');

/** A task's workspace, as its panels use it. */
export async function workspaceOf(task) {
  const { api } = task.host;
  const { workspace, repositories } = await task.get();
  const address = { ...task.ref, repositoryId: repositories[0].id };
  const read = (query, fields) => api.workspace[query].query({ ...address, ...fields });
  return {
    task,
    address,
    read,
    path: workspace.paths[0],
    do: (command, fields) => api.workspace[command].mutate({ ...task.ref, ...fields }),
    state: async () => (await task.get()).workspace,
    changed: async (fields) => (await read('changes', fields)).flatMap(({ files }) => files.map(({ path }) => path)),
  };
}

/** Lets the agent, and then the workspace, fall idle. */
export async function releaseRuntimes(task) {
  await expect
    .poll(async () => {
      task.host.clock.jump(IDLE_MS);
      return (await task.get()).workspace.status;
    })
    .toBe('idle');
}

export const test = base.extend({
  /** After one turn, with its workspace open. */
  async kept({ newTask, agent, scratch }, use) {
    const repository = scratch.repository(
      { 'a.txt': 'a\n', 'b.txt': 'b\n', '.gitignore': '*.log\n.env*\n' },
      'my café',
    );
    const task = await newTask({ repositories: [{ path: repository }] });
    (await agent.nextTurn()).end();
    await task.settled();
    await use({ ...(await workspaceOf(task)), repository });
  },

  /** Long finished: completed, with no runtime of any kind. */
  async cold({ kept }, use) {
    await kept.task.move('Done');
    await releaseRuntimes(kept.task);
    await use(kept);
  },
});
