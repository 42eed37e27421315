import { expect } from 'vitest';
import { addFakeAgent } from '../support/fake-agent.js';
import { TaskHandle } from '../support/harness.js';
import { Program } from '../support/program.js';
import { writeFiles } from '../support/scratch.js';
import { claimOwner, invite, outsider } from '../support/team.js';
import { forgeKind, register } from './support/fixtures.js';
import { test as base, honest } from './support/opened.js';

const isReply = ({ method, body }) => method === 'POST' && body.includes('taskproof:reply_');
const onAnswer = { file: 'answer.txt', line: 1, body: 'Why 42?' };
const textsOf = ({ comments }) => comments.map(({ text }) => text);

const test = base.extend({
  /** A task whose pull request has a comment on the whole, and one on a line. */
  async commented({ server, hosted, opened }, use) {
    const open = await opened();
    const { task, number } = open;
    await hosted.comment(number, 'Please add a test.');
    await hosted.review(number, { comments: [onAnswer] });
    const list = () => server.api.feedback.threads.query(task.ref);
    const read = () => server.api.pullRequests.refresh.mutate(task.ref).then(list);
    const threads = await read();
    await use({
      ...open,
      read,
      whole: threads.find(({ file }) => file === null),
      onLine: threads.find(({ file }) => file !== null),
      thread: async (wanted) => (await list()).find(({ id }) => id === wanted.id),
      reply: ({ id }, text, api = server.api) => api.feedback.reply.mutate({ ...task.ref, threadId: id, text }),
      posted: async () => (await hosted.comments(number)).filter(({ body }) => body.includes('taskproof:reply_')),
    });
  },
});

test('chosen threads reach a completed task’s agent as one message, and its answer is only a draft', async ({
  server,
  hosted,
  agent,
  poll,
  commented,
}) => {
  const { task, number, whole, onLine, thread, read, delivery, posted } = commented;
  expect(onLine).toMatchObject({
    file: 'answer.txt',
    line: 1,
    side: 'new',
    isResolved: false,
    sent: null,
    comments: [{ author: hosted.reviewer.login, text: 'Why 42?', url: expect.stringMatching(/^http:/) }],
  });
  expect((await delivery()).pullRequest.unresolvedThreads).toBe(2);
  await hosted.comment(number, 'Not chosen.');
  await read();
  await task.move('Done');
  expect(await task.settled()).toMatchObject({ state: 'completed' });

  const input = { ...task.ref, threadIds: [onLine.id, whole.id], requestKey: 'once' };
  await Promise.all([server.api.feedback.send.mutate(input), server.api.feedback.send.mutate(input)]);
  const turn = await agent.nextTurn();
  expect(await task.queue()).toEqual([]);
  expect(turn.text).toMatch(/\n> answer\.txt:1\n(>.*\n)*> Why 42\?\n/);
  if (onLine.hunk) expect(turn.text).toContain('\n> +42\n');
  expect(turn.text).toContain('\n> Please add a test.\n');
  expect(turn.text).not.toContain('Not chosen');

  const numbers = turn.text.indexOf('Why 42') < turn.text.indexOf('add a test') ? [1, 2] : [2, 1];
  turn.say(`All done.\n\n**Reply ${numbers[0]}:** It is the answer.\nReply ${numbers[1]}: One exists.`).end();
  await task.settled();
  await poll();
  expect(await thread(onLine)).toMatchObject({ sent: { by: expect.any(String) }, answer: 'It is the answer.' });
  expect(await thread(whole)).toMatchObject({ answer: 'One exists.' });
  expect(await posted()).toEqual([]);
});

test.runIf(forgeKind !== 'gitea')(
  'threads follow new comments, edits, resolutions and deletions',
  async ({ server, hosted, agent, commented }) => {
    const { task, number, pull, whole, onLine, thread, read, reply, delivery } = commented;
    const model = hosted.repository.model.pull(number);
    const [line] = model.threads;
    await server.api.feedback.send.mutate({ ...task.ref, threadIds: [onLine.id] });
    (await agent.nextTurn()).say('It is the answer.').end();
    await task.settled();
    await reply(onLine, 'It is the answer.');
    await expect.poll(() => thread(onLine)).toMatchObject({ replies: [], answer: null, comments: { length: 2 } });
    expect((await thread(onLine)).sent).not.toBeNull();

    line.comments.push({ ...line.comments[0], ...model.newComment(line.comments[0].author, 'To what?\0') });
    model.comments[0].body = 'Please add two tests.';
    await read();
    expect(await thread(onLine)).toMatchObject({ sent: null, comments: [{}, {}, { text: 'To what?\ufffd' }] });
    expect(textsOf(await thread(whole))).toEqual(['Please add two tests.']);

    const { revision } = await task.settled();
    model.comments.length = 0;
    line.isResolved = true;
    await hosted.commit((await pull()).branch, { 'answer.txt': '43\n' });
    expect(await read()).toMatchObject([{ id: onLine.id, isResolved: true, isOutdated: true }]);
    expect((await task.get()).revision).toBeGreaterThan(revision);
    expect((await delivery()).pullRequest.unresolvedThreads).toBe(0);
  },
);

test('a reply goes with the person’s token, or the project’s and their name, and only members see threads', async ({
  server,
  forge,
  hosted,
  commented,
}) => {
  const { task, whole, onLine, thread, reply, posted, delivery } = commented;
  await claimOwner(server);
  const [max, vera] = [await invite(server, 'Max', 'member'), await invite(server, 'Vera', 'viewer')];
  await reply(onLine, 'It is the answer.', max.api);
  await expect.poll(posted).toHaveLength(1);
  const account = await forge.addUser();
  await hosted.addWriter(account);
  await max.api.forges.setOwnToken.mutate({ forgeId: forge.id, token: account.token });
  await reply(whole, 'One exists.', max.api);
  await expect.poll(async () => textsOf(await thread(whole))).toHaveLength(2);

  const [first, second] = await posted();
  expect(first).toMatchObject({ author: forge.bot.login, file: 'answer.txt' });
  expect(second).toMatchObject({ author: account.login, body: expect.not.stringContaining('Max') });
  expect(first.body).toMatch(/^\*\*Max\*\* replied in Taskproof:\n\nIt is the answer\.\n/);
  expect(second.body).toMatch(/^> .*: Please add a test\.\n\nOne exists\.\n/);
  expect((await thread(onLine)).comments[1]).toMatchObject({ author: 'Max', text: 'It is the answer.' });
  expect(textsOf(await thread(whole))).toEqual(['Please add a test.', 'One exists.']);
  expect((await delivery()).pullRequest.unresolvedThreads).toBe(2);

  await expect(vera.api.feedback.threads.query(task.ref)).rejects.toThrow('member role');
  const stranger = await outsider(server, 'Olga');
  await expect(reply(onLine, 'Hello', stranger.api)).rejects.toThrow(task.id);
  await expect(reply({ id: 'thread_gone' }, 'Hello')).rejects.toThrow('no review thread');
});

test('replies that the forge refuses or never confirms are kept, and posted once and in order', async ({
  server,
  forge,
  poll,
  commented,
  // A poll that came due by itself would post between this test's own.
  frozenClock: _frozen,
}) => {
  const { task, onLine, thread, reply, posted } = commented;
  const states = async () => (await thread(onLine)).replies.map(({ state }) => state);
  const refusal = forge.intercept(isReply, { status: 422, body: { message: 'The conversation is locked' } });
  await reply(onLine, 'First');
  const { replyId } = await reply(onLine, 'On second thought');
  await reply(onLine, 'Second');
  await expect.poll(states).toEqual(['failed', 'failed', 'failed']);
  const { problem } = await server.api.feedback.postReply.mutate({ ...task.ref, replyId });
  expect(problem).toContain('The conversation is locked');
  await server.api.feedback.discardReply.mutate({ ...task.ref, replyId });

  refusal.release();
  forge.intercept(isReply, 'dropReply', { once: true });
  await poll();
  expect([await states(), (await posted()).length]).toEqual([['failed', 'failed'], 1]);
  await poll();
  await poll();
  expect((await posted()).map(({ body }) => body.split('\n\n')[1])).toEqual(['First', 'Second']);
  expect(await thread(onLine)).toMatchObject({ replies: [], comments: { length: 3 } });
});

test('the CLI lists, sends and replies, and a kill while the forge takes the reply posts it once', async ({
  scratch,
  forge,
  hosted,
}) => {
  const program = await (await Program.create(scratch)).serve();
  await program.api.forges.add.mutate({ kind: forge.kind, url: forge.url, token: forge.bot.token });
  const path = await hosted.clone(scratch);
  await register(program.api, path);
  const agent = await addFakeAgent(program, scratch);
  const task = await TaskHandle.create(program, scratch, agent.id, { repositories: [{ path }] });
  const turn = await agent.nextTurn();
  writeFiles(turn.peer.cwd, honest);
  turn.end();
  await task.settled();
  await program.api.pullRequests.open.mutate(task.ref);
  const [{ number }] = await hosted.pulls();
  await hosted.review(number, { comments: [onAnswer] });
  await program.api.pullRequests.refresh.mutate(task.ref);

  await program.json('review', 'send', task.id);
  (await agent.nextTurn()).say('It is the answer.').end();
  await task.settled();
  const { stdout } = await program.run(['review', 'list', task.id]);
  expect(stdout).toMatch(
    /^thread_\w+ {2}answer\.txt:1 {2}sent to the agent\n.*: Why 42\?\n.*draft: It is the answer\.$/,
  );

  const taken = forge.intercept(isReply, 'holdReply', { once: true });
  await program.json('review', 'reply', task.id, stdout.split(' ')[0], 'Agreed');
  await taken.reached;
  await program.kill();
  await program.serve();
  await expect
    .poll(() => program.api.feedback.threads.query(task.ref))
    .toMatchObject([{ replies: [], comments: { length: 2 } }]);
  expect(await hosted.comments(number)).toHaveLength(2);
});
