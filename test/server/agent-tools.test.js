import { createHash } from 'node:crypto';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { PROJECT_HEADER } from '@/domain/local-api';
import { firstOwner } from '@/server/team/accounts';
import { createProject } from '@/server/team/projects';
import { apiClient, failureOf } from '../support/clients.js';
import { addFakeAgent } from '../support/fake-agent.js';
import { TaskHandle, TestServer } from '../support/harness.js';
import { Program } from '../support/program.js';
import { command, heldCheck, test } from '../support/proof.js';
import { writeFiles } from '../support/scratch.js';
import { addWorkflow, completes, on, works } from '../support/workflow.js';

const attentionOf = async (host, query = '') =>
  (await fetch(`${host.url}/v1/attention${query}`, { headers: host.headers })).json();

test('a task without a repository has tools, checks and artifacts', async ({ newTask, agent, scratch }) => {
  const task = await newTask({ repositories: [], checks: [{ kind: 'file', path: 'report.md', pattern: 'Findings' }] });
  const turn = await agent.nextTurn();
  const { cwd } = turn.peer;
  writeFiles(cwd, { 'report.md': '# Findings' });
  writeFiles(scratch.root, { secret: 'not yours' });
  symlinkSync(join(scratch.root, 'secret'), join(cwd, 'link'));
  for (const path of ['link', '../x', join(scratch.root, 'secret'), '.']) {
    expect((await turn.tool('record_artifact', { path })).code).toBe('validation');
  }
  expect((await turn.tool('record_artifact', { path: join(cwd, 'report.md') })).data).toMatchObject({
    path: 'report.md',
    sha256: createHash('sha256').update('# Findings').digest('hex'),
  });
  await turn.tool('task', { action: 'complete' });
  turn.end();
  const { sessions, ...settled } = await task.settled();
  expect(settled).toMatchObject({ state: 'completed', outcome: 'verified', workspace: { status: 'none' } });
  const artifact = (await task.receipt()).evidence.find(({ kind }) => kind === 'artifact');
  expect(artifact).toMatchObject({ source: 'observed', by: { agentId: agent.id, sessionId: sessions[0].id } });
});

test('recorded progress survives a reset of the context, and a claim gives at most reported', async ({
  server,
  newTask,
  agent,
}) => {
  const { id } = await addWorkflow(server, {
    Work: works,
    Again: { events: on('on_enter', 'reset_agent_context', 'auto_start_agent') },
  });
  const task = await newTask({ workflow: id });
  const first = await agent.nextTurn();
  expect((await first.tool('record_section', { status: 'completed', summary: 'x', next_step: 'y' })).error).toContain(
    'owner',
  );
  await first.tool('record_section', {
    status: 'completed',
    summary: 'Parser is done',
    next_step: 'Write the printer',
    owner: 'agent',
  });
  first.end();
  const second = await agent.nextTurn();
  expect(second.prompt[0].text).toContain('Parser is done Next, for agent: Write the printer');
  expect((await second.tool('task', { action: 'read' })).data).toMatchObject({
    description: 'Do it',
    progress: [{ summary: 'Parser is done' }],
  });
  expect(await task.receipt()).toMatchObject({
    axes: { outcome: 'reported' },
    next_step: { text: 'Write the printer', owner: 'agent' },
  });
});

test('an agent makes subtasks once, talks to them, and changes no other task', async ({ newTask, agent, server }) => {
  const stranger = await newTask({ step: 'Backlog' });
  const parent = await newTask();
  const turn = await agent.nextTurn();
  const create = async () =>
    (await turn.tool('task', { action: 'create_subtask', title: 'Part', text: 'Do a part' })).data.id;
  const child = new TaskHandle(server, await create());
  expect(await create()).toBe(child.id);
  (await agent.nextTurn()).end();
  await child.settled();
  await turn.tool('message_task', { taskId: child.id, text: 'Hurry' });
  expect((await agent.nextTurn()).text).toMatch(/not from a person.*Hurry/s);

  expect((await turn.tool('task', { action: 'close', taskId: stranger.id, text: 'No' })).code).toBe('forbidden');
  expect((await turn.tool('task', { action: 'close', taskId: child.id })).code).toBe('validation');
  expect(await turn.tool('task', { action: 'comment', text: 'x'.repeat(16_001) })).toMatchObject({
    code: 'validation',
    error: expect.stringContaining('16,000'),
  });
  expect((await turn.tool('task', { action: 'close', taskId: child.id, text: 'Not needed' })).data.state).toBe(
    'cancelled',
  );
  expect((await turn.tool('task', { action: 'list' })).data.items.map(({ id }) => id)).toContain(stranger.id);
  expect((await parent.get()).subtasks).toEqual({ total: 1, completed: 0, open: 0 });
});

test('an agent reaches no other project', { tags: 'postgres' }, async ({ newTask, agent, server, scratch }) => {
  const { id: ownerId } = await firstOwner(server.services.db);
  await server.services.log.commit((tx) => createProject(tx, 'Other', ownerId));
  const api = apiClient(server.url, {
    ...server.headers,
    [PROJECT_HEADER]: Buffer.from('Other').toString('base64url'),
  });
  const { id: taskId } = await TaskHandle.create({ api }, scratch, 'demo', { step: 'Backlog' });
  await newTask();
  const turn = await agent.nextTurn();
  const replies = [
    ...(await Promise.all(
      ['read', 'comment', 'complete', 'block', 'close'].map((action) =>
        turn.tool('task', { action, taskId, text: 'x' }),
      ),
    )),
    await turn.tool('message_task', { taskId, text: 'x' }),
  ];
  expect(replies.map(({ code }) => code)).toEqual(Array(6).fill('not_found'));
  expect(JSON.stringify(await turn.tool('task', { action: 'list' }))).not.toContain(taskId);
});

test('attention counts each task once, failures first, and its snapshot follows the classes alone', async ({
  scratch,
}) => {
  const server = await TestServer.start(scratch);
  const agent = await addFakeAgent(server, scratch);
  async function after(title, play, fields) {
    const task = await TaskHandle.create(server, scratch, agent.id, { title, ...fields });
    await play(await agent.nextTurn());
    await task.settled();
    return task;
  }
  const block = async (turn) => {
    await turn.tool('record_section', {
      status: 'blocked',
      summary: 'Stuck',
      blocker: 'Needs a key',
      next_step: 'Add the key',
      owner: 'Ada',
    });
    writeFiles(turn.peer.cwd, { 'new.txt': '' });
    turn.end();
  };
  const empty = await attentionOf(server);
  const both = await after('both', block, { checks: [command('false')] });
  const lost = await after('lost', (turn) => turn.peer.exit());
  const blocked = await after('blocked', block);
  await after('fine', (turn) => turn.end());

  const page = await attentionOf(server);
  expect(page).toMatchObject({
    total: 3,
    counts: { failed_check: 1, failed_step: 1, blocker: 1 },
    offset: 0,
    limit: 5,
  });
  expect(page.items).toMatchObject([
    { title: 'lost', attention: { kind: 'failed_step', next_step: null } },
    { title: 'both', attention: { kind: 'failed_check' } },
    { task_id: blocked.id, attention: { kind: 'blocker', summary: 'Needs a key', next_step: 'Add the key' } },
  ]);
  expect(await blocked.get()).toMatchObject({ state: 'blocked', outcome: 'blocked', step: 'In progress' });
  expect(await attentionOf(server, '?limit=1&offset=2')).toMatchObject({ total: 3, items: [{ title: 'blocked' }] });
  expect((await attentionOf(server, '?limit=51')).error.code).toBe('validation');

  await server.api.tasks.edit.mutate({ ...lost.ref, title: 'renamed' });
  await both.proof('run');
  await both.settled();
  expect(await attentionOf(server)).toMatchObject({ snapshot: page.snapshot, items: [{ title: 'renamed' }, {}, {}] });

  await lost.send('Again');
  (await agent.nextTurn()).end();
  await lost.settled();
  await both.do('delete');
  await blocked.do('archive');
  expect(await attentionOf(server)).toEqual(empty);
});

test('a project can take sign-offs and overrides from a browser only', { tags: 'postgres' }, async ({ scratch }) => {
  const server = await TestServer.start(scratch);
  const task = await TaskHandle.create(server, scratch, 'demo', { step: 'Backlog' });
  await server.api.project.saveSettings.mutate({ decidesInBrowserOnly: true });
  const refusals = [
    task.move('Done'),
    task.move('Done', { override: 'x' }),
    server.api.project.saveSettings.mutate({ decidesInBrowserOnly: false }),
    server.api.project.saveRepository.mutate({ path: scratch.repository(), protectedPaths: [] }),
  ];
  expect((await Promise.all(refusals.map(failureOf))).map(({ code }) => code)).toEqual(Array(4).fill('forbidden'));

  const account = {
    token: new URL(server.ownerLink).hash.slice(1),
    name: 'Ada',
    email: 'a@example.com',
    password: 'a long password',
  };
  const claimed = await fetch(`${server.url}/auth/claim`, { method: 'POST', body: JSON.stringify(account) });
  await apiClient(server.url, { cookie: claimed.headers.get('set-cookie').split(';')[0] }).tasks.move.mutate({
    ...task.ref,
    step: 'Done',
  });
  expect((await task.receipt()).decision).toMatchObject({ kind: 'sign_off', by: { name: 'Ada', channel: 'browser' } });
});

test('a check that a crash cut off runs again, and the task completes once', { tags: 'slow' }, async ({ scratch }) => {
  const program = await (await Program.create(scratch)).serve();
  const [agent, held] = [await addFakeAgent(program, scratch), await heldCheck(scratch)];
  const { name } = await addWorkflow(program, { Work: works, Done: completes });
  const flags = [
    '--agent',
    agent.id,
    '--title',
    'T',
    '--prompt',
    'P',
    '--workflow',
    name,
    '--check',
    JSON.stringify(held.check.argv),
  ];
  const { id } = await program.json('task', 'create', ...flags);
  const turn = await agent.nextTurn();
  writeFiles(turn.peer.cwd, { 'work.txt': '' });
  turn.end();
  const cutOff = await held.next();
  await program.kill();
  await program.serve();
  await cutOff.closed;
  (await held.next()).release();
  expect(await program.json('task', 'wait', id)).toMatchObject({ state: 'completed', outcome: 'verified' });
  expect(await program.json('receipt', id)).toMatchObject({
    task_id: id,
    evidence: [{ kind: 'check', status: 'passed' }, { kind: 'change' }],
  });
  expect((await program.run(['receipt', id])).stdout).toContain('Outcome: **verified**');
  expect((await program.json('task', 'create', ...flags, '--check', 'npm test')).error.message).toContain('JSON array');
  expect((await program.json('check', 'add', '--task', id, '--file', 'x')).items).toHaveLength(2);
  expect((await program.json('attention')).total).toBe(0);
});
