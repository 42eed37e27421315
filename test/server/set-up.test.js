import { existsSync, readFileSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { eq } from 'drizzle-orm';
import { expect } from 'vitest';
import { checkouts } from '@/server/db/schema/workspaces';
import { failureOf } from '../support/clients.js';
import { contentOf, releaseRuntimes, test, workspaceOf } from '../support/kept-workspace.js';
import { writeFiles, writeScript } from '../support/scratch.js';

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
  symlinkSync('..', join(path, '.env.d/top'));
  symlinkSync('nowhere', join(path, '.env.d/dangling'));
  await newTask({ repositories: [{ path }] });
  const { cwd } = (await agent.nextTurn()).peer;
  expect([contentOf(cwd, '.env.shared'), realpathSync(join(cwd, '.env.d/top'))]).toEqual(['mine', cwd]);

  writeFiles(cwd, { '.env.d/absolute': 'first', 'apps/web/.env': 'the task’s', '.env.shared': 'the task’s' });
  expect([contentOf(path, '.env'), contentOf(elsewhere, 'shared')]).toEqual(['mine', 'mine']);
  expect(contentOf(cwd, '.env')).toBe('the task’s');
});

test('a link that release 0.1.0 copied stops leading to the user’s file', async ({ kept, server }) => {
  const { path, repository, task } = kept;
  writeFiles(repository, { '.env': 'mine' });
  symlinkSync('.env', join(repository, '.env.local'));
  symlinkSync(join(repository, '.env'), join(path, '.env.local'));
  await releaseRuntimes(task);
  await server.services.db.update(checkouts).set({ mayLinkToOriginals: true }).where(eq(checkouts.path, path));

  await kept.do('restore');
  expect(contentOf(path, '.env.local')).toBe('mine');
  writeFiles(path, { '.env.local': 'the task’s' });
  expect(contentOf(repository, '.env')).toBe('mine');
});

test('a hook that hangs is stopped like a set-up, and runs again', async ({ newTask, agent, scratch }) => {
  const path = scratch.repository();
  const began = join(scratch.folder(), 'began');
  writeScript(
    join(path, '.git/hooks'),
    'post-checkout',
    `test -e ${began} || { touch ${began}; sleep 777; }; touch hooked`,
  );
  const task = await newTask({ repositories: [{ path }] });
  await expect.poll(() => existsSync(began)).toBe(true);
  expect((await failureOf((await workspaceOf(task)).changed())).message).toContain('still running');
  await task.chat('stop');
  await task.send('Go on');
  expect(existsSync(join((await agent.nextTurn()).peer.cwd, 'hooked'))).toBe(true);
});

test('Cancel ends the set-up that a merge’s checks wait for', async ({ kept, scratch, server }) => {
  const { path, repository, task } = kept;
  await task.proof('saveTaskCheck', { check: { kind: 'command', argv: ['true'] } });
  await task.settled();
  writeFiles(path, { 'a.txt': 'unchecked\n' });
  const hanging = await hangOnce(server, scratch, repository);
  const merging = failureOf(kept.do('merge'));
  const pid = await hanging();
  await task.do('cancel');
  expect((await merging).message).toBe('The task was ended while its merge was checked.');
  expect([isRunning(pid), contentOf(repository, 'a.txt')]).toEqual([false, 'a\n']);
});
