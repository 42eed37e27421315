import { describe, expect } from 'vitest';
import { receiptIn, withoutReceipt } from '@/domain/pull-request-body';
import { quiz } from '../support/proof.js';
import { git, writeFiles } from '../support/scratch.js';
import { cheating, honest, STATUS, test } from './support/opened.js';

const CREATE = /^POST .*\/(pulls|merge_requests)$/;
const SET_STATUS = /^POST .*\/statuses\//;

describe('with a template', () => {
  test.override({ hostedFiles: { ...quiz, '.github/PULL_REQUEST_TEMPLATE.md': '\ufeff## Why\r\n\r\n## Risks\r\n' } });

  test('a pull request starts from it, and is opened once, with the receipt and the status', async ({
    server,
    hosted,
    worked,
    poll,
  }) => {
    const { pullRequests, workspace } = server.api;
    const task = await worked();
    const proposal = await pullRequests.describe.query(task.ref);
    expect(proposal).toMatchObject({ title: 'A task', body: '## Why\n\n## Risks', base: 'main', number: null });

    const input = { ...task.ref, title: 'Answer', body: 'Because.', isDraft: true };
    const results = await Promise.all([pullRequests.open.mutate(input), pullRequests.open.mutate(input)]);
    expect(results.map(([{ outcome }]) => outcome).sort()).toEqual(['nothing_to_do', 'opened']);
    await workspace.pullRequest.mutate(task.ref);
    await poll();

    const [pull, ...others] = await hosted.pulls();
    expect(others).toEqual([]);
    expect(pull).toMatchObject({ title: 'Answer', isDraft: true, base: 'main' });
    expect(withoutReceipt(pull.body)).toBe('Because.');
    expect(receiptIn(pull.body)).toMatch(/^## Verified\n.*`tests`: \*\*passed\*\*/s);
    expect(await hosted.statuses(pull.commit)).toMatchObject([{ name: STATUS, state: 'success' }]);
    expect((await task.get()).delivery).toMatchObject([
      { state: 'open', url: pull.url, ahead: 1, pullRequest: { isDraft: true, status: 'success', lacksWork: false } },
    ]);

    await pullRequests.edit.mutate({ ...task.ref, body: 'Better.', isDraft: false });
    const [edited] = await hosted.pulls();
    expect(edited).toMatchObject({ title: 'Answer', isDraft: false, body: pull.body.replace('Because.', 'Better.') });
  });
});

test('a cheating change cannot be merged, even if it is overridden or its status is forged', { tags: 'smoke' }, async ({
  hosted,
  opened,
  server,
}) => {
  await hosted.protect('main', { statuses: [STATUS] });
  const { task, number, pull, status, eventually } = await opened(cheating);
  expect(await status()).toBe('failure');
  expect(await hosted.merge(number)).toBe(false);

  await task.move('Done', { override: 'Ship it' });
  await hosted.setStatus((await pull()).commit, { name: STATUS, state: 'success' });
  await server.api.pullRequests.refresh.mutate(task.ref);
  await eventually(status).toBe('failure');
  expect(receiptIn((await pull()).body)).not.toMatch(/^## Verified/);
});

test('the status is pending while work goes on or is not pushed, and the receipt leaves people’s text alone', async ({
  server,
  hosted,
  agent,
  opened,
}) => {
  const { task, number, pull, status, delivery, eventually } = await opened();
  const edited = `Above\n\n${(await pull()).body.replace('## Verified', '## Praised')}\n\nBelow`;
  await hosted.editPull(number, { body: edited });
  await eventually(async () => (await pull()).body).toBe(edited.replace('## Praised', '## Verified'));

  await task.send('Add notes');
  const turn = await agent.nextTurn();
  await expect.poll(status).toBe('pending');
  writeFiles(task.cwd, { 'notes.txt': 'notes\n' });
  turn.end();
  expect((await task.settled()).verdict).toBe('verified');
  await eventually(async () => receiptIn((await pull()).body)).toMatch(/different files/);
  expect(await status()).toBe('pending');
  expect((await delivery()).pullRequest.lacksWork).toBe(true);

  expect(await server.api.pullRequests.open.mutate(task.ref)).toMatchObject([{ outcome: 'pushed' }]);
  await eventually(status).toBe('success');
  expect(withoutReceipt((await pull()).body)).toBe('Above\n\nBelow');
});

test('a commit that someone else pushes is judged by itself, as is a person’s own edit', async ({
  server,
  hosted,
  opened,
}) => {
  const { task, pull, status, statuses, eventually } = await opened();
  await hosted.commit((await pull()).branch, { 'answer.txt': '43\n' });
  await eventually(status).toBe('failure');
  expect((await statuses()).map(({ state }) => state)).not.toContain('success');

  await task.settled();
  writeFiles(task.cwd, { ...honest, 'by-hand.txt': 'mine\n' });
  await server.api.pullRequests.open.mutate(task.ref);
  await eventually(status).toBe('success');
});

test('a commit that mends a failure does not get that failure before it is checked', async ({ server, opened }) => {
  const { task, status, statuses, eventually } = await opened({ 'answer.txt': '43\n' });
  expect(await status()).toBe('failure');
  writeFiles(task.cwd, honest);
  await server.api.pullRequests.open.mutate(task.ref);
  await eventually(status).toBe('success');
  expect((await statuses()).map(({ state }) => state)).not.toContain('failure');
});

test('writes whose answers are lost are not made again', { tags: 'smoke' }, async ({
  server,
  forge,
  hosted,
  worked,
  poll,
}) => {
  const task = await worked();
  forge.intercept(CREATE, 'dropReply', { once: true });
  const status = forge.intercept(SET_STATUS, 'dropReply', { once: true });
  await expect(server.api.pullRequests.open.mutate(task.ref)).rejects.toThrow();

  const posted = async () => {
    // Past any pause after the forge seemed away.
    server.clock.jump(60_000);
    await poll();
    return (await task.get()).delivery[0].pullRequest;
  };
  await expect.poll(posted).toMatchObject({ status: 'success', problem: null });
  expect(status.caught).toHaveLength(1);
  const [pull, ...others] = await hosted.pulls();
  expect(others).toEqual([]);
  expect(await hosted.statuses(pull.commit)).toHaveLength(1);
});

test('a squash completes the task, with what a reviewer pushed just before it', async ({ hosted, opened }) => {
  const { task, number, pull, eventually } = await opened();
  const { branch } = await pull();
  await hosted.commit(branch, { 'notes.txt': 'notes\n' });
  expect(await hosted.merge(number, { method: 'squash' })).toBe(true);
  await hosted.deleteBranch(branch);
  await eventually(task.get).toMatchObject({
    state: 'completed',
    verdict: 'verified',
    delivery: [{ state: 'merged', behind: 0, conflicts: [], remoteChange: null, pullRequest: { lacksWork: false } }],
  });
});

test('a merge does not complete a task that fails the gate, or that has more work', async ({ hosted, opened }) => {
  const failing = await opened({ 'notes.txt': 'notes\n' });
  await hosted.merge(failing.number);
  await failing.eventually(failing.task.get).toMatchObject({ state: 'blocked', pendingMove: { reason: 'proof' } });

  const unfinished = await opened();
  writeFiles(unfinished.task.cwd, { 'more.txt': 'more\n' });
  await hosted.merge(unfinished.number);
  await unfinished
    .eventually(unfinished.task.get)
    .toMatchObject({ step: 'Review', pendingMove: { reason: 'unmerged' } });
});

test('a closed pull request is shown so, and followed again when it is reopened', async ({ hosted, opened }) => {
  const { task, number, delivery, eventually } = await opened();
  await hosted.editPull(number, { state: 'closed' });
  await eventually(delivery).toMatchObject({ state: 'closed' });
  expect((await task.get()).step).toBe('Review');
  await hosted.editPull(number, { state: 'open' });
  await eventually(delivery).toMatchObject({ state: 'open' });
});

test('from a fork, a pull request has the fork’s branch and the base’s plain name', async ({
  server,
  forge,
  hosted,
  clone,
  worked,
  poll,
}) => {
  const fork = await hosted.fork(forge.bot);
  git(clone, 'remote', 'add', 'mine', fork.cloneUrl);
  git(clone, 'config', 'remote.pushDefault', 'mine');
  const task = await worked(honest, { repositories: [{ path: clone, baseBranch: 'origin/main' }] });
  await server.api.pullRequests.open.mutate(task.ref);
  await server.api.pullRequests.open.mutate(task.ref);
  await poll();

  const { branch } = (await task.get()).workspace;
  expect(await hosted.pulls()).toMatchObject([{ base: 'main', branch, commit: await fork.tip(branch) }]);
  expect(await hosted.tip(branch)).toBeNull();
  expect((await task.get()).delivery[0].pullRequest.status).toBe('success');
});

test('a completed task takes in what was merged with it, and gets no second pull request', async ({
  server,
  hosted,
  opened,
}) => {
  const { task, number, pull, delivery, eventually } = await opened();
  await task.move('Done');
  const { branch } = await pull();
  await hosted.commit(branch, { 'notes.txt': 'notes\n' });
  await hosted.merge(number, { method: 'squash' });
  await hosted.deleteBranch(branch);
  await eventually(delivery).toMatchObject({ state: 'merged', pullRequest: { lacksWork: false } });

  expect(await server.api.pullRequests.open.mutate(task.ref)).toMatchObject([{ outcome: 'nothing_to_do' }]);
  expect(await hosted.tip(branch)).toBeNull();
});

test('a forge that is removed and added again has its pull requests followed again', async ({
  server,
  forge,
  opened,
}) => {
  const { delivery, eventually } = await opened();
  await server.api.forges.remove.mutate({ forgeId: forge.id });
  expect(await delivery()).toMatchObject({ state: 'pushed', pullRequest: null });
  await forge.addTo(server.api);
  await eventually(delivery).toMatchObject({ state: 'open', pullRequest: { status: 'success' } });
});
