import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { PLAN_APPROVAL } from '@/domain/plan-first';
import { IDLE_MS, test } from '../support/harness.js';

const LONG_PLAN = `# Plan\n\n${'- One more step.\n'.repeat(1000)}Shall I go on?`;
// The fake agent's option ids say the opposite of their kinds.
const ALLOWED = { optionId: 'reject' };
const REFUSED = { optionId: 'allow' };

const modesOf = (agent) => agent.paramsOf('session/set_mode').map(({ modeId }) => modeId);

async function openRequest(task) {
  const read = async () => (await task.host.api.attention.requests.query()).find(({ taskId }) => taskId === task.id);
  await expect.poll(read).toBeDefined();
  return (await read()).message;
}

test('a turn that only planned waits for approval, also in a later step and after its agent is released', async ({
  server,
  agent,
  newTask,
}) => {
  const task = await newTask({ planFirst: true, step: 'Backlog' });
  await task.move('In progress');
  const first = await agent.nextTurn();
  expect(await first.ask('Write', { kind: 'edit' })).toMatchObject(REFUSED);
  expect(JSON.stringify(await first.tool('task', { action: 'complete' }))).toContain('approve a plan first');
  const subtask = await first.tool('task', { action: 'create_subtask', title: 'Write it', text: 'Now' });
  expect(JSON.stringify(subtask)).toContain('approve a plan first');
  first.say('A first plan').end();
  await task.chat('reply', { messageId: (await openRequest(task)).id, text: 'In more detail' });

  (await agent.nextTurn()).say(LONG_PLAN).end();
  const plan = await openRequest(task);
  expect(plan).toMatchObject({ text: LONG_PLAN, body: { plan: { changedFiles: false } } });
  expect([(await task.get()).step, modesOf(agent)]).toEqual(['In progress', ['plan']]);

  server.clock.jump(IDLE_MS);
  await first.peer.closed;
  const approve = () => task.chat('reply', { messageId: plan.id, text: PLAN_APPROVAL });
  await approve();
  await expect(approve()).rejects.toThrow('closed');
  const work = await agent.nextTurn();
  expect([work.prompt, modesOf(agent)]).toEqual([[{ type: 'text', text: PLAN_APPROVAL }], ['plan']]);
  work.say('Did it').end();
  expect((await task.settled()).step).toBe('Review');
});

test('the agent’s own request shows the whole plan; a message declines it, and allowing it ends planning', async ({
  agent,
  newTask,
}) => {
  const task = await newTask({ planFirst: true, repositories: [] });
  const leavePlanMode = { kind: 'switch_mode', rawInput: { plan: LONG_PLAN } };
  const first = await agent.nextTurn();
  const declined = first.ask('Ready?', leavePlanMode);
  expect((await openRequest(task)).body.plan).toBe(LONG_PLAN);
  await task.send('Shorter');
  expect(await declined).toMatchObject(REFUSED);
  first.end();

  const second = await agent.nextTurn();
  const refused = second.say('Here it is').ask('Ready now?', leavePlanMode);
  await task.chat('answer', { messageId: (await openRequest(task)).id, kind: 'reject_once' });
  await refused;
  second.end();
  expect(await task.settled()).toMatchObject({ step: 'In progress', sessions: [{ asking: false }] });

  await task.send('Ask again');
  const third = await agent.nextTurn();
  const approved = third.ask('And now?', leavePlanMode);
  await task.chat('answer', { messageId: (await openRequest(task)).id, kind: 'allow_once' });
  await approved;
  const edit = third.ask('Write', { kind: 'edit' });
  await task.chat('answer', { messageId: (await openRequest(task)).id, kind: 'allow_once' });
  expect(await edit).toMatchObject(ALLOWED);
  third.say('Did it').end();
  await expect.poll(async () => (await task.get()).step).toBe('Review');
});

test('an agent without a plan mode is told to plan, and its plan says if it wrote all the same', async ({
  agent,
  newTask,
}) => {
  agent.handlers['session/new'] = () => ({ sessionId: 'plain' });
  const task = await newTask();
  const working = await agent.nextTurn();
  await task.send('Now the cart', { planFirst: true });
  expect(working.prompt).toHaveLength(1);
  working.say('Did it').end();

  const planning = await agent.nextTurn();
  expect(planning.prompt[0].text).toContain('change no file');
  writeFileSync(join(planning.peer.cwd, 'early.txt'), 'Too soon');
  planning.say('My plan').end();
  expect(await openRequest(task)).toMatchObject({ text: 'My plan', body: { plan: { changedFiles: true } } });

  await task.send('Just do it', { planFirst: false });
  const last = await agent.nextTurn();
  expect(last.prompt).toEqual([{ type: 'text', text: 'Just do it' }]);
  last.say('Did it').end();
  expect((await task.settled()).step).toBe('Review');
});
