import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { expect } from 'vitest';
import { processTable } from '@/host/process/process-table';
import { FakeAgent } from '../support/fake-agent.js';
import { test as base, TaskHandle } from '../support/harness.js';
import { contentOf, workspaceOf } from '../support/kept-workspace.js';
import { Program } from '../support/program.js';
import { holdNextCheck } from '../support/restore-barrier.js';
import { writeFiles } from '../support/scratch.js';

const test = base.extend({
  async world({ scratch }, use) {
    const agent = await FakeAgent.start(scratch);
    const program = await (await Program.create(scratch)).serve();
    await program.api.agents.save.mutate({ id: 'fake', argv: agent.argv });
    await use({ agent, program, newTask: () => TaskHandle.create(program, scratch, 'fake') });
  },
});

test('a killed server loses nothing that it accepted, and repeats nothing', { tags: 'postgres' }, async ({
  world: { agent, program, newTask },
}) => {
  const done = await newTask();
  (await agent.nextTurn()).say('Did it').end();
  await done.settled();
  await done.move('Done');

  const cutOff = await newTask();
  (await agent.nextTurn()).say('Half').ask();
  await expect.poll(async () => (await cutOff.get()).sessions[0].asking).toBe(true);

  const queued = await newTask();
  await agent.nextTurn();
  await queued.send('Queued', { requestKey: 'k' });

  const start = agent.hold('initialize');
  const starting = await newTask();
  await start.reached;

  const orphans = [...agent.processes];
  await program.kill();
  await program.serve();
  expect(await Promise.all(orphans.map(({ pid }) => processTable.inspect(pid)))).toEqual([null, null, null, null]);

  expect(await done.get()).toMatchObject({
    state: 'completed',
    execution: 'finished',
    sessions: [{ state: 'completed' }],
  });
  expect(await cutOff.get()).toMatchObject({
    step: 'In progress',
    execution: 'lost',
    sessions: [{ state: 'waiting_for_input', asking: false }],
  });
  expect(await cutOff.log()).toEqual([
    'user: Do it',
    'agent: Half',
    expect.stringContaining('(expired)'),
    expect.stringContaining('interrupted'),
  ]);

  await queued.send('Queued', { requestKey: 'k' });
  for (const _ of [queued, starting]) (await agent.nextTurn()).end();
  expect([(await queued.settled()).step, (await starting.settled()).step]).toEqual(['Review', 'Review']);
  expect(agent.prompts.slice(3).sort()).toEqual(['Do it', 'Queued']);
  expect(agent.processes).toHaveLength(6);

  await done.send('Still there?');
  expect((await agent.nextTurn()).sessionId).toBe(agent.turns[0].sessionId);
  expect((await done.get()).state).toBe('completed');
});

test('SIGTERM ends the agents, and keeps what they had said', async ({ world: { agent, program, newTask } }) => {
  const task = await newTask();
  const turn = await agent.nextTurn();
  await turn.say('One').say(' two').peer.request('x/barrier', {});
  expect(await program.kill('SIGTERM')).toMatchObject({
    exitCode: 0,
    stderr: expect.not.stringMatching(/"level":[456]0|Error/),
  });
  expect(await processTable.inspect(turn.peer.pid)).toBeNull();
  await program.serve();
  expect(await task.log()).toEqual(['user: Do it', 'agent: One two', expect.stringContaining('interrupted')]);
});

test('a shutdown answers the request that has begun, and a second signal does not cut it short', async ({
  world: { program },
}) => {
  const begun = request(`${program.url}/auth/sign-in`, { method: 'POST', headers: { expect: '100-continue' } });
  await once(begun, 'continue');
  program.server.kill('SIGINT');
  await expect.poll(() => fetch(`${program.url}/healthz`).catch(() => 'refused')).toBe('refused');
  const ended = program.kill('SIGINT');
  const [response] = await once(begun.end('not JSON'), 'response');
  expect(response.resume().statusCode).toBe(400);
  expect((await ended).exitCode).toBe(0);
});

test('a killed server leaves no shell, and finishes the archive and the set-up that it had begun', {
  tags: 'postgres',
}, async ({ world, scratch }) => {
  const { agent, program, newTask } = world;
  const archiving = await newTask();
  const { cwd } = (await agent.nextTurn()).peer;
  writeFiles(cwd, { 'work.txt': 'work' });

  const path = scratch.repository();
  await program.api.project.saveRepository.mutate({
    path,
    setupCommand: 'if [ -e begun ]; then touch ended; else touch begun; sleep 600; fi',
  });
  const settingUp = await TaskHandle.create(program, scratch, 'fake', { repositories: [{ path }] });
  await expect.poll(async () => existsSync(`${(await settingUp.get()).workspace.paths[0]}/begun`)).toBe(true);

  const withShell = await newTask();
  (await agent.nextTurn()).end();
  await withShell.settled();
  const shell = await workspaceOf(withShell);
  await program.api.terminal.type.mutate({ ...shell.address, data: 'echo $$ > pid.new; mv pid.new pid\n' });
  await expect.poll(() => existsSync(join(shell.path, 'pid'))).toBe(true);

  const held = holdNextCheck(cwd);
  archiving.do('archive').catch(() => {});
  const release = await held;
  await program.kill();
  await release().catch(() => {});
  await program.serve();

  await expect.poll(() => processTable.inspect(Number(contentOf(shell.path, 'pid')))).toBeNull();
  expect([(await archiving.get()).workspace.status, existsSync(cwd)]).toEqual(['archived', false]);
  await archiving.do('unarchive');
  expect(contentOf(cwd, 'work.txt')).toBe('work');
  expect(existsSync(join((await agent.nextTurn()).peer.cwd, 'ended'))).toBe(true);
});
