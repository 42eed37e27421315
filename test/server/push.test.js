import { expect } from 'vitest';
import { failureOf } from '../support/clients.js';
import { RegisteredFolder, WRITE } from '../support/contracts.js';
import { addFakeAgent } from '../support/fake-agent.js';
import { TaskHandle, TestServer } from '../support/harness.js';
import { Program } from '../support/program.js';
import { PushReceiver } from '../support/push-receiver.js';
import { test as base } from '../support/runs.js';
import { Scratch, writeFiles } from '../support/scratch.js';
import { claimOwner, invite, post } from '../support/team.js';

const test = base.extend({
  server: [
    // biome-ignore lint/correctness/noEmptyPattern: vitest reads a fixture's needs from this pattern
    async ({}, use) => {
      const scratch = new Scratch();
      const receiver = await PushReceiver.start(scratch);
      const server = await TestServer.start(scratch, { env: { TASKPROOF_PUSH_ORIGINS: receiver.origin } });
      await use(Object.assign(server, { receiver, owner: await claimOwner(server) }));
      await scratch.remove();
    },
    { scope: 'file' },
  ],
  /** Turns notifications on. `take` gives what has arrived since, once nothing more is on its way. */
  subscribe: ({ server }, use) =>
    use(async (browser) => {
      const inbox = server.receiver.addInbox();
      await browser.api.push.subscribe.mutate({ ...inbox.subscription, locale: 'en' });
      inbox.take = () => server.services.taskNotifier.byTask.drain().then(() => inbox.messages.splice(0));
      return inbox;
    }),
  inbox: async ({ server, subscribe }, use) => use(await subscribe(server.owner)),
});

const isAsking = (task) => expect.poll(async () => (await task.get()).sessions[0].asking).toBe(true);
const reasons = async (inbox) => (await inbox.take()).map(({ reason }) => reason);

async function finishTurn(task, agent) {
  await task.send('More');
  (await agent.nextTurn()).say('Done').end();
  await task.settled();
}

test('a permission, a question and the end each push once, encrypted and signed', async ({
  inbox,
  newTask,
  agent,
  server,
}) => {
  const task = await newTask({ title: '<b>Tidy</b> up' });
  const turn = await agent.nextTurn();
  const asked = turn.ask('Delete the cache');
  await isAsking(task);
  await server.api.tasks.edit.mutate({ ...task.ref, prompt: 'Changed meanwhile' });
  const path = `/tasks/${task.id}?chat=${(await task.get()).sessions[0].id}`;
  expect(await inbox.take()).toEqual([
    { reason: 'permission', title: '<b>Tidy</b> up', detail: 'Delete the cache', path, locale: 'en' },
  ]);
  expect(inbox.signer).toBe((await server.owner.api.push.status.query()).publicKey);

  await task.chat('answer', { kind: 'allow_once' });
  await asked;
  await turn.tool('ask_user', { question: 'Which one?' });
  turn.end();
  await task.settled();
  expect(await inbox.take()).toMatchObject([{ reason: 'question', detail: 'Which one?', path }]);

  await finishTurn(task, agent);
  await task.move('Done');
  await task.settled();
  expect(await reasons(inbox)).toEqual(['finished']);
});

test('a failed check pushes once its fix attempts are over', async ({ inbox, newTask, agent }) => {
  const task = await newTask({ checks: [{ kind: 'command', name: 'tests', argv: ['false'] }], fixAttempts: 1 });
  const turn = await agent.nextTurn();
  writeFiles((await task.get()).workspace.paths[0], { 'work.txt': 'work' });
  turn.say('They pass').end();
  const fixing = await agent.nextTurn();
  expect(await reasons(inbox)).toEqual([]);
  fixing.end();
  await task.settled();
  expect(await inbox.take()).toMatchObject([{ reason: 'failed_check', detail: expect.stringContaining('tests') }]);
});

test('an agent’s death pushes; a person’s Stop and a bare Resume do not', async ({ reviewed, inbox, agent }) => {
  await inbox.take();
  await reviewed.send('More');
  await agent.nextTurn();
  await reviewed.chat('stop');
  await reviewed.settled();
  await reviewed.chat('end');
  await reviewed.chat('resume');
  await reviewed.settled();
  expect(await reasons(inbox)).toEqual([]);
  await reviewed.send('Again');
  (await agent.nextTurn()).peer.exit();
  await reviewed.settled();
  expect(await reasons(inbox)).toEqual(['failed']);
});

test('an open question in one chat hides nothing that happens in another', async ({ inbox, newTask, agent }) => {
  const task = await newTask();
  const first = await agent.nextTurn();
  await first.tool('ask_user', { question: 'Which one?' });
  first.end();
  await task.settled();
  await task.chat('newAgent', { agentId: agent.id, text: 'Second' });
  const second = await agent.nextTurn();
  void second.ask();
  await expect.poll(() => inbox.messages).toHaveLength(2);
  second.peer.exit();
  await task.settled();
  expect(await reasons(inbox)).toEqual(['question', 'permission', 'failed']);
});

test('the end of a chat is told, and opens it, whatever happened in another', { tags: 'slow' }, async ({
  inbox,
  newTask,
  agent,
}) => {
  const task = await newTask();
  const first = await agent.nextTurn();
  const { sessionId } = await task.chat('newAgent', { agentId: agent.id, text: 'Second' });
  await agent.nextTurn();
  await task.chat('stop', { sessionId });
  await expect.poll(task.states).toEqual(['running', 'waiting_for_input']);
  expect((await task.get()).execution).toBe('running');
  first.end();
  const { sessions, execution } = await task.settled();
  expect(execution).toBe('finished');
  expect(await inbox.take()).toMatchObject([{ reason: 'finished', path: `/tasks/${task.id}?chat=${sessions[0].id}` }]);

  await task.send('Ask', { sessionId: sessions[0].id });
  const asking = await agent.nextTurn();
  await asking.tool('ask_user', { question: 'Which one?' });
  asking.end();
  await task.settled();
  await task.send('More', { sessionId });
  (await agent.nextTurn()).end();
  await task.settled();
  expect(await inbox.take()).toMatchObject([
    { reason: 'question' },
    { reason: 'finished', path: `/tasks/${task.id}?chat=${sessionId}` },
  ]);
});

test('a request that is left unanswered follows one who was looking, once', async ({
  inbox,
  newTask,
  agent,
  server,
  scratch,
}) => {
  const task = await newTask();
  const turn = await agent.nextTurn();
  const { api } = server.socket(scratch, server.owner.headers);
  const page = await new Promise((open) => {
    const subscription = api.presence.follow.subscribe(task.ref, { onData: () => open(subscription) });
  });
  void turn.ask();
  await isAsking(task);
  expect(await reasons(inbox)).toEqual([]);
  page.unsubscribe();
  await api.project.me.query();
  for (const expected of [['permission'], []]) {
    server.clock.jump(75_000);
    expect(await reasons(inbox)).toEqual(expected);
  }
});

test('a blocked task says so, and a stopped one says nothing of its failing check', { tags: 'slow' }, async ({
  inbox,
  newTask,
  agent,
}) => {
  const blocked = await newTask();
  const turn = await agent.nextTurn();
  await turn.tool('task', { action: 'block', text: 'No key' });
  turn.end();
  await blocked.settled();
  const stopped = await newTask({ checks: [{ kind: 'command', argv: ['false'] }] });
  await agent.nextTurn();
  writeFiles((await stopped.get()).workspace.paths[0], { 'half.txt': 'done' });
  await stopped.chat('stop');
  expect((await stopped.settled()).proof.failed).toBe(1);
  expect(await inbox.take()).toMatchObject([{ reason: 'blocked', detail: 'No key' }]);
});

test('a push that waits to be tried again gives way to a newer one', async ({ inbox, newTask, agent, server }) => {
  const task = await newTask();
  const turn = await agent.nextTurn();
  inbox.statuses.push(503);
  const asked = turn.ask();
  await expect.poll(() => inbox.statuses).toEqual([]);
  await task.chat('answer', { kind: 'allow_once' });
  await asked;
  turn.end();
  await task.settled();
  expect((await reasons(inbox)).at(-1)).toBe('finished');
  server.clock.jump(60_000);
  await server.owner.api.push.test.mutate();
  expect(await reasons(inbox)).toEqual(['test']);
});

test('a run pushes at its end, not after each node; an approval pushes when asked for', async ({
  inbox,
  schedule,
  agent,
  server,
  scratch,
}) => {
  const scheduled = await schedule({ first: [], second: ['first'] });
  for (const _ of [1, 2]) (await agent.nextTurn()).say('Done').end();
  await scheduled.reaches('succeeded');
  await server.api.tasks.wait.query({ taskId: scheduled.id });
  expect(await reasons(inbox)).toEqual(['finished']);

  const folder = await RegisteredFolder.register(server, scratch.folder());
  await folder.do('requestApproval', await folder.planScript('true', WRITE));
  expect(await reasons(inbox)).toEqual(['approval']);
});

test('it goes to the assignee, else to all who can act, and not to one who is looking', { tags: 'postgres' }, async ({
  reviewed,
  inbox,
  subscribe,
  agent,
  server,
  scratch,
}) => {
  const member = await invite(server, 'Member', 'member');
  const inboxes = [inbox, await subscribe(member), await subscribe(await invite(server, 'Viewer', 'viewer'))];
  await inbox.take();
  async function countsAfterTurn(person) {
    await server.api.tasks.assign.mutate({ ...reviewed.ref, person });
    await Promise.all(inboxes.map((each) => each.take()));
    await finishTurn(reviewed, agent);
    return Promise.all(inboxes.map(async (each) => (await each.take()).length));
  }
  expect(await countsAfterTurn(member.id)).toEqual([0, 1, 0]);
  expect(await countsAfterTurn(null)).toEqual([1, 1, 0]);
  await new Promise((onData) =>
    server.socket(scratch, server.owner.headers).api.presence.follow.subscribe(reviewed.ref, { onData }),
  );
  expect(await countsAfterTurn(null)).toEqual([0, 1, 0]);
  await post(server, '/auth/sign-out', {}, member.headers);
  expect(await countsAfterTurn(null)).toEqual([0, 0, 0]);
});

test('handing over a waiting task tells its new assignee, but not one who takes it, and not while it runs', async ({
  inbox,
  subscribe,
  newTask,
  agent,
  server,
}) => {
  const heir = await invite(server, 'Heir', 'member');
  const heirInbox = await subscribe(heir);
  const task = await newTask();
  const assign = (by, person) => by.api.tasks.assign.mutate({ ...task.ref, person });
  const turn = await agent.nextTurn();
  await assign(server.owner, heir.id);
  expect(await reasons(heirInbox)).toEqual([]);
  await assign(server.owner, server.owner.id);
  const asked = turn.ask('Delete the cache');
  await isAsking(task);
  await inbox.take();

  await assign(server.owner, heir.id);
  expect(await heirInbox.take()).toMatchObject([{ reason: 'permission', detail: 'Delete the cache' }]);
  await assign(server.owner, server.owner.id);
  expect(await reasons(inbox)).toEqual([]);

  await task.chat('answer', { kind: 'allow_once' });
  await asked;
  turn.end();
  await task.settled();
  await inbox.take();
  await assign(server.owner, null);
  expect([await reasons(inbox), await reasons(heirInbox)]).toEqual([[], ['finished']]);
});

test('a busy push service is tried again, and a subscription that it has dropped is forgotten', async ({
  reviewed,
  inbox,
  agent,
  server,
}) => {
  await inbox.take();
  const resume = server.clock.freeze();
  inbox.statuses.push(503);
  await finishTurn(reviewed, agent);
  expect(await reasons(inbox)).toEqual([]);
  server.clock.jump(10_000);
  resume();
  await expect.poll(() => inbox.messages).toMatchObject([{ reason: 'finished' }]);

  inbox.statuses.push(410);
  expect((await failureOf(server.owner.api.push.test.mutate())).message).toContain('410');
  expect((await server.owner.api.push.status.query()).endpoint).toBeNull();
});

test('an endpoint that is no push service is refused', async ({ server }) => {
  const { keys } = server.receiver.addInbox().subscription;
  for (const endpoint of [
    `${server.url}/healthz`,
    'https://fcm.googleapis.com.example/x',
    'http://fcm.googleapis.com/x',
  ]) {
    expect(
      (await failureOf(server.owner.api.push.subscribe.mutate({ endpoint, keys, locale: 'en' }))).message,
    ).toContain('TASKPROOF_PUSH_ORIGINS');
  }
});

test('after a crash, the turn that was cut short is news, and an old question is not', { tags: 'slow' }, async ({
  scratch,
}) => {
  const receiver = await PushReceiver.start(scratch);
  const program = await (await Program.create(scratch, { TASKPROOF_PUSH_ORIGINS: receiver.origin })).serve();
  const [owner, agent, inbox] = [await claimOwner(program), await addFakeAgent(program, scratch), receiver.addInbox()];
  await owner.api.push.subscribe.mutate({ ...inbox.subscription, locale: 'zh' });
  const asking = await TaskHandle.create(program, scratch, agent.id, { title: 'Asking' });
  const turn = await agent.nextTurn();
  await turn.tool('ask_user', { question: 'Which one?' });
  turn.end();
  await asking.settled();
  await expect.poll(() => inbox.messages).toHaveLength(1);
  await TaskHandle.create(program, scratch, agent.id, { title: 'Working' });
  await agent.nextTurn();

  await program.kill();
  await program.serve();
  await expect.poll(() => inbox.messages.at(-1).title).toBe('Working');
  expect(inbox.messages).toMatchObject([{ reason: 'question' }, { reason: 'failed', locale: 'zh' }]);
});

test('a mention, a request for a review and a review are pushed to the one person they are for', async ({
  server,
  reviewed: task,
  inbox,
  subscribe,
}) => {
  const rae = await invite(server, 'Rae', 'member');
  const raes = await subscribe(rae);
  await inbox.take();
  const { threadId } = await server.api.comments.start.mutate({
    ...task.ref,
    subject: { kind: 'note' },
    text: '@Rae look',
  });
  await server.api.reviews.request.mutate({ ...task.ref, person: rae.id });
  expect(await raes.take()).toMatchObject([
    { reason: 'mention', detail: 'Owner: @Rae look', path: `/tasks/${task.id}?thread=${threadId}` },
    { reason: 'review_request', detail: 'Owner' },
  ]);
  expect(await inbox.take()).toEqual([]);

  const { tree } = await rae.api.reviews.prepare.query(task.ref);
  await rae.api.reviews.submit.mutate({ ...task.ref, decision: 'approved', text: 'Nice', tree });
  expect([await inbox.take(), await raes.take()]).toMatchObject([[{ reason: 'approved', detail: 'Rae: Nice' }], []]);
});
