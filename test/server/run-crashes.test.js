import { expect } from 'vitest';
import { addFakeAgent } from '../support/fake-agent.js';
import { Program } from '../support/program.js';
import { heldCheck } from '../support/proof.js';
import { graph, planOf, ScheduleHandle, test } from '../support/runs.js';

test('a crash in any state of a node never runs it twice', { tags: ['postgres', 'slow'] }, async ({ scratch }) => {
  const program = await (await Program.create(scratch)).serve('--max-runs', '5');
  const held = await heldCheck(scratch);
  async function begin({ coordinated, node } = {}) {
    const [agent, boss] = [await addFakeAgent(program, scratch), await addFakeAgent(program, scratch)];
    const nodes = graph(agent.id, { a: [], b: ['a'] }, node);
    const create = () =>
      ScheduleHandle.create(program, planOf(scratch.folder(), nodes, coordinated && { coordinator: boss.id }));
    return { agent, boss, create };
  }
  async function reviewed() {
    const scene = await begin({ coordinated: true });
    scene.task = await scene.create();
    scene.coordinator = await scene.boss.nextTurn();
    await scene.coordinator.tool('converse', { nodeId: 'a' });
    (await scene.agent.nextTurn()).say('One').end();
    await scene.coordinator.tool('read_turn', { nodeId: 'a' });
    return scene;
  }

  const asking = await begin();
  asking.task = await asking.create();
  const question = await asking.agent.nextTurn();
  await question.tool('ask_user', { question: 'Which branch?' });
  question.end();
  await asking.task.reaches('waiting_input');

  const starting = await begin();
  const barrier = starting.agent.hold('session/new');
  starting.task = await starting.create();
  await barrier.reached;
  const running = await begin();
  running.task = await running.create();
  await running.agent.nextTurn();
  const checking = await begin({ node: { checks: [held.check] } });
  checking.task = await checking.create();
  (await checking.agent.nextTurn()).say('One').end();
  await held.next();
  const awaiting = await reviewed();
  const between = await reviewed();
  await between.coordinator.tool('accept_delivery', { nodeId: 'a', turn: 1, result: 'One', reason: 'Good' });
  const queued = await begin();
  queued.task = await queued.create();

  await program.kill();
  await program.serve();

  const cutOff = [starting, running, checking, awaiting];
  for (const { task } of cutOff) {
    expect(await task.run()).toMatchObject({
      status: 'interrupted',
      nodes: [{ status: 'interrupted' }, { status: 'blocked' }],
    });
  }
  for (let turns = 0; turns < 2; turns++) (await queued.agent.nextTurn()).say('Done').end();
  await queued.task.reaches('succeeded');

  await asking.task.answer('main');
  for (let turns = 0; turns < 2; turns++) (await asking.agent.nextTurn()).say('Done').end();
  await asking.task.reaches('succeeded');

  const successor = await between.boss.nextTurn();
  expect((await between.coordinator.tool('converse', { nodeId: 'b' })).code).toBe('conflict');
  expect((await successor.tool('converse', { nodeId: 'a' })).code).toBe('validation');
  await successor.tool('converse', { nodeId: 'b' });
  expect((await between.agent.nextTurn()).text).toContain((await between.task.run()).nodes[0].resultFile);

  const [{ sessionId }] = (await starting.task.run()).nodes;
  await program.api.chat.resume.mutate({ taskId: starting.task.id, sessionId });
  await program.api.tasks.wait.query({ taskId: starting.task.id });
  expect([...cutOff, between, queued].map(({ agent }) => agent.turns.length)).toEqual([0, 1, 1, 1, 2, 2]);

  const { id } = await running.task.run();
  const retry = await running.task.retry(id);
  await running.agent.nextTurn();
  await program.kill();
  await program.serve();
  expect(await running.task.retry(id)).toMatchObject({ id: retry.id, status: 'interrupted' });
  expect(running.agent.turns).toHaveLength(2);
});
