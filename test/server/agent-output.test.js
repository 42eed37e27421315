import { expect } from 'vitest';
import { test as base, TaskHandle } from '../support/harness.js';
import { graph, planOf, ScheduleHandle } from '../support/runs.js';

const test = base.extend({
  /** Makes a task whose agent the test plays, but which is read as a built-in one. */
  async taskOf({ server, scratch, agent }, use) {
    const made = [];
    await use(async (kind) => {
      await server.api.agents.save.mutate({ id: kind, argv: agent.argv });
      made.push(await TaskHandle.create(server, scratch, kind));
      return made.at(-1);
    });
    for (const task of made) await task.do('archive');
  },
});

const lineOf = (message) => JSON.stringify({ jsonrpc: '2.0', ...message });
const callsOf = async (task) => (await task.transcript()).messages.filter(({ body }) => body.kind === 'tool');
const prints = (data) => ({ toolCallId: 'c', _meta: { terminal_output_delta: { data } } });
const exits = (exit_code) => ({ toolCallId: 'c', status: 'completed', _meta: { terminal_exit: { exit_code } } });

test('other output costs no message, and an unknown kind of update is shown once in each turn', async ({
  newTask,
  agent,
}) => {
  const task = await newTask();
  const turn = await agent.nextTurn();
  const print = (text) => turn.peer.socket.write(text);
  print('\uFEFFLoading {"plugins"… ');
  turn.say('One');
  print(`${[0, 1, 2, 3, 4].map((id) => JSON.stringify({ id, result: 'logged' })).join('\r\n')}\r\n`);
  turn.say(' two').update('weather_update', { sky: 'blue' }).update('weather_update', { sky: 'grey' });
  print('\x1b[0m');
  turn.end();
  expect((await task.settled()).step).toBe('Review');
  expect((await task.log())[1]).toBe('agent: One two');

  await task.send('Again');
  (await agent.nextTurn()).update('weather_update', {}).end();
  await task.settled();
  expect(await task.notices()).toEqual([
    ['unknown_update', 'weather_update\n{"sky":"blue"}'],
    ['unknown_update', 'weather_update'],
  ]);
});

test('Codex’s error fails the turn, although it comes as text together with end_turn', async ({ taskOf, agent }) => {
  const task = await taskOf('codex');
  const turn = await agent.nextTurn();
  const updates = [
    { sessionUpdate: 'session_info_update', _meta: { codex: { threadStatus: { type: 'systemError' } } } },
    { sessionUpdate: 'agent_message_chunk', content: { type: 'text', text: '{"error":{"message":"No such model"}}' } },
  ].map((update) => lineOf({ method: 'session/update', params: { sessionId: turn.sessionId, update } }));
  // Without a newline, they are read only together with the reply.
  turn.peer.socket.write(updates.join(''));
  turn.end();
  expect((await task.settled()).step).toBe('In progress');
  expect(await task.notices()).toEqual([['turn_failed', 'No such model']]);
  expect(await task.log()).toHaveLength(2);
});

test('a command’s output reaches its call, also in a later turn', async ({ taskOf, agent, server }) => {
  const task = await taskOf('codex');
  const first = await agent.nextTurn();
  first.update('tool_call', { toolCallId: 'c', title: 'npm test', status: 'in_progress' });
  first.update('tool_call_update', prints('\x1b[32mfirst\x1b[0m\n')).end();
  await task.settled();
  expect(await callsOf(task)).toMatchObject([{ body: { detail: { output: 'first\n' } } }]);

  await task.send('Well?');
  const second = await agent.nextTurn();
  second.update('tool_call_update', prints(`${'x'.repeat(500_000)}last`)).update('tool_call_update', exits(3));
  second.end();
  await task.settled();
  const calls = await callsOf(task);
  expect(calls).toMatchObject([
    { text: 'npm test', body: { exitCode: 3, detail: { output: expect.stringMatching(/^…x+last$/) } } },
  ]);
  const whole = await fetch(`${server.url}/files/${calls[0].body.detail.overflow.fileId}`, { headers: server.headers });
  expect((await whole.text()).slice(0, 42)).toBe('[The first 19 characters were not kept.]\nx');
});

test('2,500 lines of a command’s output are within a node’s limit of events', { tags: 'slow' }, async ({
  server,
  scratch,
  agent,
}) => {
  await server.api.agents.save.mutate({ id: 'codex', argv: agent.argv });
  const schedule = await ScheduleHandle.create(server, planOf(scratch.folder(), graph('codex', { a: [] })));
  const turn = await agent.nextTurn();
  turn.update('tool_call', { toolCallId: 'c', title: 'seq 2500', status: 'in_progress' });
  for (let line = 1; line <= 2500; line++) turn.update('tool_call_update', prints(`${line}\n`));
  turn.update('tool_call_update', exits(0)).say('Counted').end();
  expect((await schedule.reaches('succeeded')).nodes).toMatchObject([{ result: 'Counted' }]);
});

test('a subagent’s call names its parent, and a compaction is one message', async ({ taskOf, agent }) => {
  const task = await taskOf('claude');
  const turn = await agent.nextTurn();
  const under = (parentToolUseId) => ({ status: 'completed', _meta: { claudeCode: { parentToolUseId } } });
  turn.update('tool_call', { toolCallId: 'a', title: 'Explore', status: 'completed' });
  turn.update('tool_call', { toolCallId: 'b', title: 'Read', ...under('a') });
  turn.update('tool_call', { toolCallId: 'c', title: 'Stray', ...under('c') });
  turn.update('compaction_update', { compactionId: '1', status: 'in_progress' });
  turn.update('compaction_summary_chunk', { compactionId: '1', content: { type: 'text', text: 'So far' } });
  turn.update('compaction_update', { compactionId: '1', status: 'completed' }).end();
  await task.settled();
  const calls = await callsOf(task);
  expect(calls.map(({ body }) => [body.isParent, body.parentId]).slice(0, 3)).toEqual([
    [true, undefined],
    [undefined, calls[0].id],
    [undefined, undefined],
  ]);
  expect(calls.slice(3)).toMatchObject([
    { body: { toolKind: 'compaction', status: 'completed', detail: { output: 'So far' } } },
  ]);
});
