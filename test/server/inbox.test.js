import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect } from 'vitest';
import { tasks } from '@/server/db/schema/tasks';
import { storeMissingStatuses } from '@/server/tasks/stored-status';
import { test } from '../support/harness.js';
import { shell } from '../support/proof.js';
import { claimOwner, invite, outsider } from '../support/team.js';
import { addWorkflow, completes, on, starts } from '../support/workflow.js';

const itemsOf = async ({ api }, scope) => (await api.inbox.page.query({ scope })).items;

/** The kinds of someone's rows. Their own must be what their count says. */
async function kindsOf(person, scope = 'mine') {
  const items = await itemsOf(person, scope);
  if (scope === 'mine') expect(await person.api.inbox.count.query()).toBe(items.length);
  return items.map(({ kind }) => kind);
}

async function review({ api }, task, decision) {
  const { tree } = await api.reviews.prepare.query(task.ref);
  return api.reviews.submit.mutate({ ...task.ref, decision, tree, text: 'As discussed' });
}

test('a task has one row at a time, from its question to its sign-off', async ({ server, agent, newTask }) => {
  const task = await newTask();
  const first = await agent.nextTurn();
  expect(await kindsOf(server)).toEqual([]);
  await first.tool('ask_user', { question: 'Which shop?' });
  first.end();
  await task.settled();
  expect(await itemsOf(server)).toMatchObject([{ kind: 'question', requests: [{ message: { text: 'Which shop?' } }] }]);

  await task.send('The big one');
  const second = await agent.nextTurn();
  await second.tool('record_section', { status: 'blocked', summary: 'Stuck', blocker: 'No key' });
  second.end();
  await task.settled();
  expect(await itemsOf(server)).toMatchObject([{ kind: 'blocker', attention: { summary: 'No key' } }]);

  await task.send('Here it is');
  (await agent.nextTurn()).say('Did it').end();
  await task.settled();
  const [ready] = await itemsOf(server);
  expect(ready).toMatchObject({ kind: 'review', reply: 'Did it' });
  expect(await server.api.attention.page.query({})).toMatchObject({ total: 0 });

  server.clock.jump(60_000);
  await server.api.tasks.edit.mutate({ ...task.ref, title: 'Renamed' });
  expect(await itemsOf(server)).toEqual([ready]);
  await task.move('Done');
  expect(await kindsOf(server)).toEqual([]);
});

test('a failed check and the move that it stops are one row', async ({ server, agent, newTask }) => {
  const task = await newTask({ checks: [shell('exit 1')] });
  const turn = await agent.nextTurn();
  writeFileSync(join(turn.peer.cwd, 'README.md'), 'changed\n');
  turn.end();
  await task.settled();
  await task.move('Done');
  await task.settled();
  expect(await itemsOf(server)).toMatchObject([{ kind: 'finding', attention: { kind: 'failed_check' } }]);
  await task.do('fail');
  expect(await kindsOf(server)).toEqual([]);
});

test('a plan that waits for approval comes with its row', async ({ server, agent, newTask }) => {
  const asks = on('on_turn_complete', { type: 'move_to_next', requiresApproval: true });
  const workflow = await addWorkflow(server, { Plan: { events: { ...starts, ...asks } }, Build: {}, Done: completes });
  const plan = '- One more step.\n'.repeat(300);
  const task = await newTask({ workflow: workflow.id });
  (await agent.nextTurn()).say(plan).end();
  await task.settled();
  expect(await itemsOf(server)).toMatchObject([{ kind: 'held_move', plan }]);
});

describe('a dependant is stuck while what it waits for cannot complete', () => {
  test.for([
    ['cancel', 'reopen'],
    ['fail', 'reopen'],
    ['archive', 'unarchive'],
    ['delete', null],
  ])('%s', async ([command, undo], { server, newTask }) => {
    const earlier = await newTask({ step: 'Backlog', repositories: [] });
    const later = await newTask({ step: 'Backlog', repositories: [], after: [earlier.id] });
    expect(await kindsOf(server)).toEqual([]);
    await earlier.do(command);
    const items = await itemsOf(server);
    expect(items).toMatchObject([{ taskId: later.id, kind: 'stuck' }]);
    if (undo) await earlier.do(undo);
    else await server.api.tasks.removeDependency.mutate({ ...later.ref, dependencyId: items[0].stuckOn[0].id });
    expect(await kindsOf(server)).toEqual([]);
  });
});

test('each person has the rows that they can act on, and none once the work is approved', async ({
  server,
  agent,
  reviewed: task,
}) => {
  await claimOwner(server);
  const [mia, vera] = [await invite(server, 'Mia', 'member'), await invite(server, 'Vera', 'viewer')];
  const everybody = () => Promise.all([server, mia, vera].map((person) => kindsOf(person)));
  const assign = (person) => server.api.tasks.assign.mutate({ ...task.ref, person });
  const { assigneeId } = await task.get();
  expect(await everybody()).toEqual([['review'], [], []]);
  expect(await itemsOf(vera, 'everyone')).toMatchObject([{ kind: 'review', assigneeId }]);
  expect(await kindsOf(await outsider(server, 'Otto'), 'everyone')).toEqual([]);
  await assign(null);
  expect(await everybody()).toEqual([['review'], ['review'], []]);
  await assign(assigneeId);

  await server.api.reviews.request.mutate({ ...task.ref, person: mia.id });
  await server.api.comments.start.mutate({ ...task.ref, subject: { kind: 'note' }, text: 'For you too, @Vera' });
  expect(await everybody()).toEqual([[], ['review_request'], ['mention']]);
  expect(await kindsOf(server, 'everyone')).toEqual(['review_request']);
  await vera.api.comments.readMentions.mutate(task.ref);

  await review(mia, task, 'changes_requested');
  expect(await everybody()).toEqual([['changes_requested'], [], []]);
  await task.send('Do as Mia says');
  const turn = await agent.nextTurn();
  writeFileSync(join(turn.peer.cwd, 'README.md'), 'as Mia says\n');
  turn.end();
  await task.settled();
  expect(await everybody()).toEqual([['review'], [], []]);

  await review(mia, task, 'approved');
  expect(await kindsOf(server, 'everyone')).toEqual([]);
  expect((await server.api.tasks.list.query({ status: 'approved' })).items).toMatchObject([{ id: task.id }]);
});

test('the tasks of an earlier release get their status and their rows', async ({ server, reviewed, newTask }) => {
  const waiting = await newTask({ step: 'Backlog' });
  const { log } = server.services;
  await log.db.update(tasks).set({ status: null, needs: null });
  await storeMissingStatuses(log);
  expect(await itemsOf(server)).toMatchObject([{ taskId: reviewed.id, kind: 'review' }]);
  expect((await server.api.tasks.list.query({ status: 'todo' })).items).toMatchObject([{ id: waiting.id }]);
});
