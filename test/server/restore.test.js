import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from 'vitest';
import { failureOf } from '../support/clients.js';
import { IDLE_MS } from '../support/harness.js';
import { contentOf, releaseRuntimes, test, workspaceOf } from '../support/kept-workspace.js';
import { holdNextCheck } from '../support/restore-barrier.js';
import { git, writeFiles } from '../support/scratch.js';

/** Every state of the workspace that a viewer of the project is sent. */
async function watchAttempts(server, scratch) {
  const seen = [];
  await new Promise((started) => {
    const onData = ({ data }) => started() ?? (data.event?.type === 'workspace.put' && seen.push(data.event.workspace));
    server.socket(scratch).api.project.follow.subscribe({}, { onData });
  });
  return (id) => seen.filter((workspace) => workspace.id === id);
}

test('restoring starts no agent, sends no queue, and changes nothing but the workspace', { tags: 'postgres' }, async ({
  cold,
  agent,
}) => {
  const start = agent.hold('initialize');
  await cold.task.send('Queued');
  await start.reached;
  await cold.task.chat('stop');
  await releaseRuntimes(cold.task);
  const { workspace: _, ...before } = await cold.task.get();

  expect(await cold.do('restore')).toMatchObject({
    status: 'ready',
    paths: [cold.path],
    attempt: { operation: 'restore_workspace', startedBy: 'Owner', stages: [{ name: 'my café', stage: 'ready' }] },
  });
  expect(await cold.task.get()).toMatchObject(before);
  expect([agent.processes.length, await cold.task.queue()]).toEqual([2, ['Queued']]);
});

test('an idle workspace comes back on the next access, and Resume keeps the conversation', async ({ cold, agent }) => {
  expect(await cold.changed()).toEqual([]);
  expect((await cold.state()).status).toBe('ready');
  await cold.task.send('Again');
  expect((await agent.nextTurn()).sessionId).toBe(agent.turns[0].sessionId);
});

test('restores that race share one attempt', { tags: ['postgres', 'slow'] }, async ({ cold, server, scratch }) => {
  const attempts = await watchAttempts(server, scratch);
  const held = holdNextCheck(cold.path);
  const first = cold.do('restore');
  const release = await held;
  const others = [cold.do('restore'), cold.changed()];
  expect((await cold.state()).status).toBe('pending');
  await release();
  const [{ id }] = await Promise.all([first, ...others]);
  await expect.poll(() => attempts(id).map(({ status }) => status)).toEqual(['pending', 'ready']);
});

test('a Resume joins a restore, and only it starts an agent', { tags: ['postgres', 'slow'] }, async ({
  cold,
  agent,
  server,
  scratch,
}) => {
  const attempts = await watchAttempts(server, scratch);
  const held = holdNextCheck(cold.path);
  const restored = cold.do('restore');
  const release = await held;
  await cold.task.chat('resume');
  await server.services.runtimes.drain();
  expect(agent.processes).toHaveLength(1);
  await release();
  const { id } = await restored;
  expect((await cold.task.settled()).sessions).toMatchObject([{ state: 'waiting_for_input' }]);
  expect([agent.processes.length, attempts(id).map(({ status }) => status)]).toEqual([2, ['pending', 'ready']]);
});

test('an archive wins over a restore, which never publishes ready', { tags: ['postgres', 'slow'] }, async ({
  cold,
  server,
  scratch,
}) => {
  const attempts = await watchAttempts(server, scratch);
  const held = holdNextCheck(cold.path);
  const restored = failureOf(cold.do('restore'));
  const release = await held;
  const archived = cold.task.do('archive');
  await expect.poll(async () => (await cold.task.get()).archived).toBe(true);
  expect(await failureOf(cold.do('restore'))).toMatchObject({ code: 'precondition' });
  await release();
  expect(await restored).toMatchObject({ code: 'conflict' });
  const { workspace } = await archived;
  await expect.poll(() => attempts(workspace.id).map(({ status }) => status)).toEqual(['pending', 'idle', 'archived']);
  expect(existsSync(cold.path)).toBe(false);
});

test('an attempt from before an archive cannot touch the workspace that was unarchived', { tags: 'postgres' }, async ({
  cold,
}) => {
  writeFiles(cold.path, { 'work.txt': 'work' });
  const held = holdNextCheck(cold.path);
  const stale = failureOf(cold.do('restore'));
  const release = await held;
  const archived = cold.task.do('archive');
  await expect.poll(async () => (await cold.task.get()).archived).toBe(true);
  const unarchived = cold.task.do('unarchive');
  await expect.poll(async () => (await cold.task.get()).archived).toBe(false);
  expect(await failureOf(cold.do('restore'))).toMatchObject({
    code: 'conflict',
    message: expect.stringContaining('still being archived'),
  });

  await release();
  await Promise.all([archived, unarchived]);
  expect(await stale).toMatchObject({ code: 'conflict' });
  expect(await cold.state()).toMatchObject({ status: 'ready', attempt: { operation: 'unarchive_workspace' } });
  expect(contentOf(cold.path, 'work.txt')).toBe('work');
});

test('a workspace is not released while a panel is open', async ({ cold, server, scratch }) => {
  await cold.do('restore');
  await new Promise((onData) => server.socket(scratch).api.workspace.watch.subscribe(cold.task.ref, { onData }));
  const before = await cold.state();
  server.clock.jump(IDLE_MS);
  await cold.changed();
  expect(await cold.state()).toEqual(before);
});

test.for([
  ['checkout_missing', () => {}],
  ['checkout_linked', (path) => symlinkSync(`${path}-moved`, path)],
  ['checkout_foreign', (path) => mkdirSync(path) ?? git(path, 'init')],
])('%s fails the attempt, without a path, until the folder is back', async ([cause, replace], { kept, server }) => {
  const { path } = kept;
  renameSync(path, `${path}-moved`);
  replace(path);
  // The runtime is still there: a cache hit is checked like any other entry.
  expect(await failureOf(kept.changed())).toMatchObject({
    code: 'precondition',
    message: expect.stringContaining('my café'),
  });
  const failed = await kept.state();
  expect(failed).toMatchObject({
    status: 'error',
    attempt: { failure: { cause, recreatable: true }, stages: [{ stage: 'failed' }] },
  });
  expect(JSON.stringify(failed.attempt)).not.toContain(server.dataDir);

  rmSync(path, { recursive: true, force: true });
  renameSync(`${path}-moved`, path);
  expect(await failureOf(kept.changed())).toMatchObject({ code: 'precondition' });
  expect(await kept.state()).toEqual(failed);
  expect(await kept.do('restore')).toMatchObject({ status: 'ready', attempt: { failure: null } });
});

test('one of two repositories missing fails the whole attempt, stage by stage', async ({
  newTask,
  agent,
  scratch,
  server,
}) => {
  const repositories = ['api', 'web'].map((name) => ({ path: scratch.repository(undefined, name) }));
  const task = await newTask({ repositories });
  (await agent.nextTurn()).end();
  const { id } = (await task.settled()).workspace;
  await releaseRuntimes(task);
  renameSync(repositories[1].path, join(scratch.root, 'elsewhere'));

  const attempts = await watchAttempts(server, scratch);
  expect((await failureOf((await workspaceOf(task)).do('restore'))).message).toContain(
    'The repository web was moved or deleted',
  );
  await expect
    .poll(() => attempts(id).map(({ attempt }) => attempt.stages.map(({ stage }) => stage).join()))
    .toEqual(['checking,waiting', 'ready,checking', 'ready,failed']);
});

test('a session of another task is not admitted, and a task without a workspace gets none', async ({
  kept,
  newTask,
}) => {
  const other = await workspaceOf(await newTask({ step: 'Backlog' }));
  const { sessionId } = await kept.task.transcript();
  expect(await failureOf(other.do('restore', { sessionId }))).toMatchObject({ code: 'not_found' });
  expect(await other.do('restore')).toMatchObject({ status: 'none', paths: [] });
});

test('Recreate rebuilds from the last snapshot, and keeps what stood in the way', async ({ kept, agent }) => {
  const { path, task } = kept;
  await task.send('Edit');
  const turn = await agent.nextTurn();
  writeFiles(path, { 'a.txt': 'edited\n', 'new.txt': 'new\n' });
  turn.end();
  await task.settled();
  const branch = git(path, 'branch', '--show-current');
  rmSync(path, { recursive: true });
  writeFiles(path, { 'stranger.txt': 'keep me' });

  expect(await kept.do('recreate')).toMatchObject({ status: 'ready', attempt: { operation: 'recreate_workspace' } });
  expect([git(path, 'status', '--short'), git(path, 'branch', '--show-current')]).toEqual([
    'M a.txt\n?? new.txt',
    branch,
  ]);
  const aside = readdirSync(dirname(path)).find((name) => name.includes('.replaced-'));
  expect(contentOf(dirname(path), aside, 'stranger.txt')).toBe('keep me');
  await turn.peer.closed;
});

test('in a repository that was cloned anew, only Recreate starts over', async ({ kept }) => {
  const { path, repository, task } = kept;
  writeFiles(path, { 'saved.txt': 'in the old clone' });
  await task.do('archive');
  renameSync(repository, `${repository}-old`);
  git(dirname(repository), 'clone', '--no-local', `${repository}-old`, repository);
  expect((await task.do('unarchive')).workspace.attempt.failure).toMatchObject({
    cause: 'snapshot_missing',
    recreatable: true,
  });
  expect((await kept.do('recreate')).status).toBe('ready');
  expect(await kept.changed()).toEqual([]);
});
