import { expect } from 'vitest';
import { kandevToolNames } from '@/domain/kandev-tools';
import { connectTools } from '../support/clients.js';
import { test } from '../support/harness.js';
import { writeFiles } from '../support/scratch.js';
import { addWorkflow, completes, on, starts, works } from '../support/workflow.js';

const it = test.extend({
  taskIn: ({ server, newTask }, use) =>
    use(async (steps, fields) => newTask({ workflow: (await addWorkflow(server, steps)).id, ...fields })),
});

const moveTo = (turn, step, fields) => turn.tool('move_task_kandev', { workflow_step_id: step, ...fields });

it('makes an agent’s move when its turn ends, in place of the step’s own, with its note', async ({ taskIn, agent }) => {
  const task = await taskIn({ Build: { events: starts, prompt: 'Build' }, QA: works, Review: {} }, { step: 'QA' });
  const turn = await agent.nextTurn();
  const { workflow_id, steps } = (await turn.tool('list_workflow_steps_kandev', {})).data;
  expect((await moveTo(turn, 'Nowhere')).error).toContain('Choose from: Build, QA, Review');
  const asKandevCalls = { task_id: task.id, workflow_id, position: 0, prompt: 'The total is wrong' };
  expect((await moveTo(turn, steps[0].id, asKandevCalls)).data).toMatchObject({
    disposition: 'deferred',
    task: { step: 'QA' },
  });
  turn.end();
  expect((await agent.nextTurn()).text).toMatch(/^Build\n.*The total is wrong$/s);
  expect(await task.steps()).toEqual(['QA', 'Build']);
});

it('drops the move after a person’s message, and leaves an approval to a person', { tags: 'slow' }, async ({
  taskIn,
  agent,
}) => {
  const approval = { events: on('on_turn_complete', { type: 'move_to_next', requiresApproval: true }) };
  const task = await taskIn({ Work: { events: starts }, Approve: approval, Ship: {} });
  const first = await agent.nextTurn();
  await moveTo(first, 'Approve');
  await task.send('Not yet');
  first.end();
  (await agent.nextTurn()).end();
  expect((await task.settled()).step).toBe('Work');

  await task.send('Go on');
  const last = await agent.nextTurn();
  expect((await moveTo(last, 'Ship')).data.disposition).toBe('held');
  last.end();
  expect(await task.settled()).toMatchObject({ step: 'Work', pendingMove: { reason: 'approval' } });
});

it('leaves to a person a jump past Review to a later agent, and a subtask’s past its reviewer', async ({
  taskIn,
  newTask,
  agent,
}) => {
  const task = await taskIn({ Work: works, Review: {}, Publish: { events: starts }, Rest: {} });
  const turn = await agent.nextTurn();
  expect((await moveTo(turn, 'Publish')).data.disposition).toBe('held');

  const { workflowId: workflow } = await task.get();
  const subtask = await newTask({ parentId: task.id, workflow, step: 'Publish', repositories: [] });
  await agent.nextTurn();
  expect((await moveTo(turn, 'Rest', { task_id: subtask.id })).data).toMatchObject({
    disposition: 'held',
    task: { step: 'Publish' },
  });
});

it('puts a move to the last step through the gate', async ({ taskIn, agent }) => {
  const task = await taskIn(
    { Work: { events: starts }, Done: completes },
    { checks: [{ kind: 'command', argv: ['test', '-f', 'made'] }] },
  );
  const turn = await agent.nextTurn();
  expect((await moveTo(turn, 'Done')).data.verdict).toBe('refused');
  writeFiles(turn.peer.cwd, { made: '' });
  expect((await moveTo(turn, 'Done')).data.verdict).toBe('pending');
  turn.end();
  await expect.poll(task.get).toMatchObject({ state: 'completed', outcome: 'verified' });
});

it('keeps a plan that people can read, and changes no stranger’s task', async ({ newTask, agent }) => {
  const [stranger, task] = [await newTask({ step: 'Backlog' }), await newTask()];
  const turn = await agent.nextTurn();
  await turn.tool('create_task_plan_kandev', { task_id: task.id, title: 'Cart', content: '1. Look' });
  await turn.tool('update_task_plan_kandev', { content: '1. Fix' });
  const { plan } = await task.details();
  expect(plan).toMatchObject({ title: 'Cart', content: '1. Fix' });
  expect((await turn.tool('get_task_plan_kandev', {})).data).toEqual({ plan });
  await turn.tool('delete_task_plan_kandev', {});
  expect((await task.details()).plan).toBeNull();

  const theirs = { task_id: stranger.id };
  expect((await turn.tool('create_task_plan_kandev', { ...theirs, content: 'Mine' })).code).toBe('forbidden');
  expect((await moveTo(turn, 'Review', theirs)).code).toBe('forbidden');

  // An import warns of every tool that is not on this list.
  const client = await connectTools(turn.peer.toolServer);
  const names = (await client.listTools()).tools.map(({ name }) => name);
  await client.close();
  expect(names.filter((name) => name.endsWith('_kandev')).sort()).toEqual(kandevToolNames.toSorted());
});
