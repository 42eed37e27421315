import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { failureOf } from '../support/clients.js';
import { test as base } from '../support/proof.js';
import { writeFiles } from '../support/scratch.js';
import { claimOwner, invite } from '../support/team.js';

const cart = [
  'export function total(items) {',
  '  let sum = 0;',
  '  for (const item of items) {',
  '    sum += item.price;',
  '  }',
  '  return sum;',
  '}',
];
const fileOf = (lines) => `${lines.join('\n')}\n`;

const test = base.extend({
  team: [
    async ({ server }, use) => {
      await claimOwner(server);
      await use({
        ana: await invite(server, 'Ana', 'member'),
        ben: await invite(server, 'Ben', 'member'),
        vic: await invite(server, 'Vic', 'viewer'),
      });
    },
    { scope: 'file' },
  ],
  /** A task whose agent has rewritten the loop of cart.js. */
  async changed({ scratch, newTask, agent }, use) {
    const path = scratch.repository({ 'cart.js': fileOf(cart.with(3, '    sum += item.cost;')) });
    const task = await newTask({ repositories: [{ path }] });
    const turn = await agent.nextTurn();
    writeFiles(turn.peer.cwd, { 'cart.js': fileOf(cart) });
    turn.end();
    const [{ id: repositoryId }] = (await task.settled()).repositories;
    const on = (start, lines, side = 'new') => ({ kind: 'lines', repositoryId, path: 'cart.js', side, start, lines });
    await use({ task, cwd: turn.peer.cwd, on });
  },
  async requiresApproval({ server }, use) {
    await server.api.project.saveSettings.mutate({ requiresApproval: true });
    await use();
    await server.api.project.saveSettings.mutate({ requiresApproval: false });
  },
});

const start = async ({ api }, task, subject, text, fields) =>
  (await api.comments.start.mutate({ ...task.ref, subject, text, ...fields })).threadId;

async function review({ api }, task, decision, text) {
  const { tree } = await api.reviews.prepare.query(task.ref);
  return api.reviews.submit.mutate({ ...task.ref, decision, text, tree });
}

test('threads follow their lines through edits and a rename, and are outdated once those are gone', async ({
  changed,
  team: { ana },
}) => {
  const { task, cwd, on } = changed;
  const loop = await start(ana, task, on(3, cart.slice(2, 5)), 'Use reduce');
  const result = await start(ana, task, on(6, [cart[5]]), 'Round it');
  const removed = await start(ana, task, on(4, ['    sum += item.cost;'], 'old'), 'Why not cost?');
  const places = () => ana.api.comments.places.query(task.ref);
  const at = (line, path = 'cart.js') => ({ path, start: line });
  expect(await places()).toEqual({ [loop]: at(3), [result]: at(6), [removed]: at(4) });

  const shifted = ['\ufeff// Prices', '', ...cart.with(5, '  return Math.round(sum);')];
  writeFiles(cwd, { 'cart.js': `${shifted.join('\r\n')}\r\n` });
  expect(await places()).toEqual({ [loop]: at(5), [result]: null, [removed]: at(4) });

  writeFiles(cwd, { 'cart.js': fileOf(cart) });
  renameSync(join(cwd, 'cart.js'), join(cwd, 'basket.js'));
  expect(await places()).toMatchObject({ [loop]: at(3, 'basket.js'), [result]: at(6, 'basket.js') });

  writeFiles(cwd, { 'basket.js': fileOf(cart.with(3, '    sum += item.cost;')) });
  renameSync(join(cwd, 'basket.js'), join(cwd, 'cart.js'));
  expect(await places()).toEqual({ [loop]: null, [result]: at(6), [removed]: null });
});

test('a thread is found in a file that is larger than the viewer shows', async ({ changed, team: { ana } }) => {
  const { task, cwd, on } = changed;
  const filler = Array.from({ length: 6000 }, (_, index) => `// ${index} ${'-'.repeat(50)}`);
  writeFiles(cwd, { 'cart.js': fileOf([...filler, 'last();']) });
  const id = await start(ana, task, on(6001, ['last();']), 'Needed?');
  writeFiles(cwd, { 'cart.js': fileOf(['first();', ...filler, 'last();']) });
  expect((await ana.api.comments.places.query(task.ref))[id].start).toBe(6002);
});

test('talk reaches the agent only when it is sent: the chosen threads, once, at the lines they have now', async ({
  changed,
  agent,
  team: { ana, ben },
}) => {
  const { task, cwd, on } = changed;
  const loop = await start(ana, task, on(3, cart.slice(2, 4)), '@Ben is reduce clearer?');
  await ben.api.comments.reply.mutate({ ...task.ref, threadId: loop, text: 'Yes' });
  const sum = await start(ben, task, on(2, [cart[1]]), 'Call it cents');
  await start(ben, task, on(6, [cart[5]]), 'Between us: fine');
  await start(ana, task, { kind: 'note' }, 'Lunch?');
  expect([agent.prompts.length, await task.queue(), (await task.get()).review.openThreads]).toEqual([1, [], 3]);

  writeFiles(cwd, { 'cart.js': fileOf(['// Prices', ...cart.with(1, '  let sum = 0n;')]) });
  const sending = { ...task.ref, threadIds: [sum, loop], requestKey: 'send' };
  await Promise.all([ana.api.comments.send.mutate(sending), ana.api.comments.send.mutate(sending)]);
  (await agent.nextTurn()).end();
  await task.settled();
  expect((await task.log()).filter((line) => line.startsWith('user')).slice(1)).toEqual([
    [
      'user: Please address these review comments.',
      'cart.js:4-5\n>   for (const item of items) {\n>     sum += item.price;\nAna: \\@Ben is reduce clearer?\nBen: Yes',
      'cart.js:2 (changed since)\n>   let sum = 0;\nBen: Call it cents',
    ].join('\n\n'),
  ]);

  const sentBy = async () => (await ben.api.comments.list.query(task.ref)).map((thread) => thread.sentBy);
  expect(await sentBy()).toEqual(['Ana', 'Ana', null, null]);
  await ben.api.comments.resolve.mutate({ ...task.ref, threadId: loop, isResolved: true });
  expect((await task.get()).review.openThreads).toBe(2);
  await ana.api.comments.reply.mutate({ ...task.ref, threadId: loop, text: 'Not yet' });
  expect([await sentBy(), (await task.get()).review.openThreads]).toEqual([[null, 'Ana', null, null], 3]);
});

test('only its author changes a comment, and a viewer reads notes but nothing on lines', async ({
  changed,
  team: { ana, ben, vic },
}) => {
  const { task, on } = changed;
  await start(ana, task, on(2, [cart[1]]), 'On a line');
  const note = { ...task.ref, subject: { kind: 'note' }, text: '<b>Hello</b>', requestKey: 'note' };
  const { commentId } = await ana.api.comments.start.mutate(note);
  await ana.api.comments.start.mutate(note);
  const edit = { ...task.ref, commentId, text: 'Hello again' };
  expect(await failureOf(ben.api.comments.edit.mutate(edit))).toMatchObject({ code: 'forbidden' });
  expect(await failureOf(ben.api.comments.remove.mutate(edit))).toMatchObject({ code: 'forbidden' });
  await ana.api.comments.edit.mutate(edit);
  expect(await vic.api.comments.list.query(task.ref)).toMatchObject([
    { subject: { kind: 'note' }, comments: [{ author: 'Ana', text: 'Hello again', isEdited: true }] },
  ]);

  await ana.api.comments.remove.mutate(edit);
  expect(await vic.api.comments.list.query(task.ref)).toEqual([]);
  expect((await failureOf(ana.api.comments.edit.mutate(edit))).message).toMatch(/has no comment/);
});

test('a mention waits for the person it names, until they read, answer or leave', async ({
  server,
  changed,
  team: { ana, ben, vic },
}) => {
  const { task, on } = changed;
  const waiting = async () => (await task.get()).review.mentions.map(({ personId, panel }) => [personId, panel]);
  const threadId = await start(ana, task, on(2, [cart[1]]), '@ben @Vic @Ana look');
  await start(ana, task, { kind: 'note' }, '@Vic it is ready');
  expect(await waiting()).toEqual([
    [ben.id, 'changes'],
    [vic.id, 'chat'],
  ]);

  await ben.api.comments.reply.mutate({ ...task.ref, threadId, text: 'Seen' });
  await vic.api.comments.readMentions.mutate(task.ref);
  expect(await waiting()).toEqual([]);

  const leaver = await invite(server, 'Lee', 'member');
  await start(ana, task, { kind: 'note' }, '@Lee?');
  await review(leaver, task, 'changes_requested', 'No');
  await start(ana, task, { kind: 'note' }, '@Lee why?');
  await ana.api.reviews.request.mutate({ ...task.ref, person: leaver.id });
  await server.api.team.remove.mutate({ person: leaver.id });
  expect((await task.get()).review).toMatchObject({ mentions: [], requests: [], decisions: [] });
});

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
