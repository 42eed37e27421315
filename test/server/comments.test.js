import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { apiClient, failureOf } from '../support/clients.js';
import { cart, fileOf, review, start, test } from '../support/comments.js';
import { writeFiles } from '../support/scratch.js';
import { invite } from '../support/team.js';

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
  expect(await places()).toEqual({
    [loop]: at(3, 'basket.js'),
    [result]: at(6, 'basket.js'),
    [removed]: at(4, 'basket.js'),
  });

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

test('of two people who send a thread at once, one is told so, and can send it again on purpose', async ({
  changed: { task, on },
  agent,
  team: { ana, ben },
}) => {
  const threadIds = [await start(ana, task, on(2, [cart[1]]), 'Call it cents')];
  const sendings = [ana, ben].map(({ api }) => api.comments.send.mutate({ ...task.ref, threadIds }));
  const refusals = (await Promise.allSettled(sendings)).flatMap(({ reason }) => reason?.message ?? []);
  expect(refusals).toEqual([expect.stringMatching(/^(Ana|Ben) has already sent one of these threads/)]);
  (await agent.nextTurn()).end();
  await task.settled();
  expect(agent.prompts).toHaveLength(2);

  await ben.api.comments.send.mutate({ ...task.ref, threadIds, resentIds: threadIds });
  const again = await agent.nextTurn();
  expect(again.text).toContain('Call it cents');
  again.end();
  await task.settled();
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

test('a mention follows the comment that makes it, when that is edited or deleted', async ({
  changed: { task },
  team: { ana },
}) => {
  const waiting = async () => (await task.get()).review.mentions.map(({ excerpt }) => excerpt);
  const { threadId, commentId } = await ana.api.comments.start.mutate({
    ...task.ref,
    subject: { kind: 'note' },
    text: '@Ben @Vic the password is swordfish',
  });
  await ana.api.comments.edit.mutate({ ...task.ref, commentId, text: '@Ben ask me for it' });
  expect(await waiting()).toEqual(['@Ben ask me for it']);

  const reminder = await ana.api.comments.reply.mutate({ ...task.ref, threadId, text: '@Ben soon' });
  await ana.api.comments.remove.mutate({ ...task.ref, commentId: reminder.commentId });
  expect(await waiting()).toEqual(['@Ben ask me for it']);
  await ana.api.comments.remove.mutate({ ...task.ref, commentId });
  expect(await waiting()).toEqual([]);
});

test('a mention does not quote a comment to a viewer or an agent who cannot read it', async ({
  server,
  changed: { task, on, turn },
  team: { ana, vic },
}) => {
  await start(ana, task, on(2, [cart[1]]), '@Ben for members');
  await start(ana, task, { kind: 'note' }, '@Ben for people');
  expect(JSON.stringify(await vic.api.tasks.get.query(task.ref))).not.toContain('for members');
  const asAgent = apiClient(server.url, { authorization: turn.peer.toolServer.headers[0].value });
  expect(JSON.stringify(await asAgent.tasks.get.query(task.ref))).not.toMatch(/for members|for people/);
});

test('a mention stays in the inbox when its task is archived', async ({ changed: { task }, team: { ana, vic } }) => {
  await start(ana, task, { kind: 'note' }, '@Vic this is why we dropped it');
  await task.do('archive');
  const { items } = await vic.api.inbox.page.query({});
  expect(items).toContainEqual(expect.objectContaining({ taskId: task.id, kind: 'mention' }));
});
