import { existsSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { failureOf } from '../support/clients.js';
import { addFakeAgent } from '../support/fake-agent.js';
import { TestServer } from '../support/harness.js';
import { heldCheck, shell } from '../support/proof.js';
import { DIAMOND, graph, hourly, nextSlot, planOf, ScheduleHandle, test } from '../support/runs.js';
import { git, writeFiles } from '../support/scratch.js';
import { reshape } from '../support/workflow.js';

const HOUR_MS = 3_600_000;

test('the built-in rules run a diamond, and hand each node its direct parents’ last messages', {
  tags: 'postgres',
}, async ({ schedule, agent, scratch, server }) => {
  const workspace = scratch.repository({ 'web/index.html': '' });
  const task = await schedule(DIAMOND, { workspace: join(workspace, 'web'), checks: [['test', '-f', 'web/fixed']] });
  const audit = await agent.nextTurn();
  audit.say('Let me look').update('tool_call', { toolCallId: 'a', title: 'Read' }).say('Two faults').end();
  const middle = [await agent.nextTurn(), await agent.nextTurn()];
  const [{ sessionId }] = (await task.run()).nodes.slice(1);
  expect((await failureOf(server.api.chat.send.mutate({ taskId: task.id, sessionId, text: 'Hi' }))).code).toBe(
    'precondition',
  );
  writeFiles(audit.peer.cwd, { fixed: '' });
  expect((await middle[0].tool('record_artifact', { path: 'fixed' })).data.path).toBe('web/fixed');
  for (const turn of middle) turn.say('Done').end();
  const last = await agent.nextTurn();
  last.say('All well').end();

  const run = await task.reaches('succeeded');
  const [first, ...others] = run.nodes;
  expect(first).toMatchObject({
    result: 'Two faults',
    unreviewed: true,
    turns: [{ output: 'Let me look\n\nTwo faults' }],
  });
  expect([audit.text, run.summary]).toEqual(['audit', 'All well']);
  expect([first, ...others.slice(0, 2)].map(({ resultFile }) => last.text.includes(resultFile))).toEqual([
    false,
    true,
    true,
  ]);
  expect(await server.api.tasks.wait.query({ taskId: task.id })).toMatchObject({
    state: 'completed',
    outcome: 'verified',
  });
  expect(git(workspace, 'status', '--short')).toBe('');

  await server.api.chat.send.mutate({ taskId: task.id, sessionId, text: 'Why?' });
  expect((await agent.nextTurn()).text).toBe('Why?');
});

test.for(['repository', 'folder'])(
  'in a %s, a node’s checks run on a snapshot, and a failure goes back',
  async (kind, { schedule, agent, scratch }) => {
    const held = await heldCheck(scratch);
    const checks = [held.check, shell('grep -x 42 answer || { echo wrong; exit 1; }')];
    const task = await schedule({ solve: [] }, { workspace: scratch[kind](), node: { checks } });
    const first = await agent.nextTurn();
    first.say('Solved').end();
    (await held.next()).release();
    const second = await agent.nextTurn();
    expect(second.text).toContain('wrong');
    writeFiles(second.peer.cwd, { answer: '42\n' });
    second.say('Really solved').end();
    const checking = await held.next();
    writeFiles(second.peer.cwd, { answer: 'a sibling was here' });
    checking.release();
    expect((await task.reaches('succeeded')).nodes).toMatchObject([{ result: 'Really solved', unreviewed: false }]);
  },
);

test('nobody watches, so the profile answers requests', async ({ schedule, agent, server }) => {
  await schedule({ a: [], b: ['a'], c: ['b'] });
  const a = await agent.nextTurn();
  // The fake agent's option ids say the opposite of their kinds.
  const [GRANTED, REFUSED] = ['reject', 'allow'];
  expect((await a.ask()).optionId).toBe(REFUSED);
  a.say('One').end();
  const b = await agent.nextTurn();
  const read = (path) => b.ask('Read', { kind: 'read', locations: [{ path }] });
  expect([(await read(b.text.split(': ').at(-1))).optionId, (await read('/elsewhere.md')).optionId]).toEqual([
    GRANTED,
    REFUSED,
  ]);
  await server.api.agents.save.mutate({ id: agent.id, allowsUnattended: true });
  b.say('Two').end();
  expect((await (await agent.nextTurn()).ask()).optionId).toBe(GRANTED);
});

test.for([
  ['uses up its turns', 'failed', 'has no turn left', ({ turn }) => turn.end('refusal')],
  ['dies', 'interrupted', 'was lost', ({ turn }) => turn.peer.exit()],
  ['runs too long', 'timed_out', 'ran past its 600 seconds', ({ server }) => server.clock.jump(600_000)],
  ['says too much', 'failed', '262144 bytes', ({ turn }) => turn.say('é'.repeat(131_073))],
  [
    'sends too many events',
    'failed',
    '2000 events',
    ({ turn }) => Array.from({ length: 2001 }, () => turn.update('plan', { entries: [] })),
  ],
])(
  'a node that %s ends the run as %s, and pauses the schedule until it is reconciled',
  async ([, status, cause, mishap], { schedule, agent, server }) => {
    const task = await schedule({ a: [], b: ['a'] }, { schedule: hourly(server), maxNodeTurns: 1 });
    await nextSlot(server, task);
    const turn = await agent.nextTurn();
    mishap({ turn, server });
    const run = await task.reaches(status);
    expect(run).toMatchObject({
      summary: expect.stringContaining(cause),
      nodes: [
        { status: 'interrupted', failure: status === 'interrupted' ? null : expect.stringContaining(cause) },
        { status: 'blocked', failure: null },
      ],
    });
    await turn.peer.closed;
    expect((await server.api.attention.page.query({})).items).toMatchObject([
      { task_id: task.id, attention: { kind: 'failed_step' } },
    ]);
    expect([(await task.get()).status, (await failureOf(task.do('resume'))).code]).toEqual(['paused', 'precondition']);
    await server.api.runs.reconcile.mutate({ id: run.id, note: 'Nothing was changed' });
    expect((await task.do('resume')).status).toBe('active');
    expect(agent.turns).toHaveLength(1);
  },
);

test('each run of a repeating task has its own worktree and receipt, off the board', async ({
  schedule,
  agent,
  server,
  scratch,
}) => {
  const task = await schedule(
    { a: [] },
    { schedule: hourly(server), workspace: scratch.repository(), checks: [['test', '-f', 'made']] },
  );
  const folders = [];
  for (const makes of [true, false]) {
    await nextSlot(server, task);
    const turn = await agent.nextTurn();
    folders.push(turn.peer.cwd);
    if (makes) writeFiles(turn.peer.cwd, { made: '' });
    turn.say('Done').end();
    await server.api.tasks.wait.query({ taskId: (await task.reaches('succeeded')).workTaskId });
  }
  const runs = await task.runs();
  expect(runs.map(({ outcome }) => outcome)).toEqual(['verified', 'finding']);
  expect((await server.api.tasks.list.query({ search: 'Nightly' })).items.map(({ id }) => id)).toEqual([task.id]);
  await server.api.tasks.delete.mutate({ taskId: task.id });
  await expect.poll(() => folders.filter(existsSync)).toEqual([]);
});

test('an executor is authorised, and the workspace checked, before each node', async ({
  schedule,
  agent,
  server,
  scratch,
}) => {
  const workspace = scratch.folder();
  const moved = await schedule({ a: [], b: ['a'] }, { workspace });
  const turn = await agent.nextTurn();
  renameSync(workspace, `${workspace}-moved`);
  turn.say('One').end();
  expect((await moved.reaches('failed')).summary).toContain('was moved');
  expect((await server.api.tasks.get.query({ taskId: moved.id })).state).toBe('failed');

  const task = await schedule({ a: [], b: ['a'] });
  const first = await agent.nextTurn();
  expect(await server.api.schedules.affectedBy.query({ id: agent.id })).toMatchObject([{ id: task.id }]);
  await server.api.agents.save.mutate({ id: agent.id, enabled: false });
  first.say('One').end();
  expect(await task.reaches('failed')).toMatchObject({
    summary: expect.stringContaining('is disabled'),
    needsReconciling: false,
  });
});

test('a coordinator accepts only an exact excerpt of the latest turn, within its steps', async ({
  schedule,
  agent,
  boss,
}) => {
  const task = await schedule({ a: [] }, { coordinator: boss.id, maxSteps: 8 });
  const tool = (...call) => boss.turns[0].tool(...call);
  await boss.nextTurn();
  const accept = (turn, result) => tool('accept_delivery', { nodeId: 'a', turn, result, reason: 'Good' });
  expect((await tool('converse', { nodeId: 'a', message: 'Too early' })).code).toBe('validation');
  for (const [message, says] of [
    [undefined, 'Draft'],
    ['Again', 'The final text'],
  ]) {
    await tool('converse', { nodeId: 'a', message });
    (await agent.nextTurn()).say(says).end();
    await expect.poll(task.nodeStates).toEqual(['awaiting_review']);
  }
  const replies = [
    await accept(1, 'Draft'),
    await accept(2, 'Made up'),
    await tool('finish_run', { summary: 'No' }),
    await accept(2, 'final'),
    await tool('inspect_run', {}),
  ];
  expect(replies.map(({ code }) => code)).toEqual(['conflict', 'validation', 'precondition', undefined, undefined]);
  await tool('finish_run', { summary: 'One step too many' }).catch(() => {});
  const run = await task.reaches('failed');
  expect([run.summary, readFileSync(run.nodes[0].resultFile, 'utf8')]).toEqual([
    expect.stringContaining('maxSteps'),
    'final',
  ]);
});

test('a coordinator that just stops fails the run', async ({ schedule, boss }) => {
  const task = await schedule({ a: [] }, { coordinator: boss.id });
  (await boss.nextTurn()).say('All done!').end();
  expect((await task.reaches('failed')).nodes).toMatchObject([{ status: 'blocked' }]);
});

test('a wait for a person costs no run time, but has limits of its own', async ({ schedule, agent, boss, server }) => {
  const task = await schedule({ a: [] }, { coordinator: boss.id, maxRunSeconds: 600 });
  const ask = async (coordinator) => (await coordinator.tool('request_input', { question: 'Well?' })).data;
  const { id: questionId } = await ask(await boss.nextTurn());
  server.clock.jump(HOUR_MS);
  const runId = (await task.run()).id;
  await server.api.runs.reply.mutate({ runId, questionId, requestKey: 'one', answer: 'Yes' });

  const next = await boss.nextTurn();
  await next.tool('converse', { nodeId: 'a' });
  (await agent.nextTurn()).say('Draft').end();
  await next.tool('read_turn', { nodeId: 'a' });
  const question = await ask(next);
  expect(new Date(question.sessionExpiresAt) - new Date(question.askedAt)).toBe(300_000);
  expect(await server.api.runs.questions.query()).toMatchObject([{ runId, question: { id: question.id } }]);
  server.clock.jump(300_000);
  const late = await failureOf(
    server.api.runs.reply.mutate({ runId, questionId: question.id, requestKey: 'two', answer: 'Late' }),
  );
  expect([late.code, (await task.reaches('interrupted')).needsReconciling]).toEqual(['conflict', true]);

  const unanswered = await schedule({ a: [] }, { coordinator: boss.id, inputWaitSeconds: 60 });
  await ask(await boss.nextTurn());
  server.clock.jump(60_000);
  expect((await unanswered.reaches('timed_out')).needsReconciling).toBe(false);
});

test('expiry stops unstarted nodes, but not an open one', async ({ schedule, agent, server }) => {
  const task = await schedule(
    { a: [], b: ['a'] },
    { expiresAt: new Date(server.clock.now().getTime() + 60_000).toISOString() },
  );
  const turn = await agent.nextTurn();
  server.clock.jump(60_000);
  turn.say('Just in time').end();
  expect((await task.reaches('timed_out')).nodes).toMatchObject([{ status: 'succeeded' }, { status: 'blocked' }]);
});

test('runs and nodes queue for the server’s capacity', { tags: 'slow' }, async ({ scratch }) => {
  const server = await TestServer.start(scratch, { maxRuns: 1, maxNodeSessions: 1 });
  const agent = await addFakeAgent(server, scratch);
  const create = (shape) => ScheduleHandle.create(server, planOf(scratch.folder(), graph(agent.id, shape)));
  const [first, second] = [await create({ a: [], b: [] }), await create({ c: [] })];
  expect([await first.nodeStates(), await second.run()]).toMatchObject([
    ['running', 'pending'],
    { status: 'running', startedAt: null },
  ]);
  for (let turns = 0; turns < 3; turns++) (await agent.nextTurn()).say('Done').end();
  await second.reaches('succeeded');
  expect([agent.prompts, server.loggedErrors]).toEqual([['a', 'b', 'c'], []]);
});

test('the gate answers once the coordinator has ended its turn, and waiting costs it no step', async ({
  schedule,
  agent,
  boss,
  server,
}) => {
  const task = await schedule({ a: [] }, { coordinator: boss.id, checks: [['true']] });
  const coordinator = await boss.nextTurn();
  await coordinator.tool('converse', { nodeId: 'a' });
  const turn = await agent.nextTurn();
  let waited;
  coordinator.tool('read_turn', { nodeId: 'a' }).then((reply) => (waited = reply.data));
  await expect.poll(async () => (await task.run()).steps).toBe(2);
  await expect.poll(() => server.clock.jump(5000) ?? waited?.status, { interval: 100 }).toBe('running');
  expect((await task.run()).steps).toBe(1);

  turn.say('Done').end();
  await coordinator.tool('read_turn', { nodeId: 'a' });
  await coordinator.tool('accept_delivery', { nodeId: 'a', turn: 1, result: 'Done', reason: 'Good' });
  await coordinator.tool('finish_run', { summary: 'Done' });
  await expect
    .poll(async () => (await server.api.tasks.get.query({ taskId: task.id })).proof)
    .toMatchObject({ passed: 1, checking: null });
  coordinator.end();
  await expect.poll(async () => (await server.api.tasks.get.query({ taskId: task.id })).state).toBe('completed');
});

test('the board’s rules leave a schedule alone', async ({ scratch }) => {
  const server = await TestServer.start(scratch);
  const { tasks, workflows, attention } = server.api;
  const [standard] = await workflows.list.query();
  await reshape(server, standard, {
    Backlog: {},
    'In progress': { wipLimit: 1, autoArchiveAfterHours: 1 },
    Review: {},
    Done: {},
  });
  const at = (hours) => ({ schedule: { type: 'once', at: new Date(Date.now() + hours * HOUR_MS).toISOString() } });
  const create = (fields, folder = scratch.folder()) =>
    ScheduleHandle.create(server, planOf(folder, graph('demo', { a: [] }), fields));
  const [missed, later] = [await create(at(1)), await create(at(9))];
  for (const step of ['Backlog', 'In progress']) await tasks.move.mutate({ taskId: later.id, step });
  expect(await tasks.get.query({ taskId: later.id })).toMatchObject({ awaitsSlot: false, sessions: [] });
  expect((await failureOf(tasks.addDependency.mutate({ taskId: later.id, onTaskId: missed.id }))).code).toBe(
    'precondition',
  );

  server.clock.jump(2 * HOUR_MS);
  await server.services.scheduler.drain();
  await server.services.autoArchive.sweeps.close();
  expect([(await later.get()).status, (await missed.runs())[0].status]).toEqual(['active', 'skipped']);
  await later.do('cancel');
  expect((await tasks.get.query({ taskId: later.id })).state).toBe('cancelled');
  await tasks.unarchive.mutate({ taskId: missed.id });
  expect((await attention.page.query({})).items).toMatchObject([{ task_id: missed.id }]);

  const repository = scratch.repository();
  writeFiles(repository, { 'new/file': '' });
  expect((await failureOf(create(at(9), join(repository, 'new')))).message).toContain('not committed');
});

test('an agent’s list of tasks leaves out those that only hold a run', async ({ schedule, server, agent, newTask }) => {
  const task = await schedule({ only: [] }, { schedule: hourly(server) });
  await nextSlot(server, task);
  (await agent.nextTurn()).say('Done').end();
  const { workTaskId } = await task.reaches('succeeded');
  await newTask();
  const { items } = (await (await agent.nextTurn()).tool('task', { action: 'list' })).data;
  expect(items.map(({ id }) => id).filter((id) => id === task.id || id === workTaskId)).toEqual([task.id]);
});
