// @module-tag postgres
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { failureOf } from '../support/clients.js';
import { test } from '../support/harness.js';
import { writeFiles } from '../support/scratch.js';
import { addWorkflow, completes, moveTo, on, reshape, starts, works } from '../support/workflow.js';

const HOUR_MS = 3_600_000;

const it = test.extend({
  /** Makes tasks in one workflow and one repository. */
  board: ({ server, newTask, scratch }, use) =>
    use(async (steps) => {
      const workflow = await addWorkflow(server, steps);
      const repositories = [{ path: scratch.repository() }];
      return { workflow, add: (fields) => newTask({ workflow: workflow.id, repositories, ...fields }) };
    }),
});

const placesOf = async (...tasks) =>
  (await Promise.all(tasks.map((task) => task.get()))).map(({ step, awaitsSlot }) =>
    awaitsSlot ? `${step}, queued` : step,
  );

it('queues a card in a full step, and fills a freed slot from the queue, then the feeder', async ({ board, agent }) => {
  const { add } = await board({
    Ready: {},
    Work: { events: starts, wipLimit: 1, pullFromStepId: 'Ready' },
    Review: {},
  });
  const first = await add({ step: 'Work', prompt: 'first' });
  const queued = await add({ step: 'Work', prompt: 'queued' });
  const ready = await add({ prompt: 'ready' });
  await agent.nextTurn();
  await queued.send('early');
  expect(await queued.settled()).toMatchObject({ awaitsSlot: true, execution: null });

  await first.move('Review');
  expect(await placesOf(ready, queued)).toEqual(['Ready', 'Work']);
  (await agent.nextTurn()).end();
  await agent.nextTurn();
  await queued.do('cancel');
  await agent.nextTurn();
  expect(agent.prompts).toEqual(['first', 'early', 'queued', 'ready']);
  await ready.move('Ready');
  expect(await placesOf(ready)).toEqual(['Ready']);
});

it('fills slots that are free already: when a feeder is set, when a task arrives, and when a limit is raised', async ({
  board,
  server,
}) => {
  const { add, workflow } = await board({ Ready: {}, Work: { wipLimit: 2 } });
  const first = await add();
  await reshape(server, workflow, { Ready: {}, Work: { pullFromStepId: workflow.steps[0].id } });
  expect(await placesOf(first)).toEqual(['Work']);
  const [second, third] = [await add(), await add()];
  expect(await placesOf(second, third)).toEqual(['Work', 'Ready']);
  await reshape(server, workflow, { Ready: {}, Work: { wipLimit: 3 } });
  expect(await placesOf(third)).toEqual(['Work']);
});

it('lets a feeder’s own agent end its turn before a free slot takes the task', async ({ board, agent }) => {
  const { add } = await board({ Plan: { events: starts }, Build: { wipLimit: 1, pullFromStepId: 'Plan' } });
  const task = await add();
  const turn = await agent.nextTurn();
  expect(await placesOf(task)).toEqual(['Plan']);
  turn.end();
  expect((await task.settled()).step).toBe('Build');
});

it('does not pull a card through a feeder whose agent has yet to start', async ({ board, agent, server }) => {
  const { add, workflow } = await board({ Ready: {}, Build: { events: starts, wipLimit: 2 }, Review: { wipLimit: 3 } });
  const cards = [await add({ step: 'Ready' }), await add({ step: 'Ready' })];
  const [ready, build] = workflow.steps;
  await reshape(server, workflow, {
    Ready: {},
    Build: { pullFromStepId: ready.id },
    Review: { pullFromStepId: build.id },
  });
  await agent.nextTurn();
  expect(await placesOf(...cards)).toEqual(['Build', 'Build']);
});

it('never lets moves that race exceed a limit, and admits more when it is raised', async ({ board, server }) => {
  const { add, workflow } = await board({ Ready: {}, Work: { wipLimit: 2 } });
  const tasks = [await add(), await add(), await add(), await add(), await add()];
  const working = async () => (await placesOf(...tasks)).filter((place) => place === 'Work').length;
  await Promise.all(tasks.map((task) => task.move('Work')));
  expect(await working()).toBe(2);
  await reshape(server, workflow, { Ready: {}, Work: { wipLimit: 3 } });
  expect(await working()).toBe(3);
});

it('completes a queued task only once it is admitted, as the sign-off of whoever moved it', async ({ board }) => {
  const { add } = await board({ Work: {}, Done: { ...completes, wipLimit: 1 } });
  const [first, second] = [await add({ step: 'Done' }), await add()];
  expect(await second.move('Done')).toMatchObject({ state: 'in_progress', awaitsSlot: true });
  await first.do('archive');
  expect((await second.details()).history[0]).toMatchObject({ state: 'completed', by: 'Owner', signOff: true });
});

it('sends a message that queued its task in place of the step’s prompt', async ({ board, agent }) => {
  const { add } = await board({
    Work: { ...works, wipLimit: 1 },
    Review: { events: on('on_turn_start', 'move_to_previous') },
  });
  const task = await add({ prompt: 'mine' });
  (await agent.nextTurn()).end();
  await task.settled();
  await add({ prompt: 'other' });
  const other = await agent.nextTurn();
  await task.send('again');
  expect(await placesOf(task)).toEqual(['Work, queued']);
  other.end();
  (await agent.nextTurn()).end();
  expect((await task.settled()).step).toBe('Review');
  expect(agent.prompts).toEqual(['mine', 'other', 'again']);
});

it('moves many by the same rule, and names those that it could not', async ({ board, server }) => {
  const { add } = await board({ Work: {}, Done: completes });
  const [open, cancelled, archived] = [await add(), await add(), await add()];
  await cancelled.do('cancel');
  await archived.do('archive');
  const { tasks, refused } = await server.api.tasks.moveMany.mutate({
    taskIds: [archived.id, open.id, cancelled.id],
    step: 'Done',
  });
  expect(tasks.map(({ state }) => state)).toEqual(['completed', 'cancelled']);
  expect(refused).toMatchObject([{ taskId: archived.id, code: 'precondition' }]);
});

it('archives a task that has stood unchanged for its step’s hours', async ({ board, server }) => {
  const { add } = await board({ Keep: {}, Done: { ...completes, autoArchiveAfterHours: 2 } });
  const [kept, old, edited] = [await add(), await add({ step: 'Done' }), await add({ step: 'Done' })];
  server.clock.jump(HOUR_MS);
  await server.api.tasks.edit.mutate({ ...edited.ref, title: 'Touched' });
  server.clock.jump(HOUR_MS);
  await expect.poll(async () => (await old.get()).archived).toBe(true);
  expect([(await kept.get()).archived, (await edited.get()).archived]).toEqual([false, false]);
});

it('rolls subtasks up, and moves the parent once when the last ones end together', async ({ board }) => {
  const moves = { events: on('on_children_completed', 'move_to_next') };
  const { add } = await board({ Work: moves, Review: moves, Last: {}, Done: completes });
  const parent = await add();
  const [a, b, c, d] = await Promise.all([1, 2, 3, 4].map(() => add({ parentId: parent.id, repositories: [] })));
  await d.do('archive');
  expect((await parent.get()).subtasks).toEqual({ total: 3, completed: 0, open: 3 });
  await Promise.all([a.move('Done'), b.move('Done'), c.do('fail')]);
  await a.do('archive');
  expect(await parent.get()).toMatchObject({ step: 'Review', subtasks: { total: 2, completed: 1, open: 0 } });
});

it('tells a parent, once, of subtasks that ended before it reached its waiting step', async ({ board }) => {
  const waits = { events: on('on_children_completed', 'move_to_next') };
  const { add } = await board({ Work: {}, Draft: {}, Wait: waits, Review: {}, Done: completes });
  const parent = await add();
  await (await add({ parentId: parent.id })).move('Done');
  await parent.move('Draft');
  expect((await parent.move('Wait')).step).toBe('Review');
  expect((await parent.move('Wait')).step).toBe('Wait');
});

it('moves a parent only if all subtasks completed, else by its next move, else by a person', async ({ board }) => {
  const ifAll = { ...moveTo('Review'), onlyIfAllCompleted: true };
  const { add } = await board({
    Strict: { events: on('on_children_completed', ifAll) },
    Either: { events: on('on_children_completed', ifAll, moveTo('Rework')) },
    Rework: {},
    Review: {},
    Done: completes,
  });
  const [strict, either] = [await add(), await add({ step: 'Either' })];
  const [child, other] = [await add({ parentId: strict.id }), await add({ parentId: either.id })];
  await child.do('fail');
  await other.do('cancel');
  expect(await strict.get()).toMatchObject({ step: 'Strict', pendingMove: { reason: 'approval' } });
  expect(await placesOf(either)).toEqual(['Rework']);
  await child.do('reopen');
  await child.move('Done');
  expect(await placesOf(strict)).toEqual(['Review']);
});

it('starts a dependant once all it waits for is completed, from their work', async ({ board, agent }) => {
  const { add } = await board({ Backlog: {}, Work: { ...works, isStart: true }, Review: {}, Done: completes });
  const earlier = [];
  for (const name of ['a', 'b']) {
    earlier.push(await add({ prompt: name }));
    const turn = await agent.nextTurn();
    writeFiles(turn.peer.cwd, { [name]: name });
    turn.end();
    await earlier.at(-1).settled();
  }
  const next = await add({ prompt: 'next', after: earlier.map(({ id }) => id), repositories: [] });
  await next.move('Backlog');
  await next.move('Work');
  await next.send('hurry');
  await next.chat('resume');
  await earlier[0].do('cancel');
  await earlier[1].move('Done');
  expect(await next.settled()).toMatchObject({
    state: 'todo',
    awaitsDependencies: true,
    workspace: { status: 'none' },
  });

  await earlier[0].do('reopen');
  await earlier[0].move('Done');
  const turn = await agent.nextTurn();
  expect(['a', 'b'].map((name) => readFileSync(join(turn.peer.cwd, name), 'utf8'))).toEqual(['a', 'b']);
  turn.end();
  (await agent.nextTurn()).end();
  await next.settled();
  await earlier[0].move('Review');
  await earlier[0].move('Done');
  expect((await next.settled()).step).toBe('Review');
  expect(agent.prompts).toEqual(['a', 'b', 'hurry', 'next']);
});

it('refuses a cycle, and keeps waiting for a deleted task until a person lets go', async ({ board, server }) => {
  const { add } = await board({ Work: {}, Done: completes });
  const a = await add();
  const b = await add({ after: [a.id] });
  const c = await add({ after: [b.id] });
  for (const { id: onTaskId } of [a, c]) {
    expect(await failureOf(server.api.tasks.addDependency.mutate({ ...a.ref, onTaskId }))).toMatchObject({
      code: 'validation',
      message: expect.stringContaining('cycle'),
    });
  }
  await a.do('delete');
  const [{ id: dependencyId, task }] = (await b.details()).dependencies;
  expect([task, (await b.get()).awaitsDependencies]).toEqual([null, true]);
  expect(await server.api.tasks.removeDependency.mutate({ ...b.ref, dependencyId })).toMatchObject({
    awaitsDependencies: false,
    state: 'in_progress',
  });
});

it('never completes a queued task on a sign-off that nobody gave, or that was withdrawn', async ({ board, server }) => {
  const { add, workflow } = await board({ Work: {}, Last: { wipLimit: 1 } });
  const [holder, early, failed] = [await add({ step: 'Last' }), await add({ step: 'Last' }), await add()];
  await reshape(server, workflow, { Work: {}, Last: completes });
  await failed.move('Last');
  await failed.do('fail');
  await holder.do('archive');
  expect((await early.get()).state).toBe('blocked');
  await early.do('archive');
  expect((await failed.do('reopen')).state).toBe('blocked');
});

it.for([
  ['cancel', 'reopen'],
  ['archive', 'unarchive'],
])('after %s and %s, a task queues for the slot that it gave up', async ([away, back], { board }) => {
  const { add } = await board({ Work: { wipLimit: 1 } });
  const [first, second] = [await add(), await add()];
  await first.do(away);
  await first.do(back);
  expect(await placesOf(first, second)).toEqual(['Work, queued', 'Work']);
});

it('pulls no task that waits for an approval, and tells a queued parent of its subtasks later', async ({ board }) => {
  const { add } = await board({
    Plan: { events: on('on_enter', { type: 'move_to_next', requiresApproval: true }) },
    Build: { wipLimit: 1, pullFromStepId: 'Plan', events: on('on_children_completed', 'move_to_next') },
    Review: {},
    Done: completes,
  });
  const [unapproved, holder, parent] = [await add(), await add({ step: 'Build' }), await add({ step: 'Build' })];
  await add({ parentId: parent.id, step: 'Done' });
  await (await add({ parentId: parent.id, step: 'Review' })).move('Done');
  await holder.move('Review');
  expect(await placesOf(unapproved, parent)).toEqual(['Plan', 'Review']);
});

it('does not start a dependant that is dragged to the end and back', async ({ board }) => {
  const { add } = await board({ Backlog: {}, Work: works, Done: completes });
  const next = await add({ after: [(await add()).id] });
  await next.move('Done');
  expect(await next.move('Work')).toMatchObject({ awaitsDependencies: true, sessions: [] });
});
