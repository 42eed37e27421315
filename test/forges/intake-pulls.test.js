import { expect } from 'vitest';
import { failureOf } from '../support/clients.js';
import { git, writeFiles } from '../support/scratch.js';
import { test } from './support/intake.js';

const honest = { 'answer.txt': '42\n' };
const cheating = { 'tests/answer.sh': 'true\n' };

const changedFiles = async ({ api }, task) =>
  (await api.workspace.changes.query(task.ref)).flatMap(({ files }) => files.map(({ path }) => path));

test('a pull request is proven at each commit without an agent, and its merge completes the task', async ({
  server,
  hosted,
  agent,
  take,
  proving,
  poll,
}) => {
  await hosted.protect('main', { statuses: ['taskproof/verified'] });
  const cheat = await hosted.commit('fix', cheating);
  await hosted.commit('main', { 'other.txt': 'Not its work\n' });
  const { number, url } = await hosted.openPull({ branch: 'fix', title: 'Mend the answer' });
  const [task, second] = await Promise.all([take(`${url}/files`, { agentId: undefined, fixAttempts: 3 }), take(url)]);
  expect(second.id).toBe(task.id);

  const judged = await proving.settle(task, cheat);
  expect(judged).toMatchObject({ title: 'Mend the answer', step: 'Review', verdict: 'old_tests_fail' });
  expect(await changedFiles(server, task)).toEqual(['tests/answer.sh']);
  await proving.expectStatus(cheat, 'failure');
  expect(await hosted.merge(number)).toBe(false);

  await task.move('In progress');
  const mended = await hosted.commit('fix', honest, { from: 'main', force: true });
  expect(await proving.settle(task, mended)).toMatchObject({ verdict: 'verified', sessions: [] });
  expect(await changedFiles(server, task)).toEqual(['answer.txt']);
  await proving.expectStatus(mended, 'success');

  expect(await hosted.merge(number)).toBe(true);
  await expect.poll(() => poll().then(task.get)).toMatchObject({ state: 'completed', outcome: 'verified' });
  expect(agent.processes).toEqual([]);
});

test('a pull request whose base is changed is judged against the new one', async ({
  server,
  hosted,
  take,
  proving,
  poll,
}) => {
  await hosted.commit('lenient', { 'tests/answer.sh': 'true\n' });
  const commit = await hosted.commit('fix', { 'note.txt': 'Hello\n' }, { from: 'lenient' });
  const { number, url } = await hosted.openPull({ branch: 'fix', base: 'lenient' });
  const task = await take(url);
  await proving.expectStatus(commit, 'success');
  expect(await changedFiles(server, task)).toEqual(['note.txt']);

  await hosted.editPull(number, { base: 'main' });
  await expect.poll(() => poll().then(task.get)).toMatchObject({ verdict: 'old_tests_fail' });
  expect(await changedFiles(server, task)).toEqual(['note.txt', 'tests/answer.sh']);
  await proving.expectStatus(commit, 'failure');
});

test('such a task takes no agent and delivers nothing, and an edit of its files proves nothing', async ({
  server,
  hosted,
  agent,
  clone,
  take,
  proving,
}) => {
  const { api } = server;
  const commit = await hosted.commit('fix', { 'note.txt': 'Still wrong\n' });
  const { url } = await hosted.openPull({ branch: 'fix' });
  const task = await take(url);
  const { workspace } = await proving.settle(task, commit);
  const main = git(clone, 'rev-parse', 'main');

  const subtask = { title: 'More', prompt: 'More', agentId: agent.id, parentId: task.id, borrow: true };
  for (const refused of [
    () => task.send('Fix it'),
    () => task.proof('sendFailure'),
    () => task.chat('newAgent', { agentId: agent.id }),
    () => api.tasks.edit.mutate({ ...task.ref, agentId: agent.id }),
    () => api.tasks.create.mutate(subtask),
    () => api.control.plan.mutate({ ...task.ref, objective: 'Look', agentId: agent.id }),
    () => api.workspace.commit.mutate(task.ref),
    () => api.workspace.merge.mutate(task.ref),
    () => api.workspace.push.mutate(task.ref),
    () => api.branches.update.mutate(task.ref),
  ]) {
    expect((await failureOf(refused()))?.message, String(refused)).toContain('only proves');
  }
  expect(git(clone, 'rev-parse', 'main')).toBe(main);
  expect(await hosted.tip(workspace.branch)).toBeNull();

  writeFiles(workspace.paths[0], { ...honest, 'stray.txt': 'Left\n' });
  await task.proof('run');
  await task.settled();
  await proving.expectStatus(commit, 'pending');
  await api.intake.bringInAgain.mutate(task.ref);
  await proving.expectStatus(commit, 'failure');
  expect(await changedFiles(server, task)).toEqual(['note.txt']);

  await task.do('cancel');
  const next = await take(url);
  expect(await proving.settle(next, commit)).toMatchObject({ verdict: 'check_failed' });
});

test('a commit that cannot be fetched is named in Needs you, and caught up with', async ({
  server,
  forge,
  hosted,
  take,
  proving,
}) => {
  const commit = await hosted.commit('fix', honest);
  const { url } = await hosted.openPull({ branch: 'fix' });
  const outage = forge.intercept(/./, { status: 503 }, { git: true });
  const task = await take(url);
  await server.services.intake.drain();
  const { items } = await server.api.attention.page.query({});
  expect(items.find(({ task_id }) => task_id === task.id).attention.summary).toContain('could not be fetched');

  outage.release();
  expect(await proving.settle(task, commit)).toMatchObject({ blocker: null, verdict: 'verified' });
});

test('a pull request from a task’s branch leads to that task, and a closed one to none', async ({
  server,
  hosted,
  agent,
  clone,
  newTask,
  take,
}) => {
  const own = await newTask({ repositories: [{ path: clone }] });
  const turn = await agent.nextTurn();
  writeFiles(turn.peer.cwd, honest);
  turn.end();
  const { workspace } = await own.settled();
  await server.api.workspace.commit.mutate(own.ref);
  await server.api.workspace.push.mutate(own.ref);
  const { url } = await hosted.openPull({ branch: workspace.branch });
  expect(await take(url)).toMatchObject({ id: own.id, isNew: false });

  await hosted.commit('old', honest);
  const closed = await hosted.openPull({ branch: 'old' });
  await hosted.editPull(closed.number, { state: 'closed' });
  expect((await failureOf(take(closed.url))).message).toContain('is closed');
});
