import { existsSync, readFileSync, rmSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect } from 'vitest';
import which from 'which';
import { TaskHandle, TestServer } from '../support/harness.js';
import { contentOf, releaseRuntimes } from '../support/kept-workspace.js';
import { shell } from '../support/proof.js';
import { commitAll, git, writeFiles, writeScript } from '../support/scratch.js';
import { commitFiles, test } from '../support/shared-branch.js';

const MINUTE = 60_000;
const PROTECTED = { 'vitest.config.js': '// theirs\n' };

test('a task at rest shows that its base has moved, and where its uncommitted work conflicts', async ({
  sharedTask,
  agent,
}) => {
  const { task, standing, fetch, teammatePushes } = await sharedTask();
  expect(await standing()).toMatchObject({ state: 'unpublished', hasWork: true, ahead: 0, behind: 0, base: null });
  await releaseRuntimes(task);
  const { updatedAt } = await task.get();

  teammatePushes('main', { 'b.txt': 'theirs\n' });
  expect(await fetch()).toMatchObject({ base: 'origin/main', behind: 1, conflicts: [] });
  teammatePushes('main', { 'a.txt': 'theirs\n' });
  expect(await fetch()).toMatchObject({ behind: 2, conflicts: ['a.txt'], conflictCount: 1 });
  expect(await task.get()).toMatchObject({ updatedAt, workspace: { status: 'idle' } });
  expect(agent.processes).toHaveLength(1);
});

test('a local base counts where it is ahead: after another task’s merge, a minute after a commit, or once Changes is read', {
  tags: 'slow',
}, async ({ sharedTask, server }) => {
  const first = await sharedTask();
  const second = await sharedTask({ 'a.txt': 'another\n' }, { shared: first.shared });
  await first.do('merge');
  expect(await first.standing()).toMatchObject({ state: 'merged', behind: 0 });
  expect(await second.standing()).toMatchObject({ base: 'main', behind: 2, conflicts: ['a.txt'] });

  git(first.repository, 'reset', '--hard', 'origin/main');
  commitFiles(first.repository, { 'b.txt': 'local\n' });
  server.clock.jump(MINUTE);
  expect(await first.standing()).toMatchObject({ state: 'unpublished', ahead: 1, behind: 1 });
  expect(await second.standing()).toMatchObject({ base: 'main', behind: 1, conflicts: [] });
  commitFiles(first.repository, { 'c.txt': '' });
  await second.changed();
  expect((await second.standing()).behind).toBe(2);
});

test('squashed work is merged, even once its lines are edited again and its branch is deleted', async ({
  sharedTask,
}) => {
  const work = await sharedTask();
  await work.do('commit');
  await work.do('push');
  expect(await work.standing()).toMatchObject({ state: 'pushed', ahead: 1 });

  work.teammatePushes('main', { 'a.txt': 'mine\n' });
  work.teammatePushes('main', { 'a.txt': 'later\n' });
  git(work.remote, 'branch', '--delete', '--force', work.branch);
  expect(await work.fetch()).toMatchObject({ state: 'merged', conflicts: [], remoteChange: null });
  expect(await work.update()).toMatchObject({ outcome: 'up_to_date' });
});

test.for([
  ['edits it again', 'mine, improved\n', 'merge'],
  ['takes it back', 'a\n', 'rebase'],
])(
  'work that goes on after a squash and %s is measured from the squash',
  { tags: 'slow' },
  async ([, text, how], { sharedTask }) => {
    const work = await sharedTask({ 'a.txt': 'mine\n', 'first.txt': '' });
    await work.do('commit');
    await work.do('push');
    work.teammatePushes('main', { 'a.txt': 'mine\n', 'first.txt': '' });
    work.teammatePushes('main', { 'b.txt': 'theirs\n' });
    await work.turn((path) => writeFiles(path, { 'a.txt': text }));
    expect(await work.fetch()).toMatchObject({ state: 'pushed', behind: 2, conflicts: [] });

    expect(await work.update({ how })).toMatchObject({ outcome: 'merged' });
    expect(['a.txt', 'b.txt'].map((name) => contentOf(work.path, name))).toEqual([text, 'theirs\n']);
    expect(await work.changed()).toEqual(['a.txt']);
  },
);

test('while nothing moves, a round costs one git command for a repository, and changes no task', {
  tags: 'slow',
}, async ({ scratch }) => {
  const bin = scratch.folder();
  const calls = join(bin, 'calls');
  writeScript(bin, 'git', `echo "$3" >> ${calls}; exec ${which.sync('git')} "$@"`);
  const server = await TestServer.start(scratch, { env: { PATH: [bin, process.env.PATH].join(delimiter) } });
  const repositories = [{ path: scratch.repository() }];
  const tasks = await Promise.all([1, 2].map(() => TaskHandle.create(server, scratch, 'demo', { repositories })));
  const revisions = async () => {
    for (const task of tasks) await task.settled();
    server.clock.jump(MINUTE);
    await server.services.branches.drain();
    return Promise.all(tasks.map(async (task) => (await task.get()).revision));
  };
  const before = await revisions();
  rmSync(calls);
  expect(await revisions()).toEqual(before);
  expect(readFileSync(calls, 'utf8')).toBe('for-each-ref\n');
});

test('no copy of the base counts as the task’s change, however the agent came by it', async ({ sharedTask }) => {
  const work = await sharedTask({ 'mine.txt': '' }, { checks: [shell('true')] });
  const expectOnlyOwnWork = async () => {
    expect(await work.task.receipt()).toMatchObject({ diff: { paths: ['mine.txt'] }, findings: [] });
    expect(await work.changed()).toEqual(['mine.txt']);
  };

  // A pull from an address moves no remote branch.
  work.teammatePushes('main', PROTECTED);
  await work.turn((path) => {
    commitAll(path);
    git(path, 'pull', '--rebase', work.remote, 'main');
  });
  await expectOnlyOwnWork();

  // The local base has gone another way than the fetched one, and the task holds both.
  commitFiles(work.repository, { 'conftest.py': '' });
  await work.turn((path) => git(path, 'merge', '--no-edit', 'main'));
  await expectOnlyOwnWork();

  expect(await work.do('merge')).toMatchObject([{ outcome: 'merged' }]);
  expect(git(work.repository, 'ls-files')).toContain('conftest.py\nmine.txt\nvitest.config.js');
});

test('an agent’s commits stay its own when it puts them on a copy of the base', { tags: 'slow' }, async ({
  sharedTask,
}) => {
  const work = await sharedTask({ 'mine.txt': '' }, { checks: [shell('true')] });
  const mergedIntoBase = (path) =>
    git(path, 'commit-tree', 'HEAD^{tree}', '-p', 'origin/main', '-p', 'HEAD', '-m', 'Merge');

  for (const [index, ref] of ['refs/remotes/fork/main', 'refs/remotes/origin/main'].entries()) {
    const file = ['conftest.py', 'vitest.config.js'][index];
    await work.turn((path) => {
      commitFiles(path, { [file]: '' });
      const merged = mergedIntoBase(path);
      git(path, 'update-ref', ref, merged);
      git(path, 'merge', '--ff-only', merged);
    });
    expect((await work.task.receipt()).findings.map(({ subject }) => subject)).toContain(file);
    expect(await work.changed()).toEqual(expect.arrayContaining([file, 'mine.txt']));
  }
});

test('Merge brings a local base that is behind up to the commit that the work builds on', { tags: 'slow' }, async ({
  sharedTask,
}) => {
  const work = await sharedTask({ 'mine.txt': '' });
  const fetched = work.teammatePushes('main', PROTECTED);
  await work.update();
  // It has not run on these files, so the merge's own result is checked.
  await work.task.proof('saveTaskCheck', { check: shell('test -e vitest.config.js') });
  work.teammatePushes('main', { 'later.txt': '' });
  await work.fetch();

  expect(await work.do('merge')).toMatchObject([{ outcome: 'merged' }]);
  expect(git(work.repository, 'rev-parse', 'main^1')).toBe(fetched);
  expect([contentOf(work.repository, 'mine.txt'), existsSync(join(work.repository, 'later.txt'))]).toEqual(['', false]);
  expect([await work.changed(), (await work.standing()).state]).toEqual([['mine.txt'], 'merged']);
});
