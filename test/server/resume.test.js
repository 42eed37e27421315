import { renameSync } from 'node:fs';
import { expect } from 'vitest';
import { failureOf } from '../support/clients.js';
import { refuse } from '../support/fake-agent.js';
import { IDLE_MS, test } from '../support/harness.js';

const stillDone = { state: 'completed', step: 'Done', outcome: 'reported' };

test('on an active task an idle agent is released, and the next message brings it back', async ({
  reviewed,
  agent,
  server,
}) => {
  server.clock.jump(IDLE_MS);
  await agent.processes[0].closed;
  expect(await reviewed.get()).toMatchObject({ execution: 'finished', sessions: [{ state: 'waiting_for_input' }] });
  await reviewed.send('Back');
  expect((await agent.nextTurn()).sessionId).toBe(agent.turns[0].sessionId);
  expect(await reviewed.get()).toMatchObject({ step: 'In progress', sessions: [{ followUp: false }] });
});

test('an idle release that is due while a turn runs does nothing', async ({ reviewed, agent, server }) => {
  await reviewed.send('Just in time');
  server.clock.jump(IDLE_MS);
  (await agent.nextTurn()).end();
  await reviewed.settled();
  expect(agent.processes).toHaveLength(1);
});

test('reading and following a completed chat never resume it', async ({ completed, agent, server, scratch }) => {
  const { sessionId } = await completed.transcript();
  await new Promise((onData) =>
    server.socket(scratch).api.chat.follow.subscribe({ ...completed.ref, sessionId }, { onData }),
  );
  await server.api.workspace.changes.query(completed.ref);
  await server.services.runtimes.drain();
  expect(await completed.settled()).toMatchObject({ sessions: [{ state: 'completed' }] });
  expect(agent.processes).toHaveLength(1);
});

test('Resume keeps the session and conversation, sends no prompt, and leaves the task done', async ({
  completed,
  agent,
}) => {
  const before = await completed.get();
  await completed.chat('resume');
  expect(await completed.settled()).toMatchObject({
    ...stillDone,
    execution: 'finished',
    sessions: [{ id: before.sessions[0].id, state: 'waiting_for_input', primary: true, followUp: false }],
  });
  expect(agent.paramsOf('session/resume')).toMatchObject([{ sessionId: agent.turns[0].sessionId }]);
  expect(agent.prompts).toEqual(['Do it']);

  await completed.send('Why?');
  const turn = await agent.nextTurn();
  expect(turn.prompt).toEqual([{ type: 'text', text: 'Why?' }]);
  turn.say('Because').end();
  expect(await completed.settled()).toMatchObject(stillDone);
  expect(await completed.log()).toEqual(['user: Do it', 'agent: Did it', 'user: Why?', 'agent: Because']);
  expect(await completed.steps()).toEqual(['In progress', 'Review', 'Done']);
});

test('Resumes and sends that race share one start', { tags: 'postgres' }, async ({ completed, agent }) => {
  const start = agent.hold('session/resume');
  await Promise.all([completed.chat('resume'), completed.chat('resume'), completed.send('Hi')]);
  await start.reached;
  await completed.chat('resume');
  start.release();
  (await agent.nextTurn()).end();
  await completed.settled();
  expect([agent.processes.length, agent.prompts]).toEqual([2, ['Do it', 'Hi']]);
});

test.for([
  ['stop', (task) => task.chat('stop')],
  ['end', (task) => task.chat('end')],
  ['archive', (task) => task.do('archive')],
])(
  'a later %s wins over a Resume, and keeps the queue',
  { tags: 'postgres' },
  async ([, interfere], { completed, agent, server }) => {
    const start = agent.hold('session/resume');
    await completed.send('Hi');
    const peer = await start.reached;
    await interfere(completed);
    start.release();
    await peer.closed;
    await server.services.runtimes.drain();
    expect(await completed.get()).toMatchObject({
      ...stillDone,
      execution: 'cancelled',
      sessions: [{ state: 'completed' }],
    });
    expect([agent.prompts, await completed.queue()]).toEqual([['Do it'], ['Hi']]);
  },
);

test('a later delete wins over a Resume', { tags: 'postgres' }, async ({ completed, agent }) => {
  const start = agent.hold('session/resume');
  await completed.send('Hi');
  const peer = await start.reached;
  await completed.do('delete');
  start.release();
  await peer.closed;
  expect(agent.prompts).toEqual(['Do it']);
});

test('an archived task takes no messages until it is unarchived', async ({ completed }) => {
  await completed.do('archive');
  expect(await failureOf(completed.chat('resume'))).toEqual({
    code: 'precondition',
    message: 'This task is archived. Unarchive it first.',
  });
  await completed.do('unarchive');
  expect((await completed.chat('resume')).state).toBe('starting');
});

test('what an older generation sends or does cannot touch the new one', async ({ newTask, agent }) => {
  const task = await newTask();
  const old = await agent.nextTurn();
  await task.chat('end');
  old.say('late chunk').end();
  await task.send('New life');
  await task.send('Waiting');
  old.peer.exit();
  await agent.nextTurn();
  expect(await task.log()).toEqual(['user: Do it', 'notice: Stopped.', 'user: New life']);
  expect([await task.states(), await task.queue()]).toEqual([['running'], ['Waiting']]);
});

test('with only session/load, the replay is discarded, even what comes after the reply', async ({
  completed,
  agent,
}) => {
  agent.capabilities = { loadSession: true };
  const replay = (peer, sessionId) =>
    peer.update(sessionId, 'agent_message_chunk', { content: { type: 'text', text: 'replayed' } });
  agent.handlers['session/load'] = ({ sessionId }, peer) => {
    replay(peer, sessionId);
    setImmediate(() => replay(peer, sessionId));
    return null;
  };
  await completed.send('Again');
  (await agent.nextTurn()).end();
  await completed.settled();
  expect(await completed.log()).toEqual(['user: Do it', 'agent: Did it', 'user: Again']);
});

test('a refused session/resume falls back to session/load', async ({ completed, agent }) => {
  agent.handlers['session/resume'] = refuse(-32601, 'Method not found');
  await completed.send('Again');
  expect((await agent.nextTurn()).sessionId).toBe(agent.turns[0].sessionId);
  expect(await completed.notices()).toEqual([]);
});

test.for([
  ['has lost the conversation', { loadSession: true }, 'No such session'],
  ['cannot reopen conversations', {}, 'It cannot reopen conversations.'],
])(
  'an agent that %s gets the transcript once, and the chat says so',
  async ([, capabilities, cause], { completed, agent, server }) => {
    agent.capabilities = capabilities;
    agent.handlers['session/load'] = refuse(-32002, 'No such session');
    for (const command of ['resume', 'end', 'resume']) {
      await completed.chat(command);
      await completed.settled();
    }
    expect(await completed.notices()).toEqual([['context_rebuilt', cause]]);

    // The debt outlives the runtime that incurred it.
    server.clock.jump(IDLE_MS);
    await expect.poll(completed.states).toEqual(['completed']);
    agent.capabilities = { sessionCapabilities: { resume: {} } };
    await completed.send('Remember?');
    await completed.send('And now?');
    const turn = await agent.nextTurn();
    expect(turn.prompt.map(({ text }) => text)).toEqual([
      expect.stringContaining('user: Do it\nagent: Did it\n'),
      'Remember?',
    ]);
    turn.end();
    expect((await agent.nextTurn()).prompt).toHaveLength(1);
  },
);

test('a failed resume shows its cause, keeps the queue, and is not retried', async ({ completed, agent, server }) => {
  const usual = agent.handlers['session/resume'];
  agent.handlers['session/resume'] = refuse(-32000, 'Authentication required');
  await completed.send('Hi');
  expect(await completed.settled()).toMatchObject({ ...stillDone, sessions: [{ state: 'completed' }] });
  expect(await completed.notices()).toEqual([['resume_failed', expect.stringContaining('is not signed in')]]);
  server.clock.jump(IDLE_MS);
  await server.services.runtimes.drain();
  expect([agent.processes.length, await completed.queue()]).toEqual([2, ['Hi']]);

  agent.handlers['session/resume'] = usual;
  await completed.chat('resume');
  expect(await agent.nextTurn()).toMatchObject({ text: 'Hi', sessionId: agent.turns[0].sessionId });
});

test('a missing workspace and a deleted profile are named', async ({ completed, agent, server }) => {
  const [path] = (await completed.get()).workspace.paths;
  renameSync(path, `${path}-moved`);
  await completed.chat('resume');
  expect((await completed.settled()).workspace.status).toBe('error');
  renameSync(`${path}-moved`, path);
  await server.api.agents.remove.mutate({ id: agent.id });
  await completed.chat('resume');
  expect(await completed.settled()).toMatchObject({ ...stillDone, sessions: [{ state: 'completed' }] });
  expect(await completed.notices()).toEqual([
    ['resume_failed', expect.stringMatching(/The checkout of \w+ is missing/)],
    ['resume_failed', expect.stringContaining(`no agent "${agent.id}"`)],
  ]);
});

test('a session resumed on an active task is a follow-up, and never drives the workflow', async ({
  reviewed,
  agent,
}) => {
  await reviewed.chat('end');
  await reviewed.send('A question');
  expect(await reviewed.get()).toMatchObject({ step: 'Review', sessions: [{ followUp: true }] });
  (await agent.nextTurn()).end();
  await reviewed.settled();
  expect(await reviewed.steps()).toEqual(['In progress', 'Review']);

  const { sessions } = await reviewed.move('In progress');
  expect(sessions).toMatchObject([{ primary: false }, { primary: true, followUp: false }]);
});

test('New agent shares the workspace, and sends go where they are addressed', async ({ completed, agent }) => {
  const [first] = (await completed.get()).sessions;
  const second = await completed.chat('newAgent', { agentId: agent.id });
  expect((await completed.settled()).sessions).toMatchObject([
    { state: 'completed', primary: true },
    { primary: false },
  ]);
  expect(agent.processes[1].cwd).toBe(agent.processes[0].cwd);

  expect((await completed.send('To the task')).sessionId).toBe(second.sessionId);
  (await agent.nextTurn()).end();
  expect((await completed.send('Pinned', { sessionId: first.id })).sessionId).toBe(first.id);
  (await agent.nextTurn()).end();
  expect((await completed.send('To the task again')).sessionId).toBe(first.id);
  expect(await completed.log({ sessionId: second.sessionId })).toEqual(['user: To the task']);
  expect(await completed.get()).toMatchObject(stillDone);
});

test('a session of another task cannot be addressed', async ({ reviewed, newTask }) => {
  const other = await newTask({ step: 'Backlog' });
  const { sessionId } = await reviewed.transcript();
  expect(await failureOf(other.send('Hi', { sessionId }))).toMatchObject({ code: 'not_found' });
});
