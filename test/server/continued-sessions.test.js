import { randomUUID } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, renameSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { expect } from 'vitest';
import { claude, jsonl } from '../support/agent-logs.js';
import { FakeAgent } from '../support/fake-agent.js';
import { test as base, TaskHandle } from '../support/harness.js';
import { releaseRuntimes } from '../support/kept-workspace.js';
import { quiz, runTests } from '../support/proof.js';
import { commitAll, git, writeFiles } from '../support/scratch.js';

const MINUTE_MS = 60_000;

const test = base.extend({
  /** Imports a Claude session that began in a folder a minute from now, and continues it. */
  continueIn: ({ server, scratch }, use) =>
    use(async (cwd) => {
      const agent = await FakeAgent.start(scratch);
      await server.api.agents.save.mutate({ id: 'claude', argv: agent.argv });
      const id = randomUUID();
      const timestamp = new Date(Date.now() + MINUTE_MS).toISOString();
      const log = jsonl(claude.reply(id, id, 100, 10, { cwd, timestamp }), { aiTitle: id });
      writeFiles(server.env.HOME, { [claude.path(id)]: log });
      await server.api.usage.import.mutate({});
      const { items } = await server.api.tasks.list.query({ search: id });
      const task = new TaskHandle(server, items[0].id);
      await server.api.observed.continueHere.mutate(task.ref);
      await task.settled();
      expect(agent.paramsOf('session/resume')).toMatchObject([{ sessionId: id, cwd }]);
      return { task, agent };
    }),
});

function commitDuringSession(cwd, files) {
  writeFiles(cwd, files);
  git(cwd, 'add', ...Object.keys(files));
  const env = { GIT_COMMITTER_DATE: new Date(Date.now() + 2 * MINUTE_MS).toISOString() };
  execaSync('git', ['-c', 'user.name=Ada', '-c', 'user.email=ada@example.com', 'commit', '-m', 'Work'], { cwd, env });
}

/** All that a person would miss: every file, what is staged, and where HEAD and the branches stand. */
const stateOf = (path) => ({
  files: readdirSync(path, { recursive: true })
    .filter((name) => !/^\.git(\/|$)/.test(name) && statSync(join(path, name)).isFile())
    .map((name) => [name, readFileSync(join(path, name), 'utf8')]),
  status: git(path, 'status', '--porcelain=v2', '--branch'),
  branches: git(path, 'for-each-ref', 'refs/heads'),
});

const changedPaths = async ({ host, ref }) =>
  (await host.api.workspace.changes.query(ref)).flatMap(({ files }) => files.map(({ path }) => path));

test('a continued session has its repository, the changes since it began, and its checks', async ({
  server,
  scratch,
  continueIn,
}) => {
  const path = scratch.repository(quiz);
  writeFiles(path, { 'before.txt': 'Not the session’s\n' });
  commitAll(path);
  commitDuringSession(path, { 'committed.txt': 'x\n' });
  writeFiles(path, { 'untracked.txt': 'x\n' });
  const { id: repositoryId } = await server.api.project.saveRepository.mutate({ path });
  await server.api.proof.saveRepositoryCheck.mutate({ repositoryId, check: runTests });

  const { task, agent } = await continueIn(join(path, 'tests'));
  expect(await task.get()).toMatchObject({ workspace: { paths: [path] }, proof: { checks: 1, passed: 0 } });
  expect(await task.notices()).toContainEqual(['in_own_checkout', path]);
  expect(await changedPaths(task)).toEqual(['committed.txt', 'untracked.txt']);

  await task.send('Fix the answer');
  const turn = await agent.nextTurn();
  writeFiles(path, { 'answer.txt': '42\n' });
  turn.say('Fixed').end();
  await expect.poll(async () => (await task.get()).proof.passed).toBe(1);
  expect(await changedPaths(task)).toContain('answer.txt');
  await task.move('Done');
  expect(await task.settled()).toMatchObject({ state: 'completed' });
});

test.for(['checkout', 'linked worktree'])(
  'nothing that is done to the task touches the person’s %s',
  async (kind, { server, scratch, continueIn }) => {
    const { api } = server;
    const repository = scratch.repository({ '.gitignore': 'node_modules\n.env\n', 'a.txt': 'a\n' });
    const path = kind === 'checkout' ? repository : join(scratch.folder(), 'linked');
    if (path !== repository) git(repository, 'worktree', 'add', '-b', 'feature', path);
    await api.project.saveRepository.mutate({ path: repository, setupCommand: 'touch set-up-ran' });
    writeFiles(path, { 'a.txt': 'staged\n', 'node_modules/x/index.js': 'x', '.env': 'KEY=1' });
    git(path, 'add', 'a.txt');

    const { task, agent } = await continueIn(path);
    await task.send('Go on');
    const turn = await agent.nextTurn();
    writeFiles(path, { 'a.txt': 'edited\n', 'new.txt': 'new\n' });
    const before = stateOf(path);
    turn.say('Done').end();
    await task.settled();

    const [{ id: snapshotId }] = await api.workspace.snapshots.query(task.ref);
    await expect(api.workspace.rewind.mutate({ ...task.ref, snapshotId, to: 'before' })).rejects.toThrow(
      'never replaces',
    );
    for (const delivery of ['merge', 'pullRequest'])
      await expect(api.workspace[delivery].mutate(task.ref)).rejects.toThrow('Use Commit and Push');
    await releaseRuntimes(task);
    await api.workspace.recreate.mutate(task.ref);
    expect(await api.capacity.free.mutate(task.ref)).toMatchObject({ paths: [] });
    expect(await api.workspace.archivePreview.query(task.ref)).toEqual([]);
    await task.do('archive');
    expect((await task.get()).workspace).toMatchObject({ status: 'archived', keptBecause: null });
    expect(stateOf(path)).toEqual(before);

    await task.do('unarchive');
    expect(await changedPaths(task)).toEqual(['a.txt', 'new.txt']);
    await task.do('delete');
    await expect.poll(() => git(path, 'for-each-ref', 'refs/taskproof')).toBe('');
    await server.services.workspaces.queue.drain();
    expect(stateOf(path)).toEqual(before);
  },
);

test('a checkout that goes away is named, and never made anew', async ({ server, scratch, continueIn }) => {
  const path = scratch.repository(undefined, 'shop');
  const { task } = await continueIn(path);
  renameSync(path, `${path}.away`);
  await expect(server.api.workspace.recreate.mutate(task.ref)).rejects.toThrow('was moved or deleted');
  expect(existsSync(path)).toBe(false);
  renameSync(`${path}.away`, path);
  await server.api.workspace.restore.mutate(task.ref);
  expect(await changedPaths(task)).toEqual([]);
});

test('a session outside any repository’s work goes on, and says why it has none', async ({ scratch, continueIn }) => {
  const [plain, empty, untracked] = [scratch.folder(), scratch.folder(), join(scratch.repository(), 'notes')];
  git(empty, 'init');
  writeFiles(untracked, { 'a.txt': 'a' });
  for (const [folder, why] of [
    [plain, 'is not in a git repository'],
    [empty, 'has no commits yet'],
    [untracked, 'is committed to the repository around it'],
  ]) {
    const { task } = await continueIn(folder);
    expect(await task.notices()).toContainEqual(['without_repository', expect.stringContaining(why)]);
    expect((await task.get()).workspace.paths).toEqual([]);
  }
});
