import { existsSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { failureOf } from '../support/clients.js';
import { startGitServer } from '../support/git-server.js';
import { contentOf, workspaceOf } from '../support/kept-workspace.js';
import { Program } from '../support/program.js';
import { test as base, hourly } from '../support/runs.js';
import { addShellAgent, shellTask } from '../support/sandboxed.js';
import { git, writeFiles } from '../support/scratch.js';
import { startTeamRemote } from '../support/team-remote.js';

async function followToEnd({ api }, begun) {
  let clone = begun;
  while (clone.status === 'running')
    clone = await api.repositories.followClone.query({ cloneId: clone.id, after: clone.revision });
  return clone;
}

const tryClone = async (server, url) => followToEnd(server, await server.api.repositories.clone.mutate({ url }));

async function addClone(server, url) {
  const { repositoryId } = await tryClone(server, url);
  return (await server.api.repositories.list.query()).find(({ id }) => id === repositoryId);
}

const draftsOf = ({ dataDir }) => readdirSync(join(dataDir, 'temporary')).filter((name) => name.startsWith('clone-'));

const test = base.extend({
  remote: async ({ scratch }, use) => use(await startTeamRemote(scratch)),
  cloned: async ({ server, remote }, use) => use(await addClone(server, remote.url)),
});

test('an address is cloned once, however often and however it is given', async ({ server, remote }) => {
  const held = remote.hold();
  const begin = (url) => server.api.repositories.clone.mutate({ url });
  const [first, second] = await Promise.all([begin(remote.url), begin(`${remote.url}/\n`)]);
  expect(second.id).toBe(first.id);
  // Not over HTTP, where the question could arrive after so small a clone is over.
  const owner = { kind: 'person', role: 'owner', projectId: (await server.api.project.me.query()).project.id };
  const next = server.services.repositoryCommands.followClone(owner, first.id, first.revision);
  held.release();
  expect(await next).toMatchObject({ status: 'running', stage: expect.stringMatching(/receiving|resolving/) });

  const { repositoryId } = await followToEnd(server, first);
  const repository = await addClone(server, remote.url.replace('shop.git', 'Shop'));
  expect(repository).toMatchObject({ id: repositoryId, name: 'shop', isClone: true, remoteUrl: remote.url });
  expect(repository.path).toContain(join(server.dataDir, 'clones'));
  expect(remote.countFetches()).toBe(1);
  expect((await server.api.capacity.disk.query()).cloneBytes).toBeGreaterThan(0);
});

test('the address of a folder that was added is that repository', async ({ server, remote }) => {
  const { id } = await server.api.repositories.addFolder.mutate({ path: remote.clone() });
  expect(await addClone(server, remote.url)).toMatchObject({ id, isClone: false });
});

test('each failure is named, and leaves nothing behind', async ({ server, scratch, remote }) => {
  const empty = await startGitServer(scratch, { path: 'empty.git' });
  const locked = await startTeamRemote(scratch, { name: 'ann', password: 'open-sesame' });
  const before = await server.api.repositories.list.query();
  const causeOf = async (url) => (await tryClone(server, url)).problem.cause;
  expect(await causeOf(empty.url)).toBe('empty');
  expect(await causeOf(locked.url)).toBe('sign_in');
  expect(await causeOf(remote.url.replace('shop', 'other'))).toBe('not_found');
  remote.gate = () => ({ status: 502 });
  expect(await causeOf(remote.url)).toBe('unreachable');
  for (const url of [
    locked.url.replace('//', '//ann:open-sesame@'),
    `file://${remote.repository}`,
    remote.repository,
  ]) {
    expect((await failureOf(tryClone(server, url))).code).toBe('validation');
  }

  const held = remote.hold();
  const { id: cloneId } = await server.api.repositories.clone.mutate({ url: remote.url });
  await held.reached;
  expect(await server.api.repositories.cancelClone.mutate({ cloneId })).toMatchObject({ status: 'cancelled' });
  expect(await server.api.repositories.list.query()).toEqual(before);
  expect(draftsOf(server)).toEqual([]);
});

test('a remote whose HEAD names no branch is cloned at the branch that it has', async ({ server, remote }) => {
  git(remote.repository, 'symbolic-ref', 'HEAD', 'refs/heads/master');
  const { path } = await addClone(server, remote.url);
  expect(git(path, 'rev-parse', '--abbrev-ref', 'HEAD', '@{upstream}')).toBe('main\norigin/main');
});

test('proposals and synced workflows of a clone follow its remote', async ({ server, remote, cloned }) => {
  const { api, clock, services } = server;
  const workflow = (name) => ({
    '.taskproof/workflows/team.yml': `version: 2\ntype: kandev_workflow\nworkflows:\n  - name: ${name}\n    steps:\n      - {name: One, position: 0, complete_task_on_enter: false}\n`,
  });
  remote.push('main', { ...workflow('First'), 'package.json': '{"scripts":{"test":"node --test"}}' });
  await api.repositories.fetch.mutate({ repositoryId: cloned.id });
  expect((await api.proposals.get.query({ path: cloned.path })).checks).toHaveLength(1);

  await api.workflowSync.set.mutate({ repository: cloned.path });
  const rewritten = remote.push('main', workflow('Second'), 'main~1');
  clock.jump(60_000);
  await services.fetcher.drain();
  expect((await api.workflowSync.run.mutate()).report.commit).toBe(rewritten);
  expect((await failureOf(api.repositories.remove.mutate({ repositoryId: cloned.id }))).message).toContain('synced');
  await api.workflowSync.remove.mutate();
});

test('a clone is not merged into, and is deleted only once its work is pushed', async ({
  server,
  remote,
  cloned,
  newTask,
  agent,
}) => {
  const { id: repositoryId, path } = cloned;
  const remove = (id) => server.api.repositories.remove.mutate({ repositoryId: id, requestKey: id });
  const task = await newTask({ repositories: [{ path }] });
  (await agent.nextTurn()).end();
  const { branch } = (await task.settled()).workspace;
  const workspace = await workspaceOf(task);
  writeFiles(workspace.path, { 'work.txt': '' });
  await workspace.do('commit', { message: 'Work' });
  expect((await failureOf(workspace.do('merge', { message: 'Work' }))).message).toContain('would reach nobody');

  await task.do('archive');
  expect(await failureOf(remove(repositoryId))).toMatchObject({
    message: expect.stringMatching(/1 task \(1 archived/),
  });
  await task.do('delete');
  const removed = await remove(repositoryId);
  expect(removed).toMatchObject({ folder: 'unpushed', unpushed: [branch] });
  expect(await remove(repositoryId)).toEqual(removed);

  git(path, 'push', remote.repository, branch);
  const again = await addClone(server, remote.url);
  await server.services.fetcher.drain();
  expect(again.path).toBe(path);
  expect(await remove(again.id)).toMatchObject({ folder: 'deleted' });
  expect(existsSync(path)).toBe(false);
});

test('a person’s folder stays, and a schedule keeps its repository', async ({ server, scratch, schedule }) => {
  const workspace = scratch.repository();
  const { id: repositoryId } = await server.api.repositories.addFolder.mutate({ path: workspace });
  const remove = () => server.api.repositories.remove.mutate({ repositoryId });
  const scheduled = await schedule({ only: [] }, { workspace, schedule: hourly(server) });
  expect(await failureOf(remove())).toMatchObject({ code: 'conflict', message: expect.stringContaining('1 schedule') });
  await server.api.tasks.delete.mutate({ taskId: scheduled.id });
  expect(await remove()).toMatchObject({ folder: 'personal' });
  expect(contentOf(workspace, 'README.md')).toBe('hello\n');
  expect((await failureOf(remove())).code).toBe('not_found');
});

test('a clone that a restored backup lacks is cloned again, and keeps its settings', async ({
  server,
  remote,
  cloned: { id, path },
}) => {
  await server.api.project.saveRepository.mutate({ path, setupCommand: 'true' });
  rmSync(path, { recursive: true });
  const { lastFetch } = await server.api.repositories.fetch.mutate({ repositoryId: id });
  expect(lastFetch.problem.cause).toBe('folder_missing');
  const again = await addClone(server, remote.url);
  expect(again).toMatchObject({ id, path, setupCommand: 'true', lastFetch: { problem: null } });
  expect(contentOf(path, 'README.md')).toBe('hello\n');
});

test.skipIf(process.platform !== 'linux')(
  'a sandboxed task works on a clone',
  async ({ server, scratch, remote, cloned }) => {
    await server.api.sandbox.save.mutate({ isOn: true });
    scratch.cleanups.push(() => server.api.sandbox.save.mutate({ isOn: false }));
    await addShellAgent(server);
    remote.push('main', { 'theirs.txt': 'theirs\n' });
    const workspace = await shellTask(server, scratch, { repositories: [{ path: cloned.path }] });
    const seen = await workspace.sh(
      `git show HEAD:theirs.txt; ls -A ${cloned.path} ${cloned.path}/.git; echo > work.txt`,
    );
    expect(seen).toMatch(/^theirs\n/);
    expect(seen).not.toMatch(/README|config/);
    await workspace.do('commit', { message: 'Work' });
    await workspace.do('push');
    expect(git(remote.repository, 'ls-tree', '--name-only', (await workspace.state()).branch)).toContain('work.txt');
    await workspace.task.do('archive');
  },
);

test('browsing lists folders, marks repositories, and completes a name', async ({ server, scratch }) => {
  const top = scratch.folder('code');
  scratch.repository(undefined, 'code/Shop');
  for (const name of ['notes', '.hidden']) scratch.folder(`code/${name}`);
  writeFiles(top, { 'file.txt': '' });
  symlinkSync('Shop', join(top, 'link'));
  const browse = (path) => server.api.repositories.browse.query({ path });
  const listed = async (path) => (await browse(path)).folders.map(({ name, isRepository }) => [name, isRepository]);
  expect(await listed(`${top}/`)).toEqual([
    ['link', true],
    ['notes', false],
    ['Shop', true],
  ]);
  expect(await listed(`${top}/sh`)).toEqual([['Shop', true]]);
  expect((await browse('')).path).toBe(server.env.HOME);
  expect((await failureOf(browse(`${top}/none/such`))).message).toContain('is no folder');
});

test('a clone that a kill cut off is gone, and the CLI adds, lists, fetches and removes', { tags: 'slow' }, async ({
  scratch,
  remote,
}) => {
  const program = await (await Program.create(scratch)).serve();
  const held = remote.hold();
  const cutOff = program.run(['repo', 'add', remote.url]);
  await held.reached;
  await program.kill();
  expect((await cutOff).exitCode).not.toBe(0);
  await program.serve();
  held.release();
  expect(draftsOf(program)).toEqual([]);
  expect(await program.api.repositories.list.query()).toEqual([]);

  expect((await program.run(['repo', 'add', remote.url])).stdout).toContain('Added shop');
  remote.gate = () => ({ status: 503 });
  expect(await program.run(['repo', 'fetch'])).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining('shop was not fetched. The remote cannot be reached.'),
  });
  expect((await program.run(['repo', 'list'])).stdout).toMatch(/shop .* fetched .*cannot be reached/);
  const changed = await program.json('repo', remote.url, '--setup', 'true', '--preview', 'npm start');
  expect(changed).toMatchObject({ name: 'shop', isClone: true, previewCommand: 'npm start' });
  // Release 0.1.0 took any name for a folder.
  const path = scratch.repository(undefined, 'remove');
  expect(await program.json('repo', 'remove', '--setup', 'true')).toMatchObject({ path, setupCommand: 'true' });
  expect((await program.run(['repo', 'remove', 'shop'])).stdout).toBe('Removed shop. Its clone was deleted.');
});
