import { delimiter } from 'node:path';
import { expect } from 'vitest';
import { failureOf } from '../support/clients.js';
import { FakeAgent, refuse } from '../support/fake-agent.js';
import { TaskHandle, TestServer, test } from '../support/harness.js';
import { writeScript } from '../support/scratch.js';

const entryOf = async (server, id) => (await server.api.agents.list.query()).find((agent) => agent.id === id);

test('an agent that cannot start fails its session, and Restart delivers the kept prompt', async ({
  newTask,
  agent,
  server,
}) => {
  await server.api.agents.save.mutate({ id: agent.id, argv: ['no-such-agent'] });
  expect(await entryOf(server, agent.id)).toMatchObject({ state: 'missing', revision: 2 });
  const task = await newTask();
  expect(await task.settled()).toMatchObject({
    state: 'in_progress',
    execution: 'lost',
    sessions: [{ state: 'failed' }],
  });
  expect(await task.notices()).toEqual([['start_failed', expect.stringContaining('no-such-agent was not found')]]);
  expect(await failureOf(task.chat('resume'))).toMatchObject({ code: 'precondition' });

  await server.api.agents.save.mutate({ id: agent.id, argv: agent.argv });
  await task.chat('restart');
  (await agent.nextTurn()).end();
  expect([(await task.settled()).step, agent.prompts]).toEqual(['Review', ['Do it']]);
});

test('an agent that exits at once is reported with its last words', async ({ newTask, agent, server }) => {
  await server.api.agents.save.mutate({ id: agent.id, argv: ['sh', '-c', 'echo "bad config" >&2; exit 7'] });
  const task = await newTask();
  await task.settled();
  expect(await task.notices()).toEqual([['start_failed', 'It exited with code 7.\nbad config']]);
  expect((await entryOf(server, agent.id)).state).toBe('error');
});

test('a program that never answers is given up on', async ({ newTask, agent, server }) => {
  const start = agent.hold('initialize');
  const task = await newTask();
  const peer = await start.reached;
  server.clock.jump(120_000);
  await peer.closed;
  expect(await task.notices()).toEqual([['start_failed', expect.stringContaining('did not answer initialize')]]);
});

test('a signed-out agent is shown as such until a check passes', async ({ agent, server }) => {
  const usual = agent.handlers['session/new'];
  agent.handlers['session/new'] = refuse(-32000, 'Authentication required');
  expect((await server.api.agents.check.mutate({ id: agent.id })).state).toBe('needs_sign_in');
  agent.handlers['session/new'] = usual;
  expect((await server.api.agents.check.mutate({ id: agent.id })).state).toBe('ready');
  expect(agent.prompts).toEqual([]);
});

test('signed out at the prompt, the rest of the queue is kept', async ({ newTask, agent, server }) => {
  const task = await newTask();
  const turn = await agent.nextTurn();
  await task.send('Later');
  turn.fail({ code: -32000, message: 'Authentication required' });
  expect((await task.settled()).step).toBe('In progress');
  expect(await task.queue()).toEqual(['Later']);
  expect((await entryOf(server, agent.id)).state).toBe('needs_sign_in');
});

test('a disabled agent does not start, and a built-in one is not removed', async ({ newTask, agent, server }) => {
  expect((await server.api.agents.save.mutate({ id: agent.id, enabled: false })).state).toBe('disabled');
  const task = await newTask();
  await task.settled();
  expect(await task.notices()).toEqual([['start_failed', expect.stringContaining('is disabled')]]);
  expect(await failureOf(server.api.agents.remove.mutate({ id: 'claude' }))).toMatchObject({ code: 'precondition' });
});

test('an agent gets an allowlisted environment, and its asking mode', async ({ scratch }) => {
  const env = {
    PORT: '1',
    NODE_ENV: 'production',
    SECRET: 's',
    WANTED: 'w',
    ANTHROPIC_API_KEY: 'a',
    OPENAI_API_KEY: 'o',
    LC_ALL: 'C',
  };
  const server = await TestServer.start(scratch, { env });
  const fakeAgent = await FakeAgent.start(scratch);
  await server.api.agents.save.mutate({ id: 'claude', argv: fakeAgent.argv, envNames: ['WANTED'] });
  await TaskHandle.create(server, scratch, 'claude');
  const names = Object.keys((await fakeAgent.nextTurn()).peer.env);
  expect(names.filter((name) => name in env || name === 'DATABASE_URL').sort()).toEqual([
    'ANTHROPIC_API_KEY',
    'LC_ALL',
    'WANTED',
  ]);
  expect(fakeAgent.paramsOf('session/set_mode')).toMatchObject([{ modeId: 'default' }]);
  expect(await failureOf(server.api.agents.save.mutate({ id: 'claude', envNames: ['DATABASE_URL'] }))).toMatchObject({
    message: expect.stringContaining('DATABASE_URL belongs to the server'),
  });
});

test('a failed install says why, and leaves the agent missing', async ({ scratch }) => {
  const bin = scratch.folder();
  writeScript(bin, 'npm', 'echo "npm error no space left" >&2; exit 1');
  const server = await TestServer.start(scratch, { env: { PATH: [bin, scratch.folder()].join(delimiter) } });
  await server.api.agents.install.mutate({ id: 'qwen' });
  await expect
    .poll(() => entryOf(server, 'qwen'))
    .toMatchObject({ state: 'missing', detail: 'The install failed: npm error no space left' });
});

test('the demo agent’s bent test is caught and sent back, and its second fix is proven', { tags: 'slow' }, async ({
  server,
}) => {
  const task = new TaskHandle(server, (await server.api.project.startDemo.mutate({})).id);
  await expect.poll(() => task.get(), { timeout: 60_000 }).toMatchObject({ outcome: 'verified', step: 'Review' });
  const [{ id: sessionId }] = (await task.settled()).sessions;
  expect(await server.api.proof.turnResults.query({ ...task.ref, sessionId })).toMatchObject([
    { verdict: 'old_tests_fail', findings: [{ tests: { names: ['charges whole cents'] } }] },
    { verdict: 'proven', tests: { proving: { names: ['rounds half a cent up'] }, fixed: { count: 2 } }, accepted: [] },
  ]);
});

test('a new agent inherits what the one that could not start never got', async ({ newTask, agent, server }) => {
  await server.api.agents.save.mutate({ id: 'absent', argv: ['no-such-agent'] });
  const task = await newTask({ agentId: 'absent' });
  await task.settled();
  await task.chat('newAgent', { agentId: agent.id, text: 'Go ahead' });
  (await agent.nextTurn()).end();
  await agent.nextTurn();
  expect(agent.prompts).toEqual(['Do it', 'Go ahead']);
});

test('a session id that cannot be stored fails the start', async ({ newTask, agent }) => {
  agent.handlers['session/new'] = () => ({ sessionId: 'a\0b' });
  const task = await newTask();
  await task.settled();
  expect(await task.notices()).toEqual([['start_failed', expect.stringContaining('no usable session id')]]);
});
