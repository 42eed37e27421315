import { resolve } from 'node:path';
import { expect } from 'vitest';
import { isBusy } from '@/domain/task';
import { test as base, TaskHandle, TestServer } from './harness.js';
import { workspaceOf } from './kept-workspace.js';
import { withScratch } from './scratch.js';

export const addShellAgent = ({ api }) =>
  api.agents.save.mutate({ id: 'shell', argv: [process.execPath, resolve('test/support/shell-agent.js')] });

/** A task whose agent runs shell commands, with its workspace. `sh` is one turn, and returns what it printed. */
export async function shellTask(host, scratch, fields) {
  const task = await TaskHandle.create(host, scratch, 'shell', { prompt: 'true', ...fields });
  // One wait ends after a minute, and a verdict's containers can take longer to start on a busy machine.
  const settled = async () => isBusy(await task.settled()) && settled();
  await settled();
  const sh = async (command) => {
    await task.send(command);
    await settled();
    const { messages } = await task.transcript();
    const turn = messages.slice(messages.findLastIndex(({ body }) => body.kind === 'user'));
    return turn
      .find(({ body }) => body.kind === 'agent')
      .text.slice(1)
      .trim();
  };
  return { ...(await workspaceOf(task)), sh };
}

/** The tests of a file share a server whose project has the sandbox on. */
export const test = base
  .extend({
    server: [
      // biome-ignore lint/correctness/noEmptyPattern: vitest reads a fixture's needs from this pattern
      ({}, use) =>
        withScratch(async (scratch) => {
          const env = { SSH_AUTH_SOCK: '/run/agent.socket', SHELL: '/bin/bash' };
          const server = await TestServer.start(scratch, { sandbox: true, env });
          await addShellAgent(server);
          await use(server);
        }),
      { scope: 'file' },
    ],

    async sandboxed({ server, scratch }, use) {
      const made = [];
      await use(async (repository = scratch.repository(), fields = {}) => {
        made.push(await shellTask(server, scratch, { repositories: [{ path: repository }], ...fields }));
        return { ...made.at(-1), repository };
      });
      for (const { task } of made) await task.do('delete').catch(() => {});
      await server.services.runtimes.drain();
      expect(server.loggedErrors.splice(0)).toEqual([]);
    },
  })
  .skipIf(process.platform !== 'linux');
