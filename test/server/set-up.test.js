import { existsSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { failureOf } from '../support/clients.js';
import { contentOf, test, workspaceOf } from '../support/kept-workspace.js';
import { writeFiles } from '../support/scratch.js';

function isRunning(pid) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** Gives a repository a set-up that hangs the first time, and finishes the second. Returns a wait for its process id. */
async function hangOnce(server, scratch, path) {
  const file = join(scratch.folder(), 'pid');
  const setupCommand = `test -e ${file} || { echo $$ > ${file}; exec sleep 777; }; touch built`;
  await server.api.project.saveRepository.mutate({ path, setupCommand });
  const readPid = () => Number(readFileSync(file, 'utf8'));
  return async () => {
    await expect.poll(readPid).toBeGreaterThan(0);
    return readPid();
  };
}

test.for([
  ['Stop', (task) => task.chat('stop')],
  ['End', (task) => task.chat('end')],
  ['Cancel', (task) => task.do('cancel')],
])('%s ends a set-up, and panels never wait for it', async ([, end], { newTask, scratch, server }) => {
  const path = scratch.repository();
  const hanging = await hangOnce(server, scratch, path);
  const task = await newTask({ repositories: [{ path }] });
  const pid = await hanging();
  const workspace = await workspaceOf(task);
  expect(await failureOf(workspace.changed())).toMatchObject({ message: expect.stringContaining('still running') });

  await end(task);
  await expect.poll(workspace.state).toMatchObject({ status: 'ready', setupFailed: true });
  expect([isRunning(pid), await workspace.changed()]).toEqual([false, []]);
});

test('a set-up that was stopped runs again before the next agent', async ({ newTask, agent, scratch, server }) => {
  const path = scratch.repository();
  const hanging = await hangOnce(server, scratch, path);
  const task = await newTask({ repositories: [{ path }] });
  await hanging();
  await task.chat('stop');
  await task.send('Go on');
  expect(existsSync(join((await agent.nextTurn()).peer.cwd, 'built'))).toBe(true);
});

test('an agent starts without a set-up that was skipped', async ({ newTask, agent, scratch, server }) => {
  const path = scratch.repository();
  const hanging = await hangOnce(server, scratch, path);
  const task = await newTask({ repositories: [{ path }] });
  await hanging();
  await server.api.workspace.skipSetup.mutate(task.ref);
  expect(existsSync(join((await agent.nextTurn()).peer.cwd, 'built'))).toBe(false);
  expect(await task.notices()).toEqual([['setup_failed', '']]);
});

test('Cancel ends a set-up that no agent waits for', async ({ kept, scratch, server }) => {
  const hanging = await hangOnce(server, scratch, kept.repository);
  rmSync(kept.path, { recursive: true });
  const recreated = kept.do('recreate');
  await hanging();
  await kept.task.do('cancel');
  expect(await recreated).toMatchObject({ status: 'ready', setupFailed: true });
});

test('a copied link never leads back to the user’s files', async ({ newTask, agent, scratch }) => {
  const path = scratch.repository({ '.gitignore': '.env*\n', 'apps/web/index.html': '' });
  const elsewhere = scratch.folder();
  writeFiles(path, { '.env': 'mine', '.env.d/plain': '' });
  writeFiles(elsewhere, { shared: 'mine' });
  symlinkSync('../../.env', join(path, 'apps/web/.env'));
  symlinkSync(join(path, '.env'), join(path, '.env.d/absolute'));
  symlinkSync(join(elsewhere, 'shared'), join(path, '.env.shared'));
  symlinkSync('nowhere', join(path, '.env.d/dangling'));
  await newTask({ repositories: [{ path }] });
  const { cwd } = (await agent.nextTurn()).peer;
  expect(contentOf(cwd, '.env.shared')).toBe('mine');

  writeFiles(cwd, { '.env.d/absolute': 'first', 'apps/web/.env': 'the task’s', '.env.shared': 'the task’s' });
  expect([contentOf(path, '.env'), contentOf(elsewhere, 'shared')]).toEqual(['mine', 'mine']);
  expect(contentOf(cwd, '.env')).toBe('the task’s');
});
