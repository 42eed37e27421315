import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect } from 'vitest';
import { newId } from '@/common/id';
import { listSessions } from '@/server/sessions/chat';
import { putMessage } from '@/server/sessions/transcript';
import { TranscriptWriter } from '@/server/sessions/transcript-writer';
import { failureOf } from '../support/clients.js';
import { IDLE_MS, test } from '../support/harness.js';

const isAsking = (task) => async () => (await task.get()).sessions[0].asking;

test('thoughts, text, plans and tool calls are stored in order', async ({ newTask, agent }) => {
  const task = await newTask();
  const turn = await agent.nextTurn();
  const entry = (status) => ({ entries: [{ content: 'Edit', priority: 'high', status }] });
  const diff = { type: 'diff', path: join(turn.peer.cwd, 'a.txt'), oldText: 'a\nb\n', newText: 'a\nc\n' };
  turn
    .update('agent_thought_chunk', { content: { type: 'text', text: 'Hmm' } })
    .update('plan', entry('pending'))
    .say('Hel')
    .say('lo')
    .update('tool_call', { toolCallId: '1', title: `Edit ${diff.path}`, kind: 'edit', content: [diff] })
    .update('tool_call', { toolCallId: '2', title: 'Never ends' })
    .update('tool_call_update', { toolCallId: '1', status: 'completed' })
    .update('plan', entry('completed'))
    .say('Bye')
    .end();
  await task.settled();
  expect((await task.transcript()).messages).toMatchObject([
    { position: 1, text: 'Do it', body: { kind: 'user' } },
    { position: 2, text: 'Hmm', body: { kind: 'thought' } },
    { position: 3, body: { kind: 'plan', entries: [{ text: 'Edit', status: 'completed' }] } },
    { position: 4, text: 'Hello', body: { kind: 'agent' } },
    {
      text: 'Edit a.txt',
      body: { status: 'completed', detail: { diffs: [{ path: 'a.txt', hunks: [{ lines: [' a', '-b', '+c'] }] }] } },
    },
    { text: 'Never ends', body: { status: 'unfinished' } },
    { position: 7, text: 'Bye' },
  ]);
  expect(await task.log({ before: 5, limit: 1 })).toEqual(['agent: Hello']);
});

test('NUL bytes, split characters, garbage and 10 MB of output lose nothing', async ({ newTask, agent, server }) => {
  const task = await newTask();
  const turn = await agent.nextTurn();
  const output = `\0${'0123456789'.repeat(1024 * 1024)}end`;
  turn.peer.socket.write('this is not JSON\n');
  turn.say('a\0b \ud83d').say('\ude00');
  turn.update('tool_call', {
    toolCallId: 'x\0',
    title: 'cat\0',
    status: 'completed',
    content: [{ type: 'content', content: { type: 'text', text: output } }],
  });
  turn.say('y'.repeat(450_000)).end();
  expect((await task.settled()).step).toBe('Review');

  const [, text, tool, ...long] = (await task.transcript()).messages;
  expect(text.text).toBe('a\uFFFDb 😀');
  expect(tool.body.detail.output).toHaveLength(8000);
  expect(long.map((message) => message.text.length)).toEqual([200_000, 200_000, 50_000]);
  const whole = await fetch(`${server.url}/files/${tool.body.detail.overflow.fileId}`, { headers: server.headers });
  expect(whole.headers.get('content-type')).toBe('text/plain; charset=utf-8');
  expect((await whole.text()) === output).toBe(true);
});

test('a method that was not advertised is answered with -32601', async ({ newTask, agent }) => {
  await newTask();
  const { peer, sessionId } = await agent.nextTurn();
  expect((await peer.request('fs/read_text_file', { sessionId, path: '/nowhere' })).error.code).toBe(-32601);
});

test('a permission request is settled once, by kind', { tags: 'postgres' }, async ({ newTask, agent }) => {
  const task = await newTask();
  const outcome = (await agent.nextTurn()).ask();
  await expect.poll(isAsking(task)).toBe(true);
  expect(await failureOf(task.chat('answer', { kind: 'allow_always' }))).toMatchObject({ code: 'validation' });
  const failures = await Promise.all([1, 2].map(() => failureOf(task.chat('answer', { kind: 'allow_once' }))));
  expect(failures.map((failure) => failure?.code).sort()).toEqual(['conflict', undefined]);
  expect(await outcome).toEqual({ outcome: 'selected', optionId: 'reject' });
  expect((await task.log()).at(-1)).toBe('notice: Permission: Write a file (Yes, by Owner)');
});

test('a permission request that outlives its turn becomes history', async ({ newTask, agent }) => {
  const task = await newTask();
  const turn = await agent.nextTurn();
  const outcome = turn.ask();
  turn.end();
  expect(await outcome).toEqual({ outcome: 'cancelled' });
  expect((await task.log()).at(-1)).toBe('notice: Permission: Write a file (expired)');
  expect(await failureOf(task.chat('answer', { kind: 'allow_once' }))).toMatchObject({ code: 'conflict' });
});

test('an open request holds off idle release', async ({ reviewed, agent, server }) => {
  const outcome = agent.turns[0].ask();
  await expect.poll(isAsking(reviewed)).toBe(true);
  server.clock.jump(2 * IDLE_MS);
  await reviewed.chat('answer', { kind: 'reject_once' });
  expect(await outcome).toEqual({ outcome: 'selected', optionId: 'allow' });
});

test('messages sent during a turn wait, can be edited, and go out in order, once', { tags: 'postgres' }, async ({
  newTask,
  agent,
}) => {
  const task = await newTask();
  const turn = await agent.nextTurn();
  const first = await task.send('first');
  const [second, retry] = await Promise.all([1, 2].map(() => task.send('second', { requestKey: 'k' })));
  const third = await task.send('third');
  expect(retry).toEqual(second);
  await task.chat('editQueued', { messageId: first.messageId, text: 'first, edited' });
  await task.chat('removeQueued', { messageId: third.messageId });
  expect(await task.queue()).toEqual(['first, edited', 'second']);

  turn.end();
  (await agent.nextTurn()).end();
  (await agent.nextTurn()).end();
  await task.settled();
  await task.send('second', { requestKey: 'k' });
  expect((await task.settled()).step).toBe('Review');
  expect(agent.prompts).toEqual(['Do it', 'first, edited', 'second']);
  expect(await failureOf(task.chat('editQueued', { messageId: first.messageId, text: 'late' }))).toMatchObject({
    code: 'conflict',
  });
});

test('Stop cancels the turn and its request, and does not move the task', async ({ newTask, agent }) => {
  const task = await newTask();
  const outcome = (await agent.nextTurn()).ask();
  await expect.poll(isAsking(task)).toBe(true);
  await task.chat('stop');
  expect(await outcome).toEqual({ outcome: 'cancelled' });
  expect(await task.settled()).toMatchObject({
    step: 'In progress',
    execution: 'cancelled',
    sessions: [{ state: 'waiting_for_input' }],
  });
  expect(await task.notices()).toEqual([['stopped', '']]);
});

test('an agent that ignores Stop for 5 s is ended, and the queue goes on in a new process', {
  tags: 'postgres',
}, async ({ newTask, agent, server }) => {
  const task = await newTask();
  const turn = await agent.nextTurn();
  await task.send('next');
  const ignored = agent.hold('session/cancel');
  await task.chat('stop');
  await ignored.reached;
  server.clock.jump(5000);
  await turn.peer.closed;
  const next = await agent.nextTurn();
  expect([next.text, next.sessionId, agent.processes.length]).toEqual(['next', turn.sessionId, 2]);
  expect(await task.notices()).toEqual([['stop_forced', '']]);
});

test('the deadline of an obeyed Stop cannot end the next turn', async ({ newTask, agent, server }) => {
  const task = await newTask();
  await agent.nextTurn();
  await task.send('next');
  await task.chat('stop');
  const next = await agent.nextTurn();
  server.clock.jump(5000);
  next.say('still here').end();
  expect((await task.settled()).step).toBe('Review');
  expect(agent.processes).toHaveLength(1);
});

test('an agent that dies loses its attempt, not its session', async ({ newTask, agent }) => {
  const task = await newTask();
  (await agent.nextTurn()).say('Half a sent').peer.exit();
  expect(await task.settled()).toMatchObject({
    step: 'In progress',
    execution: 'lost',
    sessions: [{ state: 'waiting_for_input' }],
  });
  expect(await task.log()).toEqual([
    'user: Do it',
    'agent: Half a sent',
    expect.stringContaining('It exited with code 3.'),
  ]);
  await task.send('Go on');
  (await agent.nextTurn()).end();
  expect(await task.settled()).toMatchObject({ step: 'Review', execution: 'finished' });
  expect(agent.prompts).toEqual(['Do it', 'Go on']);
});

test('the chosen mode and model are set again after every start', async ({ reviewed, agent, server }) => {
  await reviewed.chat('configure', { setting: 'model', value: 'large' });
  expect(await failureOf(reviewed.chat('configure', { setting: 'mode', value: 'wild' }))).toEqual({
    code: 'validation',
    message: 'The agent has no mode "wild". It offers: ask, auto, plan.',
  });
  server.clock.jump(IDLE_MS);
  await agent.processes[0].closed;
  await reviewed.chat('configure', { setting: 'mode', value: 'auto' });
  await reviewed.send('Again');
  await agent.nextTurn();
  expect(agent.paramsOf('session/set_model').map(({ modelId }) => modelId)).toEqual(['large', 'large']);
  expect(agent.paramsOf('session/set_mode').map(({ modeId }) => modeId)).toEqual(['auto']);
});

test('mentioned files go with the prompt', async ({ reviewed, agent }) => {
  const text = 'See @README.md, not @../../../server.lock';
  await reviewed.send(text);
  const { prompt, peer } = await agent.nextTurn();
  expect(prompt).toEqual([
    { type: 'text', text },
    { type: 'resource_link', name: 'README.md', uri: pathToFileURL(join(peer.cwd, 'README.md')).href },
  ]);
});

test('a write that the database rejects gives way to a notice, and the rest are stored', async ({
  reviewed,
  server,
}) => {
  const { db, log, logger } = server.services;
  const [session] = await listSessions(db, reviewed.id);
  const writer = new TranscriptWriter({ log, logger, clock: server.clock }, session);
  for (const text of ['Before', 'not \0 storable', 'After']) {
    writer.write(text, (chat) => putMessage(chat, { id: newId('message'), text, body: { kind: 'agent' } }));
  }
  await writer.close();
  expect((await reviewed.log()).slice(2)).toEqual([
    'agent: Before',
    expect.stringContaining('could not be stored'),
    'agent: After',
  ]);
});
