import { existsSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { expect } from 'vitest';
import { failureOf } from '../support/clients.js';
import { test } from '../support/harness.js';
import { git, writeFiles } from '../support/scratch.js';

test('a task runs in its own worktree, then waits in Review', async ({ newTask, agent, scratch }) => {
  const path = scratch.repository({ 'a.txt': 'one\n' }, 'café shop');
  writeFiles(path, { 'a.txt': 'my own edit\n' });
  const task = await newTask({ title: '修复 🐛 a..b.lock', repositories: [{ path }] });
  const turn = await agent.nextTurn();
  const running = await task.get();
  expect(running).toMatchObject({
    state: 'in_progress',
    step: 'In progress',
    execution: 'running',
    outcome: 'unknown',
  });
  expect(running.workspace).toMatchObject({ status: 'ready', paths: [turn.peer.cwd] });
  expect(turn.text).toBe('Do it');
  expect(git(turn.peer.cwd, 'branch', '--show-current')).toBe(`taskproof/修复-a-b-lock-${task.id.slice(-8)}`);
  expect(readFileSync(join(turn.peer.cwd, 'a.txt'), 'utf8')).toBe('one\n');

  turn.say('Done!').end();
  expect(await task.settled()).toMatchObject({ state: 'in_progress', step: 'Review', execution: 'finished' });
  expect(git(path, 'status', '--short', '--branch')).toBe('## main\n M a.txt');
});

test('a message in Review moves the task back, without sending the description again', async ({ reviewed, agent }) => {
  await reviewed.send('One more thing');
  expect((await reviewed.get()).step).toBe('In progress');
  (await agent.nextTurn()).end();
  await reviewed.settled();
  expect(agent.prompts).toEqual(['Do it', 'One more thing']);
  expect(await reviewed.steps()).toEqual(['In progress', 'Review', 'In progress', 'Review']);
});

test('a move to Done completes the task once, as a sign-off, and leaves the chat open', { tags: 'postgres' }, async ({
  reviewed,
}) => {
  await Promise.all([reviewed.move('done'), reviewed.move('Done')]);
  expect(await reviewed.get()).toMatchObject({
    state: 'completed',
    outcome: 'reported',
    sessions: [{ state: 'waiting_for_input' }],
  });
  const signOffs = (await reviewed.details()).history.filter((entry) => entry.signOff);
  expect(signOffs).toMatchObject([{ step: 'Done', state: 'completed', by: 'Owner', channel: 'cli' }]);
  expect(await reviewed.move('Review')).toMatchObject({ state: 'in_progress', outcome: 'unknown' });
});

test('a turn that ends after the task was completed does not move it', async ({ newTask, agent }) => {
  const task = await newTask();
  const turn = await agent.nextTurn();
  await task.move('Done');
  turn.end();
  expect(await task.settled()).toMatchObject({ state: 'completed', step: 'Done' });
});

test('a task in Backlog has no agent or folder until it is moved, and gets its prompt once', async ({
  newTask,
  agent,
}) => {
  const task = await newTask({ step: 'Backlog' });
  expect(await task.settled()).toMatchObject({
    state: 'todo',
    execution: null,
    sessions: [],
    workspace: { status: 'none', paths: [] },
  });
  await task.move('In progress');
  const turn = await agent.nextTurn();
  await task.move('Backlog');
  await task.move('In progress');
  turn.end();
  expect((await task.settled()).step).toBe('Review');
  expect(agent.prompts).toEqual(['Do it']);
});

test('a cancelled task ends its agent, never completes, and can be reopened', async ({ newTask, agent }) => {
  const task = await newTask();
  const turn = await agent.nextTurn();
  expect(await task.do('cancel')).toMatchObject({
    state: 'cancelled',
    execution: 'cancelled',
    sessions: [{ state: 'cancelled' }],
  });
  await turn.peer.closed;
  expect(await task.move('Done')).toMatchObject({ state: 'cancelled', step: 'Done', outcome: 'unknown' });
  expect(await failureOf(task.send('hello'))).toMatchObject({
    code: 'precondition',
    message: expect.stringContaining('Restart'),
  });
  expect((await task.do('reopen')).state).toBe('in_progress');
  expect((await task.move('Done')).state).toBe('completed');
});

test('a request key makes one task, however often and however fast it is sent', { tags: 'postgres' }, async ({
  newTask,
  scratch,
}) => {
  const fields = { repositories: [{ path: scratch.repository() }], step: 'Backlog', requestKey: 'create-once' };
  const tasks = await Promise.all([newTask(fields), newTask(fields), newTask(fields)]);
  expect(new Set([...tasks, await newTask(fields)].map(({ id }) => id)).size).toBe(1);
  expect(await failureOf(newTask({ ...fields, title: 'Another' }))).toMatchObject({ code: 'conflict' });
});

test('tasks made together in one repository each get a worktree', { tags: 'postgres' }, async ({
  newTask,
  agent,
  scratch,
}) => {
  const repositories = [{ path: scratch.repository() }];
  await Promise.all([1, 2, 3, 4].map(() => newTask({ repositories })));
  await expect.poll(() => new Set(agent.turns.map((turn) => turn.peer.cwd)).size).toBe(4);
});

test('with several repositories, the agent starts in the folder that holds them', async ({
  newTask,
  agent,
  scratch,
}) => {
  const repositories = ['one/app', 'two/app'].map((name) => ({ path: scratch.repository(undefined, name) }));
  const task = await newTask({ repositories });
  const { peer } = await agent.nextTurn();
  const { paths } = (await task.get()).workspace;
  expect(paths.map((path) => [dirname(path), basename(path)])).toEqual([
    [peer.cwd, 'app'],
    [peer.cwd, 'app-2'],
  ]);
});

test('bad input is refused with its cause, and stores nothing', async ({ newTask, scratch, server }) => {
  const empty = scratch.folder();
  git(empty, 'init');
  const repository = scratch.repository();
  const at = (path, baseBranch) => ({ repositories: [{ path, baseBranch }] });
  const cases = [
    [at(scratch.folder()), 'validation', 'is not a git repository'],
    [at(join(scratch.root, 'nowhere')), 'validation', 'does not exist'],
    [at(join(repository, 'README.md')), 'validation', 'is a file'],
    [at('relative'), 'validation', 'not an absolute path'],
    [at(empty), 'validation', 'has no commits yet. Make a first commit'],
    [at(repository, '--help'), 'validation', 'no branch named --help'],
    [{ agentId: 'nobody' }, 'not_found', 'no agent "nobody"'],
    [{ step: 'Nowhere' }, 'not_found', 'Choose from: Backlog, In progress, Review, Done'],
    [{ prompt: 'x'.repeat(64_001) }, 'validation', 'prompt: is longer than the limit of 64,000 characters'],
    [{ prompt: 'a\0b' }, 'validation', 'prompt: contains a NUL'],
    [{ prompt: ' \n' }, 'validation', 'prompt: must not be empty'],
  ];
  for (const [fields, code, cause] of cases) {
    expect(await failureOf(newTask({ title: 'refused', ...fields }))).toEqual({
      code,
      message: expect.stringContaining(cause),
    });
  }
  expect((await server.api.tasks.list.query({ search: 'refused' })).items).toEqual([]);
});

test('search takes words literally, and lists are filtered and paged', async ({ newTask, server, agent }) => {
  for (const title of ['100% needle', '1000 needles', "o'clock NEEDLE"]) await newTask({ title, step: 'Backlog' });
  const hidden = await newTask({ title: 'plain', prompt: 'a needle in the prompt', step: 'Done' });
  const titles = async (filter) =>
    (await server.api.tasks.list.query({ agentId: agent.id, ...filter })).items.map(({ title }) => title);
  expect(await titles({ search: 'needle 100%' })).toEqual(['100% needle']);
  expect(await titles({ search: "o'c" })).toEqual(["o'clock NEEDLE"]);
  expect(await titles({ search: 'needle', state: 'completed' })).toEqual(['plain']);
  expect(await titles({ repositoryId: (await hidden.get()).repositories[0].id })).toEqual(['plain']);
  await hidden.do('archive');
  expect(await titles({ archived: true })).toEqual(['plain']);

  const page = async (query) =>
    (await fetch(`${server.url}/v1/tasks?agentId=${agent.id}&${query}`, { headers: server.headers })).json();
  expect(await page('limit=2')).toMatchObject({
    items: [{ title: "o'clock NEEDLE" }, { title: '1000 needles' }],
    next: 2,
  });
  expect(await page('limit=2&offset=2')).toMatchObject({ items: [{ title: '100% needle' }], next: null });
  expect(await page('limit=many')).toMatchObject({ error: { code: 'validation' } });
});

test('deleting a task removes its folder and keeps its branch', async ({ newTask, agent, scratch }) => {
  const path = scratch.repository();
  const task = await newTask({ repositories: [{ path }] });
  const { peer } = await agent.nextTurn();
  const { workspace } = await task.do('delete');
  await peer.closed;
  expect(existsSync(peer.cwd)).toBe(false);
  expect(git(path, 'worktree', 'list').split('\n')).toHaveLength(1);
  expect(git(path, 'branch', '--list', workspace.branch)).toBe(workspace.branch);
  expect(await failureOf(task.get())).toMatchObject({ code: 'not_found' });
});

test('a task whose chat began in Backlog still gets its description when it starts', async ({ newTask, agent }) => {
  const task = await newTask({ step: 'Backlog' });
  await task.send('Hello');
  const turn = await agent.nextTurn();
  await task.move('In progress');
  turn.end();
  expect((await agent.nextTurn()).text).toBe('Do it');
});

test('execution follows whichever agent took up work last', async ({ reviewed, agent }) => {
  await reviewed.chat('newAgent', { agentId: agent.id, text: 'Second opinion' });
  (await agent.nextTurn()).end();
  await reviewed.settled();
  await reviewed.send('Back to the first');
  expect((await reviewed.get()).execution).toBe('running');
});

test('tasks that name the same new repositories in opposite orders are all made', { tags: 'postgres' }, async ({
  newTask,
  scratch,
}) => {
  const pair = [1, 2].map(() => ({ path: scratch.repository() }));
  const made = await Promise.all(
    [0, 1, 0, 1, 0, 1].map((flip) => newTask({ step: 'Backlog', repositories: flip ? pair.toReversed() : pair })),
  );
  expect((await made[1].get()).repositories).toEqual((await made[0].get()).repositories.toReversed());
});

test('a page that follows a task skips nothing when others leave the list', async ({ newTask, server, agent }) => {
  const tasks = [];
  for (const title of ['a', 'b', 'c']) tasks.push(await newTask({ title, step: 'Backlog' }));
  const list = async (fields) => (await server.api.tasks.list.query({ agentId: agent.id, limit: 2, ...fields })).items;
  const [, { id, enteredStepAt }] = await list();
  await tasks[2].do('archive');
  expect(await list({ after: { id, enteredStepAt } })).toMatchObject([{ title: 'a' }]);
});

test('a query’s numbers and yes-or-no values are read from their text', async ({ server, newTask, agent }) => {
  const [archived, open] = [await newTask({ step: 'Backlog' }), await newTask({ step: 'Backlog' })];
  await archived.do('archive');
  const list = async (query) =>
    (await fetch(`${server.url}/v1/tasks?agentId=${agent.id}&${query}`, { headers: server.headers })).json();

  expect((await list('archived=true&limit=1')).items).toMatchObject([{ id: archived.id }]);
  expect((await list('archived=false&observed=false')).items).toMatchObject([{ id: open.id }]);
  expect((await list('observed=true')).items).toEqual([]);
  expect((await list('archived=perhaps')).error).toMatchObject({
    code: 'validation',
    message: expect.stringContaining('archived'),
  });
});
