// What only GitLab does. client.test.js has what all forges share.

import { describe, expect } from 'vitest';
import { systemClock } from '@/common/clock';
import { createGitLabClient } from '@/server/forges/clients/gitlab';
import { failure, test } from './support/client-fixtures.js';
import { forgeKind } from './support/fixtures.js';
import { Hosted } from './support/hosted.js';
import { ForgeProxy } from './support/proxy.js';
import { areStandInsChecked } from './support/stand-ins/check-exchanges.js';
import { problemsOfAll } from './support/stand-ins/gitlab/check-types.js';
import { start } from './support/stand-ins/gitlab.js';

async function openPull(hosted) {
  const commit = await hosted.commit('fix', { 'README.md': 'one\ntwo\n' });
  const { number } = await hosted.openPull({ branch: 'fix', user: hosted.owner });
  return { number, commit, model: hosted.repository.model.pull(number) };
}

describe.runIf(forgeKind === 'gitlab')('GitLab', () => {
  test('it can be served under a path', async ({ scratch, signal }) => {
    const proxy = await ForgeProxy.start(scratch);
    const url = `${proxy.url}/tools/gitlab`;
    const driver = await start(scratch, { url });
    proxy.target = driver.target;
    const owner = driver.addUser({});
    const repository = driver.createRepository({ owner, name: 'shop.v2', isPrivate: true });
    const hosted = new Hosted({ scratch, url, target: url }, repository, { owner, reviewer: owner });
    await hosted.begin({ 'README.md': 'hello\n' });
    for (let count = 0; count < 12; count++) await hosted.openIssue();

    const client = createGitLabClient({ url, token: owner.token, clock: systemClock, signal });
    expect(await client.repository(hosted.path)).toMatchObject({ cloneUrl: `${url}/${owner.login}/team/shop.v2.git` });
    expect(await client.listIssues(hosted.path, {})).toHaveLength(12);
    expect(await client.ciResults(hosted.path, await hosted.tip('main'))).toEqual([]);
  });

  test('no text is run as a quick action', async ({ forge, client, hosted }) => {
    await hosted.commit('fix', { 'README.md': 'one\n' });
    const body = '/approve\nSee /usr/bin\r\n\r/MERGE now\n```\n/cl\rose';
    const asRead = body.replaceAll('\r', '');
    const head = { path: hosted.path, branch: 'fix' };
    const { number } = await client.createPull(hosted.path, { title: 'A', body, isDraft: false, head, base: 'main' });
    expect(await client.editPull(hosted.path, number, { body })).toMatchObject({ body: asRead });
    await client.editPull(hosted.path, number, { title: 'B', body });
    await hosted.comment(number, 'Why?');
    const [thread] = await client.threads(hosted.path, number);
    await client.reply(hosted.path, number, thread, body);
    await client.reply(hosted.path, number, { ...thread, id: 'deleted' }, body);

    const texts = (await client.threads(hosted.path, number)).map(({ comments }) => comments.map((each) => each.body));
    expect(texts).toEqual([['Why?', asRead], [asRead]]);
    expect(await client.pull(hosted.path, number)).toMatchObject({ state: 'open', body: asRead });
    expect(await client.reviewState(hosted.path, number)).toBe('none');

    // Sent as it is, the same text does all that.
    await fetch(`${forge.url}/api/v4/projects/${encodeURIComponent(hosted.path)}/merge_requests/${number}/notes`, {
      method: 'POST',
      headers: { 'private-token': forge.bot.token, 'content-type': 'application/json' },
      body: JSON.stringify({ body: 'Now\n/merge' }),
    });
    expect(await hosted.pulls()).toMatchObject([{ state: 'merged' }]);
  });

  test('a poll is "not modified" whatever time it asks from', async ({ forge, client, hosted }) => {
    await openPull(hosted);
    const [{ updatedAt }] = await client.pullsChangedSince(hosted.path, '2020-01-01T00:00:00Z');
    expect(await client.pullsChangedSince(hosted.path, updatedAt)).toHaveLength(1);
    expect(forge.requests.map(({ status }) => status)).toEqual([200, 304]);
  });

  test('threads are resolved or outdated, and its own notes are none', async ({ client, hosted }) => {
    const { number, model } = await openPull(hosted);
    const comments = [1, 2].map((line) => ({ file: 'README.md', line, body: `Line ${line}` }));
    await hosted.review(number, { verdict: 'approve', comments });
    model.threads[0].isResolved = true;
    await hosted.commit('fix', { 'README.md': 'one\nzwei\n' });
    expect(await client.threads(hosted.path, number)).toMatchObject([
      { line: 1, isResolved: true, isOutdated: false },
      { line: 2, isResolved: false, isOutdated: true },
    ]);
  });

  test('a job has a log, and one that may fail holds nothing up', async ({ client, hosted }) => {
    const commit = await hosted.tip('main');
    await hosted.setStatus(commit, { name: 'test', state: 'failure', log: 'Starting\nExpected 42\n' });
    await hosted.setStatus(commit, { name: 'audit', state: 'failure', log: '' });
    hosted.repository.model.statuses.at(-1).mayFail = true;
    const [job, audit] = await client.ciResults(hosted.path, commit);
    expect(job).toMatchObject({ state: 'failed', url: `${hosted.url}/-/jobs/${job.jobId}` });
    expect(audit).toMatchObject({ state: 'skipped' });
    expect(await client.logEnd(hosted.path, job, 1000)).toBe('Starting\nExpected 42\n');
    expect(await client.logEnd(hosted.path, job, 3)).toBe('42\n');
    expect(await client.logEnd(hosted.path, { ...job, jobId: 1 }, 3)).toBeNull();
  });

  test('a commit from a fork gets a status', async ({ forge, client, hosted }) => {
    const fork = await hosted.fork(await forge.addUser());
    const commit = await fork.commit('fix', { 'fork.txt': 'fork\n' });
    await hosted.openPull({ head: fork, branch: 'fix' });
    await client.setStatus(hosted.path, commit, { name: 'a', state: 'success', description: '', url: null });
    expect(await hosted.statuses(commit)).toMatchObject([{ name: 'a', state: 'success' }]);
  });

  test('a refused merge says why, and does not blame the token', async ({ forge, client, clientFor, hosted }) => {
    const { number, commit } = await openPull(hosted);
    const refusal = async (merger, method) => {
      const error = await failure(merger.mergePull(hosted.path, number, { method, commit }));
      expect(error.failure).toBe('refused');
      return error.message;
    };
    expect(await refusal(clientFor(await forge.addUser()), 'merge')).toMatch(/may not merge into main/);
    expect(await refusal(client, 'rebase')).toMatch(/settings do not allow/);
    await hosted.protect('main', { approvals: 1 });
    expect(await refusal(client, 'merge')).toMatch(/needs more approvals/);

    await hosted.review(number, { verdict: 'approve' });
    hosted.repository.model.mergeMethods = ['rebase'];
    expect(await client.repository(hosted.path)).toMatchObject({ mergeMethods: ['rebase'] });
    await client.mergePull(hosted.path, number, { method: 'rebase', commit });
    expect(await hosted.pulls()).toMatchObject([{ state: 'merged' }]);
  });

  test('a label may be called "None"', async ({ client, hosted }) => {
    await hosted.openIssue();
    await hosted.label((await hosted.openIssue()).number, 'None');
    expect(await client.listIssues(hosted.path, { label: 'None' })).toMatchObject([{ number: 2 }]);
  });

  test.runIf(areStandInsChecked)('a reply that departs from the types is noticed', async () => {
    const user = { id: 1, username: 'ann', name: 'Ann', state: 'active', avatar_url: null, web_url: '' };
    const replies = [user, { ...user, id: '1' }, { ...user, login: 'ann' }, { ...user, name: undefined }];
    const url = new URL('http://forge.test/api/v4/user');
    expect(await problemsOfAll(replies.map((reply) => ({ url, status: 200, reply })))).toEqual([
      expect.stringMatching(/'string' is not assignable to type 'number'/),
      expect.stringMatching(/login.* does not exist/),
      expect.stringMatching(/'name' is missing/),
    ]);
  });
});
