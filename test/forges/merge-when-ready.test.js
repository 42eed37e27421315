import { expect } from 'vitest';
import { FETCH_INTERVAL_MS } from '@/server/workspaces/due-fetches';
import { writeFiles } from '../support/scratch.js';
import { cheating, honest, STATUS, test } from './support/opened.js';

const MERGE = /^(PUT|POST) .*\/merge$/;

const waitOf = (delivery) => async () => (await delivery()).pullRequest.mergeWhenReady?.waitsFor;

test('it waits for the proof, CI and the reviewers, pushes the mended work, and merges once', async ({
  server,
  forge,
  hosted,
  agent,
  opened,
}) => {
  await hosted.protect('main', { statuses: [STATUS], approvals: 1 });
  const { task, number, pull, delivery, status, eventually } = await opened({ 'answer.txt': '40\n' });
  const waitsFor = waitOf(delivery);
  await server.api.pullRequests.mergeWhenReady.mutate({ ...task.ref, isOn: true, method: 'squash' });
  await eventually(waitsFor).toBe('proof');

  await task.send('It is 42');
  const turn = await agent.nextTurn();
  writeFiles(task.cwd, honest);
  turn.end();
  await eventually(status).toBe('success');
  await eventually(waitsFor).toBe('forge');

  const { commit } = await pull();
  await hosted.setStatus(commit, { name: 'build', state: 'pending' });
  await eventually(waitsFor).toBe('ci_pending');
  await hosted.review(number, { verdict: 'request_changes', body: 'No' });
  await eventually(waitsFor).toBe('changes_requested');
  await hosted.review(number, { verdict: 'approve' });
  await eventually(waitsFor).toBe('ci_pending');
  expect((await pull()).state).toBe('open');

  await hosted.setStatus(commit, { name: 'build', state: 'success' });
  await eventually(task.get).toMatchObject({ state: 'completed', delivery: [{ state: 'merged' }] });
  expect(await hosted.git('show', 'origin/main:answer.txt')).toBe('42');
  expect(await hosted.git('rev-list', '--count', 'origin/main')).toBe('2');
  expect(
    forge.requests.filter(({ method, path, status }) => MERGE.test(`${method} ${path}`) && status < 300),
  ).toHaveLength(1);
});

test('a commit that is pushed while the merge is on its way is not merged', async ({
  server,
  forge,
  hosted,
  opened,
}) => {
  const { task, pull, delivery, status, eventually } = await opened();
  const merge = forge.intercept(MERGE, 'hold', { once: true });
  await server.api.pullRequests.mergeWhenReady.mutate({ ...task.ref, isOn: true });
  await merge.reached;
  await hosted.commit((await pull()).branch, { ...cheating, 'answer.txt': '43\n' });
  merge.release();

  await eventually(status).toBe('failure');
  await eventually(waitOf(delivery)).toBe('proof');
  expect((await pull()).state).toBe('open');
});

test('cancelling it, or the task, calls it off', async ({ server, opened }) => {
  const { task, delivery } = await opened(cheating);
  const ask = (isOn) => server.api.pullRequests.mergeWhenReady.mutate({ ...task.ref, isOn });
  const asked = async () => (await delivery()).pullRequest.mergeWhenReady;
  await ask(true);
  await ask(false);
  expect(await asked()).toBeNull();

  await ask(true);
  expect(await asked()).toMatchObject({ method: 'merge' });
  await task.do('cancel');
  expect(await asked()).toBeNull();
  await expect(ask(true)).rejects.toThrow('The task is cancelled. Reopen it first.');
});

test('a commit that a reviewer drops is not pushed again', async ({ server, hosted, opened }) => {
  const { task, pull, delivery, eventually } = await opened();
  const { branch, commit: kept } = await pull();
  writeFiles(task.cwd, { 'unwanted.txt': 'no\n' });
  await server.api.pullRequests.open.mutate(task.ref);
  await eventually(async () => (await delivery()).pullRequest).toMatchObject({ status: 'success', lacksWork: false });

  await hosted.setBranch(branch, kept);
  await server.api.pullRequests.mergeWhenReady.mutate({ ...task.ref, isOn: true });
  await server.services.pullRequests.drain();
  server.clock.jump(FETCH_INTERVAL_MS);
  await eventually(async () => (await delivery()).remoteChange).not.toBeNull();
  expect(await pull()).toMatchObject({ state: 'open', commit: kept });
});

test('what a stopped turn leaves is neither pushed nor merged', async ({ server, hosted, agent, opened, poll }) => {
  const { task, number, pull, delivery } = await opened();
  const { commit } = await pull();
  await hosted.review(number, { verdict: 'request_changes', body: 'More' });
  await server.api.pullRequests.mergeWhenReady.mutate({ ...task.ref, isOn: true });
  await task.send('Add more');
  await agent.nextTurn();
  writeFiles(task.cwd, { 'half.txt': 'half\n' });
  await task.chat('stop');
  await task.settled();
  await poll();
  expect((await delivery()).pullRequest.mergeWhenReady).toBeNull();
  expect(await pull()).toMatchObject({ state: 'open', commit });
});
