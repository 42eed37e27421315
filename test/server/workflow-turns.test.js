import { expect } from 'vitest';
import { limits } from '@/domain/limits';
import { connectTools, failureOf } from '../support/clients.js';
import { IDLE_MS, test } from '../support/harness.js';
import { writeFiles } from '../support/scratch.js';
import { addWorkflow, completes, movesOn, moveTo, on, starts, works } from '../support/workflow.js';

const it = test.extend({
  taskIn: ({ server, newTask }, use) =>
    use(async (steps, fields, workflowFields) =>
      newTask({ workflow: (await addWorkflow(server, steps, workflowFields)).id, ...fields }),
    ),
});

const openQuestion = async (task) =>
  (await task.transcript()).messages.findLast(({ body }) => body.kind === 'question');

it('sends the workflow’s prompt, then the step’s, filled in once', async ({ taskIn, agent }) => {
  const prompt = 'Entry {step_entry_number} of {task_title} ({task_id}) {other}: {{task_prompt}}';
  const steps = { Work: { ...works, prompt }, Review: {} };
  const task = await taskIn(
    steps,
    { title: 'T', prompt: 'Keep {task_id} and $& as they are' },
    { prompt: 'Be brief.' },
  );
  (await agent.nextTurn()).end();
  await task.settled();
  await task.move('Work');
  await agent.nextTurn();
  expect(agent.prompts).toEqual(
    [1, 2].map((entry) => `Be brief.\n\nEntry ${entry} of T (${task.id}) {other}: Keep {task_id} and $& as they are`),
  );
});

it('blocks a rule’s move to completion until a person signs off', async ({ taskIn, agent }) => {
  const task = await taskIn({ Work: works, Done: completes });
  (await agent.nextTurn()).say('All tests pass!').end();
  const blocked = { state: 'blocked', step: 'Work', outcome: 'blocked', pendingMove: { reason: 'sign_off' } };
  expect(await task.settled()).toMatchObject(blocked);

  await task.send('One more thing');
  const turn = await agent.nextTurn();
  expect(await task.get()).toMatchObject({ state: 'in_progress', pendingMove: null });
  turn.end();
  expect(await task.settled()).toMatchObject(blocked);
  expect(await task.move('Done')).toMatchObject({ state: 'completed', outcome: 'reported', pendingMove: null });
});

it('lets a project accept an observed change, but never none', async ({ taskIn, agent, server, onTestFinished }) => {
  const accept = (acceptsObservedChange) => server.api.project.saveSettings.mutate({ acceptsObservedChange });
  await accept(true);
  onTestFinished(() => accept(false));
  const task = await taskIn({ Work: works, Done: completes });
  (await agent.nextTurn()).end();
  expect((await task.settled()).state).toBe('blocked');
  await task.send('You changed nothing');
  const turn = await agent.nextTurn();
  writeFiles(turn.peer.cwd, { 'new.txt': 'work' });
  turn.end();
  expect(await task.settled()).toMatchObject({ state: 'completed', outcome: 'reported' });
  expect((await task.details()).history.some(({ signOff }) => signOff)).toBe(false);
});

it.for([{ requiresApproval: true }, { keptConfig: { wait_for_quorum: { role: 'reviewer' } } }])(
  'leaves a guarded move to a person: %j',
  async (guard, { taskIn, agent }) => {
    const moves = on('on_turn_complete', 'move_to_previous', { type: 'move_to_next', ...guard });
    const task = await taskIn({ Work: { events: { ...starts, ...moves } }, Next: {} });
    (await agent.nextTurn()).end();
    expect(await task.settled()).toMatchObject({
      step: 'Work',
      state: 'in_progress',
      pendingMove: { reason: 'approval' },
    });
    expect(await task.move('Next')).toMatchObject({ step: 'Next', pendingMove: null });
  },
);

it('stops a chain of automatic moves at its limit, until a person moves the task', async ({ taskIn }) => {
  const task = await taskIn({
    Ping: { events: on('on_enter', moveTo('Pong')) },
    Pong: { events: on('on_enter', moveTo('Ping')) },
  });
  expect(await task.get()).toMatchObject({ step: 'Ping', pendingMove: { reason: 'limit' } });
  expect(await task.steps()).toHaveLength(1 + limits.automaticMoves);
  await task.move('Pong');
  expect(await task.steps()).toHaveLength(2 * (1 + limits.automaticMoves));
});

it('does not let a turn from one step end the next', async ({ taskIn, agent }) => {
  const task = await taskIn({ Plan: works, Build: { ...works, prompt: 'Build' }, Idle: { events: movesOn }, Last: {} });
  const planning = await agent.nextTurn();
  await task.move('Build');
  expect((await planning.tool('step_complete', { summary: 'Planned' })).code).toBe('precondition');
  planning.end();
  const building = await agent.nextTurn();
  expect([building.text, (await task.get()).step]).toEqual(['Build', 'Build']);
  await task.move('Idle');
  building.end();
  expect((await task.settled()).step).toBe('Idle');
});

it('moves on only after a signal that no message has voided', async ({ taskIn, agent }) => {
  const task = await taskIn({ Work: { ...works, requiresSignal: true }, Review: {} });
  const first = await agent.nextTurn();
  expect(first.prompt[0].text).toContain('step_complete');
  expect(await first.tool('step_complete', {})).toMatchObject({ ok: false, code: 'validation' });
  expect((await first.tool('step_complete', { summary: 'Did it' })).ok).toBe(true);
  await task.send('Wait, also this');
  first.end();
  (await agent.nextTurn()).end();
  expect(await task.settled()).toMatchObject({ step: 'Work', pendingMove: { reason: 'signal' } });

  await task.send('Go on');
  const last = await agent.nextTurn();
  await last.tool('step_complete_kandev', { summary: 'Did that too' });
  expect((await task.get()).step).toBe('Work');
  last.end();
  expect(await task.settled()).toMatchObject({ step: 'Review', pendingMove: null });
});

it.for([
  [true, 'stop', 'Review'],
  [false, 'stop', 'Work'],
  [true, 'crash', 'Work'],
])(
  'with stopCompletesTurn %s, a %s leaves the task in %s',
  async ([stopCompletesTurn, how, step], { taskIn, agent }) => {
    const task = await taskIn({ Work: { ...works, requiresSignal: true, stopCompletesTurn }, Review: {} });
    const turn = await agent.nextTurn();
    await (how === 'stop' ? task.chat('stop') : turn.peer.exit());
    expect((await task.settled()).step).toBe(step);
  },
);

it('holds the step and the runtime while a question is open, and takes one answer', { tags: 'postgres' }, async ({
  newTask,
  agent,
  server,
}) => {
  const task = await newTask();
  const turn = await agent.nextTurn();
  const question = { question: 'Which <b>one</b>?', choices: ['A', 'B'] };
  expect([(await turn.tool('ask_user', question)).ok, (await turn.tool('ask_user', question)).ok]).toEqual([
    true,
    true,
  ]);
  expect((await turn.tool('ask_user', { question: 'Another?' })).code).toBe('conflict');
  turn.end();
  expect(await task.settled()).toMatchObject({ step: 'In progress', sessions: [{ asking: true }] });
  server.clock.jump(IDLE_MS);

  const messageId = (await openQuestion(task)).id;
  const failures = await Promise.all(['A', 'B'].map((text) => failureOf(task.chat('reply', { messageId, text }))));
  expect(failures.filter(Boolean)).toMatchObject([{ code: 'conflict' }]);
  (await agent.nextTurn()).end();
  expect(await task.settled()).toMatchObject({ step: 'Review', sessions: [{ asking: false }] });
  expect([agent.prompts.length, agent.processes.length]).toEqual([2, 1]);
});

it('keeps a question through the agent’s death, and closes it when a newer turn starts', async ({ newTask, agent }) => {
  const task = await newTask();
  const turn = await agent.nextTurn();
  await turn.tool('ask_user', { question: 'Sure?' });
  turn.peer.exit();
  await task.settled();
  expect((await openQuestion(task)).body.answer.status).toBe('open');
  await expect(turn.tool('ask_user', { question: 'Still there?' })).rejects.toThrow('not valid');
  await task.send('Never mind');
  await agent.nextTurn();
  expect((await openQuestion(task)).body.answer.status).toBe('expired');
});

it('gives the tools over stdio to an agent without HTTP', async ({ newTask, agent }) => {
  agent.capabilities.mcpCapabilities = {};
  const task = await newTask();
  const { peer } = await agent.nextTurn();
  const client = await connectTools(peer.toolServer);
  const { tools } = await client.listTools();
  await client.callTool({ name: 'step_complete', arguments: { summary: 'Over stdio' } });
  await client.close();
  expect(peer.toolServer.command).toBe(process.execPath);
  expect(tools.find(({ name }) => name === 'step_complete').inputSchema.required).toEqual(['summary']);
  expect(await task.notices()).toEqual([['step_signalled', 'Over stdio']]);
});

it('sets a step’s mode before its prompt, whatever order they are listed in', async ({ taskIn, agent }) => {
  const plan = {
    ...movesOn,
    ...on('on_enter', 'auto_start_agent', 'enable_plan_mode'),
    ...on('on_exit', 'disable_plan_mode'),
  };
  const modes = on('on_enter', 'auto_start_agent', { type: 'set_session_mode', mode: 'auto' });
  await taskIn({ Plan: { events: plan }, Build: works, Ship: { events: modes } });
  (await agent.nextTurn()).end();
  (await agent.nextTurn()).end();
  await agent.nextTurn();
  const calls = agent.calls.filter(({ method }) => /prompt|set_mode/.test(method));
  expect(calls.map(({ params }) => params.modeId ?? 'prompt')).toEqual([
    'plan',
    'prompt',
    'ask',
    'prompt',
    'auto',
    'prompt',
  ]);
});

it('tells an agent without a plan mode to plan', async ({ taskIn, agent }) => {
  agent.handlers['session/new'] = () => ({ sessionId: 'plain' });
  const task = await taskIn({ Plan: { events: on('on_enter', 'enable_plan_mode', 'auto_start_agent') } });
  expect((await agent.nextTurn()).prompt.map(({ text }) => text)).toEqual([
    expect.stringContaining('change no file'),
    'Do it',
  ]);
  expect(await task.notices()).toEqual([]);
});

it('resets the agent’s context in the same chat, without handing it the old transcript', async ({ taskIn, agent }) => {
  const fresh = { prompt: 'Afresh', events: on('on_enter', 'auto_start_agent', 'reset_agent_context') };
  const task = await taskIn({ Work: works, Check: fresh });
  const first = await agent.nextTurn();
  first.say('Secret').end();
  const second = await agent.nextTurn();
  expect(second.sessionId).not.toBe(first.sessionId);
  expect(second.prompt).toEqual([{ type: 'text', text: 'Afresh' }]);
  expect(await task.log()).toEqual([
    'user: Do it',
    'agent: Secret',
    expect.stringContaining('starts afresh'),
    'user: Afresh',
  ]);
});

it('gives a step its own turn although its prompt is the same, and drops one that was left', async ({
  taskIn,
  agent,
}) => {
  const task = await taskIn({
    Plan: works,
    Build: { ...works, requiresSignal: true },
    Ship: { ...works, prompt: 'Ship' },
  });
  const planning = await agent.nextTurn();
  await planning.tool('step_complete', { summary: 'Planned' });
  await task.move('Ship');
  await task.move('Build');
  planning.end();
  const building = await agent.nextTurn();
  await task.move('Ship');
  await task.move('Plan');
  expect([agent.prompts, await task.queue()]).toEqual([['Do it', 'Do it'], ['Do it']]);
  building.end();
});

it('sends the completing step’s prompt to an agent that was released', async ({ taskIn, agent, server }) => {
  const task = await taskIn({ Work: works, Review: {}, Done: { ...completes, events: starts, prompt: 'Wrap up' } });
  const first = await agent.nextTurn();
  first.end();
  await task.settled();
  server.clock.jump(IDLE_MS);
  await first.peer.closed;
  await task.move('Done');
  expect(await agent.nextTurn()).toMatchObject({ text: 'Wrap up', sessionId: first.sessionId });
});

it('gives a new agent the step’s prompt along with the message that moved the task', async ({ taskIn, agent }) => {
  const guarded = on('on_enter', 'auto_start_agent', { type: 'move_to_next', requiresApproval: true });
  const task = await taskIn({
    Backlog: { events: on('on_turn_start', 'move_to_next') },
    Work: { events: guarded },
    Next: {},
  });
  await task.send('Go ahead');
  expect((await agent.nextTurn()).prompt.map(({ text }) => text)).toEqual(['Do it', 'Go ahead']);
  expect(await task.get()).toMatchObject({ step: 'Work', pendingMove: { reason: 'approval' } });
});

it('counts a Stop that had to be forced as the end of a turn', async ({ taskIn, agent, server }) => {
  const cancel = agent.hold('session/cancel');
  const task = await taskIn({ Work: { ...works, stopCompletesTurn: true }, Review: {} });
  await agent.nextTurn();
  await task.chat('stop');
  await cancel.reached;
  server.clock.jump(5000);
  expect((await task.settled()).step).toBe('Review');
});
