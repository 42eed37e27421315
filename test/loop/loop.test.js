// The built program against real Gitea. After the set-up, only Gitea's webhooks and the server's own polls bring it news.

import { expect, test } from 'vitest';
import { POLL_INTERVAL_MS } from '@/server/forges/forge-poller';
import { addFakeAgent } from '../support/fake-agent.js';
import { Scratch, writeFiles } from '../support/scratch.js';
import { Killer } from './support/killer.js';
import { deliveredOnce, hostProtectedRepository, outcomeOn, pullOn, STATUS, story } from './support/story.js';

/** What a webhook does not announce waits for the next poll. */
const eventually = (read) => expect.poll(read, { timeout: 2 * POLL_INTERVAL_MS, interval: 300 });

async function setUp(scratch, { kills }) {
  const { forge, hosted } = await hostProtectedRepository(scratch);
  const killer = await Killer.start(scratch, forge, { isOn: kills });
  const { api } = killer.program;
  const agent = await addFakeAgent(killer.program, scratch);
  await forge.addTo(api);
  await hosted.repository.addWebhook(await api.forges.webhook.query({ forgeId: forge.id }));
  await api.repositories.clone.mutate({ url: hosted.cloneUrl });
  await eventually(() => api.repositories.list.query()).toHaveLength(1);
  const [{ id: repositoryId }] = await api.repositories.list.query();
  await api.proof.saveRepositoryCheck.mutate({ repositoryId, check: story.check });
  await api.intake.setLabel.mutate({ repositoryId, rule: { label: 'agent', agentId: agent.id } });
  return { forge, hosted, killer, agent };
}

async function deliver({ forge, hosted, killer, agent }) {
  const tasks = async () => (await killer.call((api) => api.tasks.list.query({}))).items;
  const task = async () => (await tasks())[0];
  const pull = () => pullOn(hosted);
  let taskId;
  const command = (router, name, fields) =>
    killer.call((api, requestKey) => api[router][name].mutate({ taskId, requestKey, ...fields }));

  /** `ask` gives the agent its turn. Returns what it was told. */
  const agentWrites = (files, ask, answer = 'Done.') =>
    killer.sparing(async () => {
      const { api } = killer.program;
      await ask(api);
      await eventually(() => agent.turns.length).toBeGreaterThan(agent.taken);
      const turn = await agent.nextTurn();
      writeFiles(turn.peer.cwd, files);
      turn.say(answer).end();
      await eventually(async () => (await api.tasks.list.query({})).items[0].sessions[0].state).toBe(
        'waiting_for_input',
      );
      return turn.text;
    });

  const issue = await hosted.openIssue(story.issue);
  killer.watchWrites();

  await killer.step('the issue', async () => {
    killer.killAt(/^GET .*\/timeline/);
    await hosted.label(issue.number, 'agent');
    await eventually(task).toMatchObject({ title: story.issue.title });
    taskId = (await task()).id;
    expect(await agentWrites(story.cheating, () => {})).toContain(story.issue.body);
  });

  await killer.step('the cheat', async () => {
    await command('pullRequests', 'open');
    await eventually(pull).toMatchObject({ state: 'open', status: 'failure' });
    const { number } = await pull();
    // With the approval, only our status is in the way.
    await hosted.review(number, { verdict: 'approve' });
    expect(await hosted.merge(number)).toBe(false);
  });
  const { number, commit: cheatingCommit } = await pull();

  await killer.step('the honest change', async () => {
    await agentWrites(story.honest, (api) => api.chat.send.mutate({ taskId, text: story.objection }));
    await command('pullRequests', 'open');
    await eventually(pull).toMatchObject({ status: 'success', body: expect.stringContaining('## Verified') });
    expect((await pull()).body).toMatch(new RegExp(`^Closes #${issue.number}\n`));
  });

  const threads = async () =>
    (await killer.call((api) => api.feedback.threads.query({ taskId }))).filter(({ file }) => file);
  await killer.step('the review', async () => {
    await hosted.review(number, { verdict: 'request_changes', body: 'Nearly.', comments: [story.comment] });
    await eventually(threads).toHaveLength(1);
    const [{ id }] = await threads();
    const send = (api) => api.feedback.send.mutate({ taskId, threadIds: [id] });
    expect(await agentWrites(story.revised, send, `Reply 1: ${story.reply}`)).toContain(story.comment.body);
  });

  await killer.step('the reply', async () => {
    const [{ id, answer }] = await threads();
    await command('feedback', 'reply', { threadId: id, text: answer });
    await eventually(async () => (await threads())[0].comments).toHaveLength(2);
    const before = await pull();
    await command('pullRequests', 'open');
    await eventually(pull).toMatchObject({ commit: expect.not.stringContaining(before.commit), status: 'success' });
  });

  await killer.step('the update', async () => {
    const before = await pull();
    const moved = await hosted.commit('main', story.onMain);
    await eventually(task).toMatchObject({ delivery: [{ behind: 1 }] });
    await command('branches', 'update');
    await eventually(pull).toMatchObject({ commit: expect.not.stringContaining(before.commit), status: 'success' });
    expect(await hosted.git('merge-base', moved, (await pull()).commit)).toBe(moved);
    await eventually(task).toMatchObject({ delivery: [{ behind: 0 }] });
  });

  await killer.step('the request to merge', async () => {
    await command('pullRequests', 'mergeWhenReady', { isOn: true, method: 'squash' });
    const waiting = { mergeWhenReady: { waitsFor: 'changes_requested' } };
    await eventually(task).toMatchObject({ delivery: [{ pullRequest: waiting }] });
  });

  await killer.step('the merge', async () => {
    await hosted.review(number, { verdict: 'approve' });
    await eventually(task).toMatchObject({ state: 'completed' });
  });

  await command('pullRequests', 'refresh');
  expect(await tasks()).toMatchObject([{ state: 'completed', outcome: 'verified', delivery: [{ state: 'merged' }] }]);
  await eventually(() => outcomeOn({ forge, hosted }, issue)).toEqual(deliveredOnce);
  expect(agent.turns).toHaveLength(3);
  expect(await hosted.statuses(cheatingCommit)).not.toContainEqual(
    expect.objectContaining({ name: STATUS, state: 'success' }),
  );
}

async function runLoop({ onTestFinished, onTestFailed }, options) {
  const scratch = new Scratch();
  onTestFinished(() => scratch.remove());
  const loop = await setUp(scratch, options);
  onTestFailed(() => console.error('The kills:', loop.killer.kills));
  await deliver(loop);
  return loop.killer.kills;
}

test('an issue becomes a proven, reviewed, updated and merged pull request', { tags: 'smoke' }, async (context) => {
  await runLoop(context, { kills: false });
});

test('the same, with the server killed after each step and in the middle of each write', async (context) => {
  const kills = await runLoop(context, { kills: true });
  console.log(kills);
  expect(kills).toEqual(
    expect.arrayContaining([
      'the issue: a read',
      'the cheat: POST git-receive-pack',
      'the cheat: POST pulls',
      'the cheat: POST statuses failure',
      'the honest change: PATCH pulls',
      'the honest change: POST statuses success',
      'the reply: POST reviews',
      'the update: POST git-receive-pack',
      'the merge: POST merge',
    ]),
  );
});
