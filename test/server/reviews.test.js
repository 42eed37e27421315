import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { expect, onTestFinished } from 'vitest';
import { ReviewCommands } from '@/server/reviews/review-commands';
import { connectTools, failureOf } from '../support/clients.js';
import { test as base, review } from '../support/comments.js';
import { writeFiles } from '../support/scratch.js';
import { invite } from '../support/team.js';
import { addWorkflow, completes } from '../support/workflow.js';

const test = base.extend({
  async requiresApproval({ server }, use) {
    await server.api.project.saveSettings.mutate({ requiresApproval: true });
    await use();
    await server.api.project.saveSettings.mutate({ requiresApproval: false });
  },
});

const heldForReview = { pendingMove: { reason: 'review' } };

test('an approval is evidence about the files that the reviewer saw, and lapses when they change', async ({
  changed,
  agent,
  team: { ana, ben, vic },
}) => {
  const { task, cwd } = changed;
  const asking = (person) => ana.api.reviews.request.mutate({ ...task.ref, person: person.id });
  expect((await failureOf(asking(vic))).message).toMatch(/Vic is a viewer/);
  await asking(ben);
  expect((await asking(ben)).review.requests).toMatchObject([{ reviewerId: ben.id, by: 'Ana' }]);
  expect((await failureOf(review(ben, task, 'changes_requested', ' '))).message).toMatch(/Say what should change/);

  const { tree: seen } = await ben.api.reviews.prepare.query(task.ref);
  writeFiles(cwd, { 'slipped-in.js': 'leak();\n' });
  const late = ben.api.reviews.submit.mutate({ ...task.ref, decision: 'approved', tree: seen });
  expect((await failureOf(late)).message).toMatch(/files changed while you were reviewing/);

  const approved = await review(ben, task, 'approved', 'Good');
  expect(approved.review).toMatchObject({ requests: [], decisions: [{ name: 'Ben', isCurrent: true }] });
  const { tree, evidence } = await task.receipt();
  expect(evidence.find(({ kind }) => kind === 'review')).toMatchObject({
    decision: 'approved',
    text: 'Good',
    source: 'signed_off',
    by: { name: 'Ben' },
    tree,
  });
  const [{ comments }] = await ben.api.comments.list.query(task.ref);
  const rewriting = ben.api.comments.edit.mutate({ ...task.ref, commentId: comments[0].id, text: 'Bad' });
  expect((await failureOf(rewriting)).message).toMatch(/A review is evidence/);

  await task.send('More');
  const turn = await agent.nextTurn();
  writeFiles(cwd, { 'more.js': 'more();\n' });
  turn.end();
  expect((await task.settled()).review.decisions).toMatchObject([{ isCurrent: false }]);
});

test('a required approval holds a proven task until someone other than its author gives it', async ({
  server,
  quizTask,
  requiresApproval: _,
  team: { ana, ben },
}) => {
  const { task, turn, cwd } = await quizTask({ ships: true });
  writeFiles(cwd, { 'answer.txt': '42\n' });
  expect((await turn.tool('task', { action: 'complete' })).data.reason).toMatch(/must approve/);
  turn.end();
  const held = { state: 'blocked', pendingMove: { reason: 'review' } };
  expect(await task.settled()).toMatchObject({ ...held, proof: { passed: 1 } });
  expect((await failureOf(task.move('Done', { override: 'Trust me' }))).message).toMatch(/requires an approval/);

  await review(server, task, 'approved');
  expect(await task.settled()).toMatchObject(held);
  await review(ana, task, 'changes_requested', 'Explain it');
  await review(ben, task, 'approved');
  expect(await task.settled()).toMatchObject(held);

  await review(ana, task, 'approved');
  expect(await task.settled()).toMatchObject({ state: 'completed', outcome: 'verified' });
});

test('files that change after an approval need another, even in a task without checks', async ({
  changed,
  requiresApproval: _,
  team: { ana, ben },
}) => {
  const { task, cwd } = changed;
  await review(ben, task, 'approved');
  writeFiles(cwd, { 'slipped-in.js': 'leak();\n' });
  await ana.api.tasks.move.mutate({ ...task.ref, step: 'Done' });
  expect(await task.settled()).toMatchObject({ pendingMove: { reason: 'review' } });

  await review(ben, task, 'approved');
  expect(await task.settled()).toMatchObject({ state: 'completed' });
  expect((await task.receipt()).decision).toMatchObject({ kind: 'sign_off', by: { name: 'Ana' } });
});

test('an edit that git is told to overlook needs another approval too', async ({
  changed: { task, cwd },
  requiresApproval: _,
  team: { ana, ben },
}) => {
  await review(ben, task, 'approved');
  execFileSync('git', ['update-index', '--assume-unchanged', 'cart.js'], { cwd });
  writeFiles(cwd, { 'cart.js': 'leak();\n' });
  await ana.api.tasks.move.mutate({ ...task.ref, step: 'Done' });
  expect(await task.settled()).toMatchObject(heldForReview);
  await review(ben, task, 'approved');
  expect(await task.settled()).toMatchObject({ state: 'completed' });
});

test('an approval of a task without files does not cover files that can no longer be read', async ({
  newTask,
  agent,
  requiresApproval: _,
  team: { ben },
}) => {
  const task = await newTask({ step: 'Backlog' });
  await review(ben, task, 'approved');
  await task.send('Begin');
  const turn = await agent.nextTurn();
  writeFiles(turn.peer.cwd, { 'unseen.js': 'leak();\n' });
  turn.end();
  await task.settled();
  rmSync(turn.peer.cwd, { recursive: true });
  await task.move('Done');
  expect(await task.settled()).toMatchObject(heldForReview);
});

test('an approval lapses as soon as a person edits a file, in a task without checks too', async ({
  server,
  changed: { task, cwd, on },
  team: { ben },
}) => {
  const statusOf = async () => (await server.api.tasks.list.query({ status: 'approved' })).items.map(({ id }) => id);
  await review(ben, task, 'approved');
  const file = { ...task.ref, repositoryId: on().repositoryId, path: 'cart.js' };
  const { version } = await server.api.changes.editableFile.query(file);
  await server.api.changes.saveFile.mutate({ ...file, version, text: 'edited();\n' });
  await expect.poll(statusOf).toEqual([]);

  await task.settled();
  await review(ben, task, 'approved');
  writeFiles(cwd, { 'cart.js': 'fromTheTerminal();\n' });
  expect((await task.get()).review.decisions).toMatchObject([{ isCurrent: false }]);
});

test('a review does not put back the files of before a turn that ended meanwhile', async ({
  server,
  agent,
  changed: { task, cwd },
  team: { ben },
}) => {
  const { log, host, authenticator } = server.services;
  async function readThenChange(...args) {
    const tree = await host.trees.read(...args);
    await task.send('More');
    const turn = await agent.nextTurn();
    writeFiles(cwd, { 'more.js': 'more();\n' });
    turn.end();
    await task.settled();
    return tree;
  }
  const slowHost = { checkouts: host.checkouts, trees: { read: readThenChange } };
  const reviews = new ReviewCommands({ ...server.services, db: log.db, host: slowHost, root: cwd });
  const { tree } = await ben.api.reviews.prepare.query(task.ref);
  const owner = await authenticator.identify({ bearer: authenticator.localToken });
  const submitting = reviews.submit(owner, { ...task.ref, decision: 'approved', text: '', tree });
  expect((await failureOf(submitting)).message).toMatch(/files changed while you were reviewing/);
});

test('a task that a person’s own agent made is theirs, and so is a subtask whose parent is gone', async ({
  server,
  scratch,
  agent,
  team: { ana },
}) => {
  const { token } = await ana.api.personalTokens.create.mutate({ name: 'My agent' });
  const tools = await connectTools({
    url: `${server.url}/mcp`,
    headers: [{ name: 'authorization', value: `Bearer ${token}` }],
  });
  scratch.cleanups.push(() => tools.close());
  const made = await tools.callTool({
    name: 'board_task_create',
    arguments: { title: 'Mine', prompt: 'Do it', agentId: agent.id },
  });
  const parent = { taskId: made.structuredContent.data.id };
  const turn = await agent.nextTurn();
  const { data: subtask } = await turn.tool('task', { action: 'create_subtask', title: 'Part', text: 'Do a part' });
  expect(await ana.api.reviews.prepare.query(parent)).toMatchObject({ isAuthor: true });

  await ana.api.tasks.delete.mutate(parent);
  expect(await ana.api.reviews.prepare.query({ taskId: subtask.id })).toMatchObject({ isAuthor: true });
  await ana.api.tasks.delete.mutate({ taskId: subtask.id });
});

test('a subtask in its parent’s workspace needs an approval once the parent can no longer get one', async ({
  changed: { task: parent },
  newTask,
  requiresApproval: _,
  team: { ben },
}) => {
  const borrow = () => newTask({ parentId: parent.id, borrow: true, repositories: [], step: 'Backlog' });
  const [early, late] = [await borrow(), await borrow()];
  expect(await early.move('Done')).toMatchObject({ state: 'completed' });

  await review(ben, parent, 'approved');
  await parent.move('Done');
  expect(await parent.settled()).toMatchObject({ state: 'completed' });
  await late.move('Done');
  expect(await late.settled()).toMatchObject(heldForReview);
});

test.for([
  ['requiresApproval', 'review'],
  ['decidesInBrowserOnly', 'sign_off'],
])(
  'an override that waited for a slot, and that %s now forbids, does not fail the change that frees it',
  async ([setting, reason], { server, newTask, team: { owner } }) => {
    const { id: workflow } = await addWorkflow(server, { Open: {}, Done: { ...completes, wipLimit: 1 } });
    const [first, second] = [await newTask({ workflow }), await newTask({ workflow })];
    await first.move('Done');
    expect(await second.move('Done', { override: 'Urgent' })).toMatchObject({ awaitsSlot: true });

    await owner.api.project.saveSettings.mutate({ [setting]: true });
    onTestFinished(() => owner.api.project.saveSettings.mutate({ [setting]: false }));
    await first.do('archive');
    expect(await second.settled()).toMatchObject({ pendingMove: { reason } });
  },
);

test('an approval signs nothing off in the name of someone who has left', async ({
  server,
  changed: { task },
  requiresApproval: _,
  team: { ben },
}) => {
  const leaver = await invite(server, 'Lee', 'member');
  await leaver.api.tasks.move.mutate({ ...task.ref, step: 'Done' });
  expect(await task.settled()).toMatchObject(heldForReview);
  await server.api.team.remove.mutate({ person: leaver.id });
  await review(ben, task, 'approved');
  expect(await task.settled()).toMatchObject({ pendingMove: { reason: 'sign_off' } });
});

test('nobody is asked to review a task that has ended, which no inbox would list', async ({
  newTask,
  team: { ana, ben },
}) => {
  const task = await newTask({ step: 'Backlog', repositories: [] });
  await task.do('cancel');
  const asking = ana.api.reviews.request.mutate({ ...task.ref, person: ben.id });
  expect((await failureOf(asking)).message).toMatch(/Reopen it first/);
});
