import { expect } from 'vitest';
import { limits } from '@/domain/limits';
import { RegisteredFolder, WRITE } from '../support/contracts.js';
import { refuse } from '../support/fake-agent.js';
import { test as base, TaskHandle } from '../support/harness.js';
import { writeFiles } from '../support/scratch.js';
import { addWorkflow, moveTo, on, starts } from '../support/workflow.js';

const test = base.extend({
  site: async ({ server, scratch }, use) => use(await RegisteredFolder.register(server, scratch.repository())),
  /** Launches an ACP attempt, and waits for its first turn. */
  start: ({ site, server, agent }, use) =>
    use(async (fields) => {
      const attempt = await site.launch(await site.plan(agent.id, fields));
      return { attempt, turn: await agent.nextTurn(), task: new TaskHandle(server, attempt.taskId) };
    }),
});

const used = (inputTokens) => ({ inputTokens, outputTokens: 10, totalTokens: inputTokens + 10 });
const costs = (turn, amount) => turn.update('usage_update', { used: 1, size: 9, cost: { amount, currency: 'USD' } });
const calls = (turn, count, input = (n) => n) => {
  for (let n = 0; n < count; n++)
    turn.update('tool_call', { toolCallId: `${n}`, title: 'Read', rawInput: { n: input(n) } });
};

test('any session’s tokens add up, and its cost is a running total', async ({ newTask, agent, server }) => {
  const task = await newTask();
  for (const total of [0.25, 0.75, 0.5]) {
    costs(await agent.nextTurn(), total).end('end_turn', used(100));
    await task.settled();
    if (total !== 0.5) await task.send('More');
  }
  expect((await server.api.proof.receipt.query(task.ref)).usage).toMatchObject({
    tokens: { input: 300, output: 30 },
    cost: { amount: 1.25, currency: 'USD' },
  });
});

test('an ACP attempt is a session with a transcript, which ends with it', async ({ site, start, agent }) => {
  const { attempt, turn, task } = await start({ budget: { turns: 1, tokens: 500, costUsd: 1 } });
  expect(agent.paramsOf('session/new')[0].cwd).toBe(site.root);
  turn.say('All well').end('end_turn', used(100));
  const { ending, budgets } = await site.ended(attempt);
  expect(ending).toBe('succeeded');
  expect(budgets.slice(0, 3)).toMatchObject([{ spent: 1 }, { spent: 110 }, { spent: null, status: 'unenforceable' }]);
  expect(await task.log()).toEqual(['user: Look around', 'agent: All well']);
  expect(await task.settled()).toMatchObject({ execution: 'finished', sessions: [{ state: 'completed' }] });
});

test('read-only refuses writes, leaves reads to a person, and sees a write that never asked', async ({
  site,
  start,
}) => {
  const { attempt, turn, task } = await start();
  // The fake agent's option ids say the opposite of their kinds.
  for (const kind of ['edit', 'execute', undefined])
    expect((await turn.ask(`Try ${kind}`, { kind })).optionId).toBe('allow');
  const reading = turn.ask('Read', { kind: 'read' });
  await expect.poll(async () => (await task.get()).sessions[0].asking).toBe(true);
  await task.chat('answer', { kind: 'allow_once' });
  expect((await reading).optionId).toBe('reject');

  writeFiles(site.root, { 'README.md': 'HELLO\n' });
  turn.end();
  expect((await site.ended(attempt)).ending).toBe('read_only_changed');
  expect((await task.settled()).outcome).toBe('finding');
});

test.for([
  ['turns', 1, ({ turn, task }) => task.send('One too many').then(() => turn.end())],
  ['toolCalls', 2, ({ turn }) => calls(turn, 3)],
  ['tokens', 100, ({ turn }) => turn.end('end_turn', used(100))],
  ['tokens', 200, ({ turn }) => turn.update('usage_update', { used: 201, size: 9000 })],
  ['costUsd', 0.5, ({ turn }) => costs(turn, 0.51)],
  ['wallClockSeconds', 60, (_started, clock) => clock.jump(60_000)],
])(
  'a budget of %s (%d) ends the attempt and is named',
  async ([name, limit, spend], { site, start, server, agent }) => {
    const started = await start({ budget: { [name]: limit } });
    await spend(started, server.clock);
    expect(await site.ended(started.attempt)).toMatchObject({ ending: 'budget', exhausted: name });
    await started.turn.peer.closed;
    expect(await started.task.states()).toEqual(['failed']);
    expect((await started.task.notices()).at(-1)[0]).toBe('budget_exhausted');
    expect(agent.prompts).toEqual(['Look around']);
  },
);

test.for([
  ['lost', 'dies', ({ turn }) => turn.peer.exit()],
  ['failed', 'answers with an error', ({ turn }) => turn.fail({ code: -32603, message: 'No model' })],
  ['cancelled', 'is stopped in the chat', ({ task }) => task.chat('stop')],
  ['cancelled', 'is cancelled', ({ attempt }, site) => site.do('cancel', attempt)],
])('an attempt is %s if its agent %s', async ([ending, , happen], { site, start }) => {
  const started = await start();
  await happen(started, site);
  expect((await site.ended(started.attempt)).ending).toBe(ending);
  await started.turn.peer.closed;
});

test('an agent that cannot start is a control failure', async ({ site, agent }) => {
  agent.handlers['session/new'] = refuse(-32603, 'Broken');
  const attempt = await site.run(await site.approve(await site.plan(agent.id, WRITE)));
  expect(attempt).toMatchObject({ ending: 'could_not_start', control: 'control_failure' });
});

test('an attempt cannot hand work to an agent outside its contract', async ({ site, start, newTask }) => {
  const { attempt, turn } = await start();
  const { id: taskId } = await newTask({ step: 'Backlog' });
  expect((await turn.tool('task', { action: 'create_subtask', title: 'Write', text: 'It' })).code).toBe('forbidden');
  expect((await turn.tool('message_task', { taskId, text: 'Write it' })).code).toBe('forbidden');
  await site.ended(await site.do('cancel', attempt));
});

test('an attempt waits for the answer to its question', async ({ site, start, agent }) => {
  const { attempt, turn, task } = await start();
  await turn.tool('ask_user', { question: 'Which?' });
  turn.end();
  await expect.poll(task.states).toEqual(['waiting_for_input']);
  await task.send('That one');
  (await agent.nextTurn()).end();
  expect((await site.ended(attempt)).ending).toBe('succeeded');
});

test.for([
  [limits.repeatedToolCalls, () => 'same', expect.stringContaining('No progress')],
  [limits.repeatedToolCalls - 1, () => 'same', null],
  [3 * limits.repeatedToolCalls, (n) => n % 2, null],
])('only a run of identical tool calls blocks a task: %d', async ([count, input, blocker], { newTask, agent }) => {
  const task = await newTask();
  const turn = await agent.nextTurn();
  calls(turn, count, input);
  turn.end();
  expect(await task.settled()).toMatchObject({ blocker, step: blocker ? 'In progress' : 'Review' });
});

test('a loop of automatic turns that change nothing is blocked; first visits do not count', { tags: 'slow' }, async ({
  server,
  newTask,
  agent,
}) => {
  const then = (next) => ({ prompt: `Before ${next}`, events: { ...starts, ...on('on_turn_complete', moveTo(next)) } });
  const workflow = await addWorkflow(server, { Plan: then('Build'), Build: then('Check'), Check: then('Build') });
  const task = await newTask({ workflow: workflow.id });
  const idle = async (count) => {
    for (let n = 0; n < count; n++) (await agent.nextTurn()).end();
  };
  await idle(3 + limits.idleTurns - 1);
  const working = await agent.nextTurn();
  writeFiles((await task.get()).workspace.paths[0], { progress: '' });
  working.end();
  await idle(limits.idleTurns);
  expect(await task.settled()).toMatchObject({ state: 'blocked', blocker: expect.stringContaining('No progress') });
  expect(agent.turns).toHaveLength(3 + 2 * limits.idleTurns);
});

test('an artifact is looked for in the directory that the contract names', { tags: 'slow' }, async ({
  site,
  start,
  newTask,
}) => {
  const { id: taskId } = await newTask({ step: 'Backlog' });
  writeFiles(site.root, { 'report.md': 'All well' });
  const { attempt, turn } = await start({ taskId });
  expect((await turn.tool('record_artifact', { path: 'report.md' })).data).toMatchObject({ bytes: 8 });
  turn.end();
  await site.ended(attempt);
});
