// @module-tag postgres
import { expect } from 'vitest';
import { workflowTemplates } from '@/domain/workflow-templates';
import { failureOf } from '../support/clients.js';
import { test } from '../support/harness.js';
import { addWorkflow, completes, moveTo, on, reshape } from '../support/workflow.js';

const flags = ({ steps }) => Object.fromEntries(steps.map((step) => [step.name, step.completeTaskOnEnter]));

test('the flag is false when omitted, kept when omitted later, and never null', async ({ server }) => {
  const workflow = await addWorkflow(server, { Work: {}, Done: completes });
  expect(flags(workflow)).toEqual({ Work: false, Done: true });
  expect(flags(await reshape(server, workflow, { Done: { name: 'Shipped' }, Work: {} }))).toEqual({
    Shipped: true,
    Work: false,
  });
  for (const completeTaskOnEnter of [null, 'true', 1]) {
    expect(await failureOf(reshape(server, workflow, { Shipped: { completeTaskOnEnter } }))).toMatchObject({
      code: 'validation',
      message: expect.stringContaining('steps.0.completeTaskOnEnter'),
    });
  }
  expect(flags(await server.api.workflows.duplicate.mutate({ workflowId: workflow.id })).Shipped).toBe(true);
  expect(flags(await reshape(server, workflow, { Shipped: { completeTaskOnEnter: false } }))).toEqual({
    Shipped: false,
  });
});

test('a flag is dormant on a step that is not last, and saving it leaves tasks as they are', async ({
  server,
  newTask,
}) => {
  const workflow = await addWorkflow(server, { Work: {}, Done: completes, After: {} });
  const task = await newTask({ workflow: workflow.id });
  expect((await task.move('Done')).state).toBe('in_progress');
  expect((await task.move('After')).state).toBe('in_progress');
  await reshape(server, workflow, { Work: {}, Done: {}, After: completes });
  expect((await task.get()).state).toBe('in_progress');
  expect((await task.move('After')).state).toBe('completed');
  await reshape(server, workflow, { Work: {}, After: {}, Done: {} });
  expect((await task.get()).state).toBe('completed');
  await expect((await newTask({ workflow: workflow.id, step: 'Done' })).get()).resolves.toMatchObject({
    state: 'completed',
  });
});

test('of two saves from one revision, one is told of the other', async ({ server }) => {
  const { id: workflowId, revision } = await addWorkflow(server, { Work: {} });
  const save = (description) => failureOf(server.api.workflows.update.mutate({ workflowId, revision, description }));
  const failures = await Promise.all([save('mine'), save('theirs')]);
  expect(failures.filter(Boolean)).toMatchObject([{ code: 'conflict' }]);
});

test('a step that holds tasks goes only once they have somewhere to go', async ({ server, newTask }) => {
  const workflow = await addWorkflow(server, { Work: {}, Review: {}, Done: completes });
  const [waiting, archived, done] = [
    await newTask({ workflow: workflow.id, step: 'Review' }),
    await newTask({ workflow: workflow.id, step: 'Review' }),
    await newTask({ workflow: workflow.id, step: 'Done' }),
  ];
  await archived.do('archive');
  const steps = { Work: {}, Shipped: completes };
  expect(await failureOf(reshape(server, workflow, steps, { Done: 'Shipped' }))).toMatchObject({
    code: 'precondition',
    message: expect.stringContaining('"Review" holds tasks'),
  });
  expect((await done.get()).step).toBe('Done');

  await reshape(server, workflow, steps, { Review: 'Work', Done: 'Shipped' });
  expect(await waiting.get()).toMatchObject({ step: 'Work', state: 'in_progress' });
  expect(await archived.get()).toMatchObject({ step: 'Work', archived: true });
  expect(await done.get()).toMatchObject({ step: 'Shipped', state: 'completed', outcome: 'reported' });
  expect((await done.details()).history.filter(({ signOff }) => signOff)).toHaveLength(1);
  expect((await failureOf(server.api.workflows.delete.mutate({ workflowId: workflow.id }))).code).toBe('precondition');
});

test('a deleted step’s tasks that have checks wait for the gate in the completing step', async ({
  server,
  newTask,
}) => {
  const workflow = await addWorkflow(server, { Work: {}, Review: {}, Done: completes });
  const checkedBy = (program) =>
    newTask({ workflow: workflow.id, step: 'Review', checks: [{ kind: 'command', argv: [program] }] });
  const [passing, failing] = [await checkedBy('true'), await checkedBy('false')];
  await reshape(server, workflow, { Work: {}, Done: {} }, { Review: 'Done' });
  expect(await passing.settled()).toMatchObject({ step: 'Done', state: 'completed', outcome: 'verified' });
  expect(await failing.settled()).toMatchObject({ step: 'Done', state: 'blocked', pendingMove: { reason: 'proof' } });
});

test.for([
  [{ A: { events: on('on_enter', moveTo('Nowhere')) } }, 'step "A": A move leads'],
  [{ A: { pullFromStepId: 'B' }, B: { pullFromStepId: 'A' } }, 'cycle'],
  [{ A: { wipLimit: -1 } }, 'must not be negative'],
  [{}, 'at least one step'],
])('a faulty workflow is refused, and nothing is stored: %j', async ([steps, cause], { server }) => {
  const before = await server.api.workflows.list.query();
  expect(await failureOf(addWorkflow(server, steps))).toEqual({
    code: 'validation',
    message: expect.stringContaining(cause),
  });
  expect(await server.api.workflows.list.query()).toEqual(before);
});

test('every template can be stored, and only the one for pull requests does not complete', async ({ server }) => {
  const lastFlags = {};
  for (const [name, template] of Object.entries(workflowTemplates)) {
    lastFlags[name] = (await server.api.workflows.create.mutate({ ...template, name: `My ${name}` })).steps.at(
      -1,
    ).completeTaskOnEnter;
  }
  expect(lastFlags).toEqual({ standard: true, planThenBuild: true, secondOpinion: true, pullRequest: false });
});

test('copies of a workflow get names of their own, wherever its name must be cut', async ({ server }) => {
  const name = `${'a'.repeat(194)}😀😀😀`;
  const { id: workflowId } = await server.api.workflows.create.mutate({ name, steps: [{ id: 'a', name: 'A' }] });
  const copy = async () => (await server.api.workflows.duplicate.mutate({ workflowId })).name.slice(-7);
  expect([await copy(), await copy()]).toEqual([expect.stringMatching(/ copy$/), ' copy 2']);
});
