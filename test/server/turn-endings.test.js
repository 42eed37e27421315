import { describe, expect } from 'vitest';
import { IDLE_MS, test } from '../support/harness.js';
import { graph, planOf, ScheduleHandle } from '../support/runs.js';
import { writeFiles } from '../support/scratch.js';

const providerError = { code: -32603, message: 'Internal error', data: { details: 'bad gateway' } };
const openQuestions = async (task) =>
  (await task.transcript()).messages
    .filter(({ body }) => body.kind === 'question' && body.answer.status === 'open')
    .map(({ text }) => text);

test('a turn that fails or is cut short says why, and does not move the task', async ({ newTask, agent }) => {
  const task = await newTask();
  (await agent.nextTurn()).fail(providerError);
  await task.settled();
  await task.send('Again');
  (await agent.nextTurn()).end('max_tokens');
  expect(await task.settled()).toMatchObject({ step: 'In progress', failure: { of: 'chat' } });
  expect(await task.notices()).toEqual([
    ['turn_failed', 'Internal error: bad gateway'],
    ['turn_cut_short', 'max_tokens'],
  ]);
});

describe('after a failed turn the queue waits', () => {
  async function failWithQueue({ newTask, agent }) {
    const task = await newTask();
    const turn = await agent.nextTurn();
    await task.send('Second');
    turn.fail(providerError);
    await task.settled();
    expect([await task.states(), await task.queue()]).toEqual([['waiting_for_input'], ['Second']]);
    return task;
  }

  test.for([
    ['Continue', (task) => task.chat('resume'), ['Second']],
    ['a new message', (task) => task.send('Third'), ['Second', 'Third']],
    ['Send again, which goes first', (task) => task.chat('sendAgain'), ['Do it', 'Second']],
  ])('until %s', async ([, goOn, expected], { newTask, agent }) => {
    const task = await failWithQueue({ newTask, agent });
    await goOn(task);
    for (const _ of expected) (await agent.nextTurn()).say('Done').end();
    expect(await task.settled()).toMatchObject({ step: 'Review', failure: null });
    expect(agent.prompts).toEqual(['Do it', ...expected]);
  });

  test('also through an edit, a move and the end of the agent’s process', async ({ newTask, agent, server }) => {
    const task = await failWithQueue({ newTask, agent });
    const [{ id: messageId }] = (await task.transcript()).queue;
    await task.chat('holdQueued', { messageId, held: true });
    await task.chat('editQueued', { messageId, text: 'Changed' });
    await task.move('Review');
    agent.processes[0].exit();
    await expect.poll(async () => (await task.notices()).at(-1)[0]).toBe('agent_exited');
    await server.services.runtimes.drain();
    expect([await task.states(), await task.queue()]).toEqual([['waiting_for_input'], ['Changed']]);
  });
});

describe('a question in prose', () => {
  const reply = 'I read the code.\n\nShould the old format stay readable?';

  test('keeps the task in its step, and outlasts the agent’s process', async ({ newTask, agent, server }) => {
    const task = await newTask();
    (await agent.nextTurn()).say(reply).end();
    expect(await task.settled()).toMatchObject({ step: 'In progress', sessions: [{ asking: true }] });
    server.clock.jump(IDLE_MS);
    await agent.processes[0].closed;
    expect(await openQuestions(task)).toEqual(['Should the old format stay readable?']);

    await task.send('Yes');
    (await agent.nextTurn()).say('It does already.').end();
    expect(await task.settled()).toMatchObject({ step: 'Review', sessions: [{ asking: false }] });
  });

  test('is closed when a person moves the task on', async ({ newTask, agent }) => {
    const task = await newTask();
    (await agent.nextTurn()).say(reply).end();
    await task.settled();
    await task.move('Review');
    expect(await openQuestions(task)).toEqual([]);
  });

  test('is not hidden by a queued /cost', async ({ newTask, agent }) => {
    const task = await newTask();
    const turn = await agent.nextTurn();
    await task.send('/cost');
    turn.say(reply).end();
    (await agent.nextTurn()).say('Ten cents').end();
    expect(await task.settled()).toMatchObject({ step: 'In progress', sessions: [{ asking: true }] });
  });

  test('does not hold back work that changed files', async ({ newTask, agent }) => {
    const task = await newTask();
    const turn = await agent.nextTurn();
    writeFiles((await task.get()).workspace.paths[0], { 'new.txt': 'new' });
    turn.say(reply).end();
    expect(await task.settled()).toMatchObject({ step: 'Review', sessions: [{ asking: false }] });
  });
});

test.for([
  ['stays a question', {}, 'One thing\nWhich colour?'],
  [
    'asks for no secret in the chat',
    { _meta: { codex: { isSecret: true } } },
    expect.stringContaining('Do not type it'),
  ],
])('a form that the agent did not wait for %s', async ([, field, question], { newTask, agent }) => {
  const task = await newTask();
  const turn = await agent.nextTurn();
  const properties = { colour: { type: 'string', title: 'Which colour?', ...field } };
  const form = { mode: 'form', message: 'One thing', requestedSchema: { type: 'object', properties } };
  const reply = turn.peer.request('elicitation/create', { sessionId: turn.sessionId, ...form });
  await expect.poll(async () => (await task.get()).sessions[0].asking).toBe(true);
  turn.say('I will wait.').end();
  expect((await reply).result).toEqual({ action: 'cancel' });
  expect((await task.settled()).step).toBe('In progress');
  expect(await openQuestions(task)).toEqual([question]);
});

test('a turn is lost if its agent never takes the mode for it', async ({ reviewed, agent, server }) => {
  const { reached } = agent.hold('session/set_mode');
  await reviewed.send('Plan it', { planFirst: true });
  await reached;
  server.clock.jump(120_000);
  expect((await reviewed.settled()).execution).toBe('lost');
  expect(await reviewed.notices()).toEqual([['agent_exited', expect.stringContaining('did not answer')]]);
});

test('a run’s node that is out of quota fails at once', async ({ server, scratch, agent }) => {
  const schedule = await ScheduleHandle.create(server, planOf(scratch.folder(), graph(agent.id, { only: [] })));
  (await agent.nextTurn()).fail({ code: -32603, message: 'You’ve hit your usage limit.' });
  expect((await schedule.reaches('failed')).summary).toContain('usage limit');
  expect(agent.turns).toHaveLength(1);
});

test('a /compact turn moves no step, and keeps none from moving', async ({ newTask, agent }) => {
  const task = await newTask();
  const first = await agent.nextTurn();
  await task.send('/compact');
  first.say('Done').end();
  const compacting = await agent.nextTurn();
  expect((await task.get()).step).toBe('Review');
  compacting.end();
  await task.settled();

  const steps = await task.steps();
  await task.send('/compact keep the plan');
  (await agent.nextTurn()).end();
  await task.settled();
  expect(await task.steps()).toEqual(steps);
});
