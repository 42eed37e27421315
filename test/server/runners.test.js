import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect } from 'vitest';
import { WebSocket } from 'ws';
import { installation } from '@/common/installation';
import { Calls } from '@/host/link/calls';
import { Link } from '@/host/link/link';
import { runners as runnerRows } from '@/server/db/schema/runners';
import { bearer, failureOf } from '../support/clients.js';
import { ManualClock } from '../support/clock.js';
import { quiz, runTests, shell } from '../support/proof.js';
import { RunnerProgram } from '../support/runner-program.js';
import { listedRunner, test, workspaceOf } from '../support/runner-tasks.js';
import { git, writeFiles } from '../support/scratch.js';

const dial = (server, token, version = installation.version) =>
  new WebSocket(`${server.url}/runner`, { headers: { ...bearer(token), 'x-taskproof-version': version } });

async function refusalOf(socket) {
  const [, response] = await once(socket, 'unexpected-response');
  return { status: response.statusCode, message: JSON.parse(await text(response)).error.message };
}

test('a task is worked on, verified and merged with none of its files on the server', async ({
  server,
  scratch,
  agent,
  addRunner,
  newTask,
}) => {
  const runner = await addRunner();
  const path = scratch.repository({ ...quiz, '.gitignore': '.env\n' });
  writeFiles(path, { '.env': 'KEY=1\n' });
  await server.api.project.saveRepository.mutate({ path, runsOn: { kind: 'runner', label: runner.label } });
  const task = await newTask({ repositories: [{ path }], checks: [runTests] });

  const turn = await agent.nextTurn();
  const { cwd, env } = turn.peer;
  expect(cwd.startsWith(runner.folder)).toBe(true);
  expect(readFileSync(join(cwd, '.env'), 'utf8')).toBe('KEY=1\n');
  expect(env).toMatchObject({ HOME: runner.options.env.HOME, TASKPROOF_SESSION_URL: runner.line.url });
  expect(await turn.tool('step_complete', { summary: 'Answered' })).toMatchObject({ ok: true });
  writeFiles(cwd, { 'answer.txt': '42\n' });
  turn.end();

  await expect.poll(async () => (await task.receipt()).verdict).toBe('verified');
  await server.api.workspace.merge.mutate({ ...task.ref, message: 'Answer' });
  expect(git(path, 'show', 'main:answer.txt')).toBe('42');
  expect(['workspaces', 'scratch'].filter((name) => existsSync(join(server.dataDir, name)))).toEqual([]);
  expect(await runner.listed()).toMatchObject({ status: 'connected', workspaces: 1, load: { agents: { busy: 1 } } });

  await task.do('delete');
  await expect.poll(() => readdirSync(join(runner.folder, 'workspaces'))).toEqual([]);
  expect(git(path, 'for-each-ref', 'refs/taskproof')).toBe('');
});

test('a check that is sent ahead of its checkout runs once, on the set-up that its files need', async ({
  server,
  scratch,
  agent,
  addRunner,
  newTask,
}) => {
  const { label } = await addRunner();
  const runs = join(scratch.folder(), 'runs');
  const path = scratch.repository({ '.gitignore': 'deps\n', 'yarn.lock': 'one', 'note.txt': 'base' });
  await server.api.project.saveRepository.mutate({ path, setupCommand: 'cp yarn.lock deps' });
  const check = shell(`echo "$(cat note.txt) $(cat deps)" >> ${runs}; echo spoilt > deps`);
  const task = await newTask({ repositories: [{ path }], runnerLabel: label, checks: [check] });

  // The third needs another set-up, so the runner refuses the folder that the server counted on.
  for (const files of [{ 'note.txt': 'a' }, { 'note.txt': 'b' }, { 'note.txt': 'c', 'yarn.lock': 'two' }]) {
    const turn = await agent.nextTurn();
    writeFiles(turn.peer.cwd, files);
    turn.end();
    await task.settled();
    expect((await task.receipt()).checks).toMatchObject([{ status: 'passed' }]);
    await task.send('Go on');
  }
  expect(readFileSync(runs, 'utf8').trim().split('\n').sort()).toEqual(['a one', 'b one', 'base one', 'c two']);
});

test('work goes to the least busy runner with the label, waits for its slots, and spares one that drains', {
  tags: 'postgres',
}, async ({ server, agent, addRunner, newTask }) => {
  const labels = ['shared'];
  const [one, two, other] = [
    await addRunner({ labels, maxAgents: 1 }),
    await addRunner({ labels, maxAgents: 1 }),
    await addRunner(),
  ];
  const placeOf = async (task) => (await workspaceOf(task)).placement?.id;
  const first = await Promise.all([newTask({ runnerLabel: 'Shared' }), newTask({ runnerLabel: 'shared' })]);
  const turns = [await agent.nextTurn(), await agent.nextTurn()];
  expect((await Promise.all(first.map(placeOf))).sort()).toEqual([one.id, two.id].sort());

  await server.api.runners.edit.mutate({ id: one.id, isDraining: true });
  const third = await newTask({ runnerLabel: 'shared' });
  await expect.poll(async () => (await two.listed()).load.agents).toEqual({ slots: 1, busy: 1, waiting: 1 });
  for (const turn of turns) turn.end();
  expect((await agent.nextTurn()).peer.cwd.startsWith(two.folder)).toBe(true);
  expect([await placeOf(third), (await other.listed()).workspaces]).toEqual([two.id, 0]);
});

test('a task for which no runner is there says so, and starts once one is', async ({ agent, addRunner, newTask }) => {
  const runner = await addRunner();
  await runner.stop();
  const task = await newTask({ runnerLabel: runner.label });
  await expect
    .poll(task.notices)
    .toEqual([['start_failed', 'No runner that this task may use is connected. Put that right, then retry.']]);
  expect((await workspaceOf(task)).attempt.failure).toMatchObject({ cause: 'no_runner', retryable: true });

  await runner.start();
  await task.host.api.workspace.restore.mutate({ ...task.ref, sendsFirstPrompt: true });
  expect((await agent.nextTurn()).text).toBe('Do it');
});

test('a label, a name or an image that cannot be used is refused with its cause', async ({
  server,
  scratch,
  addRunner,
  newTask,
}) => {
  const { label, name } = await addRunner();
  const messageOf = async (call) => (await failureOf(call)).message;
  const { runners, project } = server.api;
  const path = scratch.repository();
  await project.saveRepository.mutate({ path, runsOn: { kind: 'container', image: 'taskproof' } });

  expect(await messageOf(newTask({ runnerLabel: 'gpu' }))).toBe(
    'runnerLabel: is the label of no runner of this project',
  );
  expect(await messageOf(newTask({ runnerLabel: label, repositories: [] }))).toMatch('needs a task with a repository');
  expect(await messageOf(newTask({ runnerLabel: label, repositories: [{ path }] }))).toMatch('runs in containers');
  expect(await messageOf(runners.add.mutate({ name: name.toUpperCase() }))).toBe('name: is the name of another runner');
  expect(await messageOf(runners.add.mutate({ name: 'New', labels: ['two words'] }))).toMatch('labels.0: must be');
  const asOption = { kind: 'container', image: '--privileged' };
  expect(await messageOf(project.saveRepository.mutate({ path, runsOn: asOption }))).toMatch('must name an image');

  const task = await newTask({ repositories: [{ path }] });
  await expect.poll(async () => (await workspaceOf(task)).attempt?.failure?.cause).toBe('no_engine');
});

test('an agent that the server lacks can be chosen, and one that the runner lacks is named', async ({
  server,
  addRunner,
  newTask,
}) => {
  const { label } = await addRunner();
  const saved = await server.api.agents.save.mutate({ id: 'absent', argv: ['no-such-agent'] });
  expect(saved.state).toBe('elsewhere');
  const task = await newTask({ agentId: 'absent', runnerLabel: label });
  await expect
    .poll(task.notices)
    .toEqual([['start_failed', expect.stringContaining('"no-such-agent" is not on the PATH')]]);
});

test('a wrong token or another version is turned away, and the program says why', async ({ server, scratch }) => {
  const added = await server.api.runners.add.mutate({ name: 'Old' });
  expect(await refusalOf(dial(server, server.services.authenticator.localToken))).toMatchObject({ status: 401 });
  expect(await refusalOf(dial(server, added.token, '0.0.9'))).toEqual({
    status: 412,
    message: `This runner has Taskproof 0.0.9, and the server has ${installation.version}. Install the same on both.`,
  });
  expect(await listedRunner(server, added.id)).toMatchObject({ status: 'new', refusedVersion: '0.0.9' });
  // Nor is a runner's token one for the API.
  expect((await fetch(`${server.url}/trpc/runners.list`, { headers: bearer(added.token) })).status).toBe(401);

  const program = new RunnerProgram(scratch, server.url, added).start();
  await expect.poll(() => listedRunner(server, added.id)).toMatchObject({ status: 'connected', refusedVersion: null });
  await server.api.runners.revoke.mutate({ id: added.id });
  const { exitCode, stderr } = await program.process;
  expect([exitCode, stderr.split('\n').at(-1)]).toEqual([
    1,
    'taskproof: The server knows no runner with this token. It is wrong, or was revoked.',
  ]);
});

test('a runner can neither speak for another’s workspace, nor take a token that is in use', async ({
  server,
  agent,
  addRunner,
  newTask,
}) => {
  const honest = await addRunner();
  const task = await newTask({ runnerLabel: honest.label });
  const turn = await agent.nextTurn();
  const { id: workspaceId } = await workspaceOf(task);
  const [{ projectId }] = await server.services.db.select().from(runnerRows);

  async function greet(token) {
    const socket = dial(server, token);
    await once(socket, 'open');
    const { machine } = await honest.listed();
    const facts = { ...machine, node: '/node', installation: '/taskproof', serverUrl: server.url, toolchain: '' };
    socket.send(JSON.stringify({ link: null, facts }));
    return socket;
  }
  expect((await once(await greet(honest.token), 'close'))[0]).toBe(4001);

  const other = await server.api.runners.add.mutate({ name: 'Other' });
  const socket = await greet(other.token);
  await once(socket, 'message');
  const link = new Link(new ManualClock(0), { onMessage: (message) => calls.receive(message), onDetached() {} });
  const calls = new Calls({ side: 'runner', handlers: {}, mostIncoming: 0, send: (message) => link.send(message) });
  link.attach(socket, 0);
  const destination = 'example.com:443';
  const asked = {
    sandboxSettings: { projectId },
    askForHost: { workspaceId, destination },
    refusedHost: { workspaceId, refusal: { destination, reason: 'not_listed' } },
    gateway: { launchId: 0 },
  };
  for (const [operation, args] of Object.entries(asked)) {
    await expect(calls.start(operation, args).result).rejects.toThrow('That is not this runner’s work.');
  }

  link.send(Buffer.from('nonsense'));
  await once(socket, 'close');
  turn.say('Still here').end();
  await task.settled();
  expect(await task.log()).toEqual(['user: Do it', 'agent: Still here']);
});
