import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { RUNNER_LEASE_MS, SERVER_LEASE_MS } from '@/host/link/handshake';
import { addFakeAgent } from '../support/fake-agent.js';
import { TaskHandle } from '../support/harness.js';
import { Program } from '../support/program.js';
import { heldCheck } from '../support/proof.js';
import { RunnerProgram } from '../support/runner-program.js';
import { test as base, listedRunner, workspaceOf } from '../support/runner-tasks.js';
import { graph, planOf, ScheduleHandle } from '../support/runs.js';
import { writeFiles } from '../support/scratch.js';

const test = base.extend({
  /** A task on a runner, in its second turn. The first wrote `first.txt`, and this one has written `open.txt`. */
  async working({ addRunner, newTask, agent }, use) {
    const runner = await addRunner();
    const task = await newTask({ runnerLabel: runner.label });
    const first = await agent.nextTurn();
    writeFiles(first.peer.cwd, { 'first.txt': 'one\n' });
    first.say('Wrote the first').end();
    await task.settled();
    await task.send('Go on');
    const turn = await agent.nextTurn();
    writeFiles(turn.peer.cwd, { 'open.txt': 'two\n' });
    await use({ runner, task, turn, cwd: turn.peer.cwd });
  },
});

const failureOn = async (task) => (await workspaceOf(task)).attempt?.failure;

test('a partition in the middle of a turn heals with nothing lost or repeated', async ({ working, agent }) => {
  const { runner, task, turn, cwd } = working;
  const { line } = runner;
  turn.say('one ');
  await expect.poll(async () => (await task.log()).at(-1)).toBe('agent: one ');

  line.silence();
  turn.say('two ');
  await expect.poll(() => line.swallowed.up).toBeGreaterThan(100);
  line.cut();
  await expect.poll(runner.status).toBe('reconnecting');
  await task.send('Queued meanwhile');
  expect((await task.receipt()).task_id).toBe(task.id);
  turn.say('three').end();
  line.mend();

  // Now the runner gets the next prompt, and the server does not hear that it did.
  const next = await agent.nextTurn();
  line.silence('up');
  next.say('four').end();
  await expect.poll(() => line.swallowed.up).toBeGreaterThan(400);
  line.mend();

  await expect
    .poll(async () => (await task.log()).slice(2))
    .toEqual(['user: Go on', 'agent: one two three', 'user: Queued meanwhile', 'agent: four']);
  await task.settled();
  expect([agent.prompts, agent.processes.length]).toEqual([['Do it', 'Go on', 'Queued meanwhile'], 1]);
  expect([await task.notices(), readdirSync(cwd).sort()]).toEqual([[], ['.git', 'README.md', 'first.txt', 'open.txt']]);
});

test('a destroyed runner’s task goes on elsewhere from its last snapshot, while everyone watches', {
  tags: 'postgres',
}, async ({ server, scratch, working, agent, addRunner }) => {
  const { runner, task, turn } = working;
  const spare = await addRunner();
  const { id } = await workspaceOf(task);
  const seen = [];
  await new Promise((following) => {
    const onData = ({ data }) => following() ?? (data.event?.workspace?.id === id && seen.push(data.event.workspace));
    server.socket(scratch).api.project.follow.subscribe({}, { onData });
  });

  runner.line.cut();
  await expect.poll(runner.status).toBe('reconnecting');
  runner.clock.jump(RUNNER_LEASE_MS);
  await turn.peer.closed;
  await runner.stop();
  rmSync(runner.folder, { recursive: true });
  server.clock.jump(SERVER_LEASE_MS);

  await expect.poll(() => failureOn(task)).toMatchObject({ cause: 'runner_lost', recreatable: true });
  await expect.poll(task.states).toEqual(['waiting_for_input']);
  expect(await task.notices()).toContainEqual(['runner_lost', '']);

  agent.handlers['session/resume'] = agent.handlers['session/load'] = () =>
    Promise.reject({ code: -32002, message: 'No such conversation' });
  const recreated = await server.api.workspace.recreate.mutate(task.ref);
  expect(recreated).toMatchObject({ status: 'ready', placement: { id: spare.id }, notes: [{ kind: 'left_behind' }] });
  await expect
    .poll(() => [...new Set(seen.map(({ status, placement }) => `${status} ${placement.name}`))])
    .toEqual([`error ${runner.name}`, `pending ${spare.name}`, `ready ${spare.name}`]);

  await task.send('Again');
  const { peer, prompt } = await agent.nextTurn();
  expect([peer.cwd, readdirSync(peer.cwd).sort()]).toEqual([recreated.paths[0], ['.git', 'README.md', 'first.txt']]);
  expect(prompt[0].text).toContain('Wrote the first');
  expect(agent.prompts).toEqual(['Do it', 'Go on', 'Again']);
});

test('what a scheduled run’s nodes wrote outlasts their runner too', async ({ server, scratch, agent, addRunner }) => {
  const runner = await addRunner();
  const path = scratch.repository();
  await server.api.project.saveRepository.mutate({ path, runsOn: { kind: 'runner', label: runner.label } });
  const schedule = await ScheduleHandle.create(server, planOf(path, graph(agent.id, { write: [] })));
  const turn = await agent.nextTurn();
  writeFiles(turn.peer.cwd, { 'report.txt': 'written\n' });
  turn.say('Done').end();
  const { workTaskId: taskId } = await schedule.reaches('succeeded');

  await addRunner();
  await server.api.runners.revoke.mutate({ id: runner.id });
  await expect(server.api.workspace.restore.mutate({ taskId })).rejects.toThrow('was revoked');
  const { paths } = await server.api.workspace.recreate.mutate({ taskId });
  expect(paths[0].startsWith(runner.folder)).toBe(false);
  expect(readFileSync(join(paths[0], 'report.txt'), 'utf8')).toBe('written\n');
});

test('what a runner sends after the server gave it up is dropped, and its files serve again', async ({
  server,
  working,
  agent,
}) => {
  const { runner, task, turn, cwd } = working;
  runner.line.cut();
  await expect.poll(runner.status).toBe('reconnecting');
  turn.say('Too late').end();
  server.clock.jump(SERVER_LEASE_MS);
  await expect.poll(() => failureOn(task)).toMatchObject({ cause: 'runner_lost', retryable: true });

  runner.line.mend();
  await turn.peer.closed;
  await expect.poll(async () => (await workspaceOf(task)).status).toBe('idle');
  await task.send('Again');
  expect((await agent.nextTurn()).peer.cwd).toBe(cwd);
  expect(readFileSync(join(cwd, 'open.txt'), 'utf8')).toBe('two\n');
  expect(await task.log()).not.toContain('agent: Too late');
});

test('revoking a runner ends its work, and its tasks say so and can be deleted', async ({ server, working }) => {
  const { runner, task, turn } = working;
  await server.api.runners.revoke.mutate({ id: runner.id });
  await turn.peer.closed;
  await expect(runner.running.stopped).rejects.toThrow('was revoked');
  await expect.poll(() => failureOn(task)).toMatchObject({ cause: 'runner_revoked', retryable: false });

  await expect(server.api.workspace.recreate.mutate(task.ref)).rejects.toThrow(/^No runner .* then recreate/);
  await task.do('delete');
  expect(await server.services.db.$client`select id from workspaces where placement->>'id' = ${runner.id}`).toEqual([]);
});

test('a task that is deleted while its runner is away loses its folder once that is back', async ({ working }) => {
  const { runner, task, cwd } = working;
  await runner.stop();
  await task.do('delete');
  expect(existsSync(cwd)).toBe(true);
  await runner.start();
  await expect.poll(() => existsSync(cwd)).toBe(false);
});

test.for(['checkout', 'mirror'])(
  'a deleted %s is noticed, and made again on its runner',
  async (part, { server, working }) => {
    const { runner, task, turn, cwd } = working;
    turn.end();
    await task.settled();
    rmSync(part === 'checkout' ? cwd : join(runner.folder, 'mirrors'), { recursive: true });
    await expect
      .poll(() => server.api.workspace.restore.mutate(task.ref).catch(({ message }) => message))
      .toMatch('or recreate the workspace');
    expect(await server.api.workspace.recreate.mutate(task.ref)).toMatchObject({ status: 'ready', paths: [cwd] });
    expect(readFileSync(join(cwd, 'open.txt'), 'utf8')).toBe('two\n');
  },
);

test('a check whose runner is lost is an error that names that, and no failure of the work', async ({
  scratch,
  addRunner,
  newTask,
  agent,
}) => {
  const runner = await addRunner();
  const held = await heldCheck(scratch);
  const task = await newTask({ runnerLabel: runner.label, checks: [held.check] });
  const turn = await agent.nextTurn();
  writeFiles(turn.peer.cwd, { 'new.txt': 'new\n' });
  turn.end();
  const { closed } = await held.next();
  await runner.stop();
  await closed;
  await task.settled();
  const { evidence, verdict } = await task.receipt();
  expect(verdict).not.toBe('verified');
  expect(JSON.stringify(evidence)).toContain('The runner that holds this workspace does not answer.');
});

test('a check that a person asked for names its revoked runner too', async ({
  server,
  scratch,
  addRunner,
  newTask,
  agent,
}) => {
  const runner = await addRunner();
  const held = await heldCheck(scratch);
  const task = await newTask({ runnerLabel: runner.label, checks: [held.check] });
  (await agent.nextTurn()).end();
  await task.settled();
  await task.proof('run');
  await held.next();
  await server.api.runners.revoke.mutate({ id: runner.id });
  await task.settled();
  expect((await task.receipt()).checks).toMatchObject([
    { status: 'error', result: { detail: expect.stringContaining('was revoked') } },
  ]);
});

base(
  'killing the server or the runner leaves no agent, and the chat goes on',
  { tags: 'slow' },
  async ({ scratch }) => {
    const program = await (await Program.create(scratch)).serve();
    const added = await program.api.runners.add.mutate({ name: 'Box', labels: ['box'] });
    const runner = new RunnerProgram(scratch, program.url, added).start();
    const isConnected = async () => (await listedRunner(program, added.id)).status === 'connected';
    await expect.poll(isConnected).toBe(true);
    const agent = await addFakeAgent(program, scratch);
    const task = await TaskHandle.create(program, scratch, agent.id, { runnerLabel: 'box' });

    const first = await agent.nextTurn();
    await task.send('Queued');
    await program.kill();
    await program.serve();
    const second = await agent.nextTurn();
    expect([first.peer.socket.destroyed, second.text]).toEqual([true, 'Queued']);

    await task.send('Queued again');
    await runner.kill();
    runner.start();
    const third = await agent.nextTurn();
    expect([second.peer.socket.destroyed, third.text]).toEqual([true, 'Queued again']);

    writeFiles(third.peer.cwd, { 'cut-off.txt': 'kept\n' });
    expect((await program.kill('SIGTERM')).exitCode).toBe(0);
    await third.peer.closed;
    await program.serve();
    const [latest] = await program.api.workspace.snapshots.query(task.ref);
    expect(latest).toMatchObject({ label: 'Queued again', changed: true });
  },
);
