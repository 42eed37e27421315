import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { failureOf } from '../support/clients.js';
import { graph, hourly, nextSlot, test } from '../support/runs.js';
import { writeFiles } from '../support/scratch.js';

test('a refused permission, or a reply that only asks, is a warning that the run can be retried from', async ({
  schedule,
  agent,
}) => {
  const task = await schedule({ a: [], b: ['a'], c: ['b'] });
  (await agent.nextTurn()).say('One').end();
  const b = await agent.nextTurn();
  await b.ask('Write report.md');
  b.say('I could not write it').end();
  (await agent.nextTurn()).say('Which report do you mean?').end();
  const run = await task.reaches('succeeded');
  expect([run.hasWarnings, (await task.get()).lastRun.hasWarnings]).toEqual([true, true]);
  expect(run.nodes.map(({ warnings }) => warnings)).toEqual([
    [],
    [{ kind: 'refused', requests: ['Write report.md'] }],
    [{ kind: 'question' }],
  ]);

  await task.retry(run.id);
  for (let turns = 0; turns < 2; turns++) (await agent.nextTurn()).say('Done').end();
  const retry = await task.reaches('succeeded');
  expect([retry.hasWarnings, retry.nodes.map(({ carriedOver }) => carriedOver)]).toEqual([false, [true, false, false]]);
  expect((await failureOf(task.retry(retry.id))).code).toBe('precondition');
});

test('a plan can have a warning fail the run, or put to a person', { tags: 'slow' }, async ({
  schedule,
  agent,
  server,
}) => {
  const strict = await schedule({ a: [] }, { onWarning: 'fail' });
  (await agent.nextTurn()).say('Which branch?').end();
  expect((await strict.reaches('failed')).nodes[0].failure).toContain('Which branch?');

  const task = await schedule({ a: [] }, { onWarning: 'ask' });
  const refused = await agent.nextTurn();
  await refused.ask('Run the tests');
  refused.say('I could not').end();
  await task.reaches('waiting_input');
  await server.api.agents.save.mutate({ id: agent.id, allowsUnattended: true });
  expect((await task.answer('Try again')).question).toContain('Run the tests');
  const granted = await agent.nextTurn();
  await granted.ask('Run the tests');
  granted.say('They pass').end();
  expect(await task.reaches('succeeded')).toMatchObject({ hasWarnings: false, summary: 'They pass' });
});

test('a node asks a person once its siblings are done, and the wait costs it no process, time or turn', async ({
  schedule,
  agent,
  server,
}) => {
  const task = await schedule({ a: [], b: [] }, { maxNodeTurns: 1 });
  const turns = [await agent.nextTurn(), await agent.nextTurn()];
  const [a, b] = turns.toSorted((one, other) => one.text.localeCompare(other.text));
  expect((await a.tool('ask_user', { question: 'Which branch?', choices: ['main'] })).ok).toBe(true);
  a.end();
  await a.peer.closed;
  expect(await task.run()).toMatchObject({ status: 'running', nodes: [{ status: 'waiting_input' }, {}] });
  b.say('Done').end();
  await task.reaches('waiting_input');

  server.clock.jump(8 * 3_600_000);
  await server.services.scheduler.drain();
  expect(await task.answer('main')).toMatchObject({ question: 'Which branch?\n- main', from: { nodeId: 'a' } });
  const answered = await agent.nextTurn();
  expect([answered.sessionId, answered.text]).toEqual([a.sessionId, expect.stringContaining('main')]);
  answered.say('Built').end();
  expect(await task.reaches('succeeded')).toMatchObject({ hasWarnings: false, nodes: [{ result: 'Built' }, {}] });
});

test('a retry keeps what was delivered, and two at once run the failed node once', { tags: 'postgres' }, async ({
  schedule,
  agent,
  server,
}) => {
  const task = await schedule({ a: [], b: ['a'] }, { maxNodeTurns: 1, checks: [['true']] });
  (await agent.nextTurn()).say('One').end();
  const failing = await agent.nextTurn();
  expect((await failureOf(task.retry((await task.run()).id))).code).toBe('precondition');
  failing.end('refusal');
  const failed = await task.reaches('failed');

  const [retry, again] = await Promise.all([task.retry(failed.id), task.retry(failed.id)]);
  expect([again.id, (await task.retry(failed.id, 'start')).id]).toEqual([retry.id, retry.id]);
  const second = await agent.nextTurn();
  expect(second.text).toContain(failed.nodes[0].resultFile);
  second.say('Two').end();
  await task.reaches('succeeded');
  expect(await server.api.tasks.wait.query({ taskId: task.id })).toMatchObject({ state: 'completed' });
  expect(await task.runs()).toMatchObject([{ status: 'failed', needsReconciling: false }, { retryOfId: failed.id }]);
  expect(agent.turns).toHaveLength(3);
});

test('a repeating task’s retry goes on in the run’s files, or starts over in new ones', { tags: 'slow' }, async ({
  schedule,
  agent,
  server,
  scratch,
}) => {
  const task = await schedule(
    { a: [] },
    { schedule: hourly(server), workspace: scratch.repository(), maxNodeTurns: 1 },
  );
  await nextSlot(server, task);
  const foundLeftovers = [];
  for (const from of ['failed', 'start', null]) {
    const turn = await agent.nextTurn();
    foundLeftovers.push(existsSync(join(turn.peer.cwd, 'left')));
    writeFiles(turn.peer.cwd, { left: '' });
    turn.say('Done').end(from ? 'refusal' : 'end_turn');
    if (from) await task.retry((await task.reaches('failed')).id, from);
  }
  await task.reaches('succeeded');
  expect([foundLeftovers, (await task.do('resume')).status]).toEqual([[false, true, false], 'active']);
});

test('an edit changes the coming runs, while one under way keeps its graph', { tags: 'slow' }, async ({
  schedule,
  agent,
  server,
}) => {
  const task = await schedule({ a: [], b: ['a'] }, { schedule: hourly(server) });
  await nextSlot(server, task);
  const first = await agent.nextTurn();
  const before = await task.get();
  const change = { nodes: graph(agent.id, { only: [] }), requestKey: 'edit', expectedRevision: 0 };
  expect(await task.edit(change)).toMatchObject({ revision: 1, nextRunAt: before.nextRunAt });
  expect((await task.edit(change)).revision).toBe(1);
  expect((await failureOf(task.edit({ expectedRevision: 0 }))).code).toBe('conflict');
  expect((await failureOf(task.edit({ nodes: graph('nobody', { a: [] }) }))).code).toBe('validation');
  first.say('One').end();
  (await agent.nextTurn()).say('Two').end();
  const { id } = await task.reaches('succeeded');

  const { nextRunAt } = await task.edit({ schedule: { ...before.schedule, seconds: 7200 } });
  expect(new Date(nextRunAt) - new Date(before.schedule.startAt)).toBe(7_200_000);
  await nextSlot(server, task);
  expect((await agent.nextTurn()).text).toBe('only');
  expect((await server.api.runs.get.query({ id })).nodes.map(({ definition }) => definition.id)).toEqual(['a', 'b']);
  await task.do('cancel');
  expect((await failureOf(task.edit({}))).code).toBe('precondition');
});

test('a one-off that failed is given a new time', async ({ schedule, agent, boss, server }) => {
  const task = await schedule({ a: [] }, { coordinator: boss.id });
  const coordinator = await boss.nextTurn();
  const later = { schedule: { type: 'once', at: hourly(server).startAt } };
  expect((await failureOf(task.edit(later))).code).toBe('conflict');
  coordinator.end();
  const failed = await task.reaches('failed');

  expect(await task.edit(later)).toMatchObject({ status: 'active', coordinator: null });
  expect((await failureOf(task.retry(failed.id))).code).toBe('precondition');
  await nextSlot(server, task);
  (await agent.nextTurn()).say('Done').end();
  await task.reaches('succeeded');
});
