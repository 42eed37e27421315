// What only GitHub does. client.test.js has what all forges share.

import { describe, expect } from 'vitest';
import { gitHubApiUrl } from '@/server/forges/clients/github-api';
import { failure, test } from './support/client-fixtures.js';
import { forgeKind } from './support/fixtures.js';
import { areStandInsChecked } from './support/stand-ins/check-exchanges.js';
import { problemsOfAll } from './support/stand-ins/github/description.js';

async function openPull(hosted) {
  const commit = await hosted.commit('fix', { 'README.md': 'one\ntwo\n' });
  const { number } = await hosted.openPull({ branch: 'fix', user: hosted.owner });
  return { number, commit, model: hosted.repository.model.pull(number) };
}

describe.runIf(forgeKind === 'github')('GitHub', () => {
  test.for([
    ['https://github.com', 'https://api.github.com'],
    ['https://www.github.com', 'https://api.github.com'],
    ['https://acme.ghe.com', 'https://api.acme.ghe.com'],
    ['https://github.com.example', 'https://github.com.example/api/v3'],
    ['http://git.example:8080', 'http://git.example:8080/api/v3'],
  ])('the API of %s is at %s', ([web, api]) => {
    expect(gitHubApiUrl(web)).toBe(api);
  });

  test('a poll is "not modified" whatever time it asks from, and after a status', async ({ forge, client, hosted }) => {
    const { commit } = await openPull(hosted);
    const [{ updatedAt }] = await client.pullsChangedSince(hosted.path, '2020-01-01T00:00:00Z');
    await hosted.setStatus(commit, { name: 'ci', state: 'success' });
    expect(await client.pullsChangedSince(hosted.path, updatedAt)).toHaveLength(1);
    expect(forge.requests.map(({ status }) => status)).toEqual([200, 304]);
  });

  test('a comment is found behind a full page that is "not modified"', async ({
    forge,
    client,
    hosted,
    onTestFinished,
  }) => {
    const { model } = forge.driver;
    const { maxPageSize } = model;
    model.maxPageSize = 100;
    onTestFinished(() => Object.assign(model, { maxPageSize }));
    const { number } = await openPull(hosted);
    for (let count = 1; count <= 100; count++) await hosted.comment(number, `Remark ${count}`);
    expect(await client.threads(hosted.path, number)).toHaveLength(100);

    await hosted.comment(number, 'One more');
    forge.intercept(/issues\/\d+\/comments\?page=1&/, { status: 304, body: '' });
    expect(await client.threads(hosted.path, number)).toHaveLength(101);
  });

  test('threads are resolved or outdated, and a reply outlives its thread', async ({ client, hosted }) => {
    const { number, model } = await openPull(hosted);
    const comments = [1, 2].map((line) => ({ file: 'README.md', line, body: `Line ${line}` }));
    await hosted.review(number, { comments });
    model.threads[0].isResolved = true;
    await hosted.commit('fix', { 'README.md': 'one\nzwei\n' });
    const threads = await client.threads(hosted.path, number);
    expect(threads).toMatchObject([
      { line: 1, isResolved: true, isOutdated: false, hunk: '@@ -1 +1,2 @@\n-hello\n+one' },
      { line: 2, isResolved: false, isOutdated: true },
    ]);

    model.threads.pop();
    await client.reply(hosted.path, number, threads[1], 'Done');
    expect((await hosted.comments(number)).at(-1)).toMatchObject({ body: 'Done', file: null });
  });

  test('the review of one who cannot write does not count', async ({ forge, client, hosted }) => {
    const { number } = await openPull(hosted);
    await hosted.review(number, { verdict: 'approve', user: await forge.addUser() });
    expect(await client.reviewState(hosted.path, number)).toBe('none');
  });

  test.for([
    ['RATE_LIMITED', 'rate_limit'],
    ['INSUFFICIENT_SCOPES', 'scope'],
    ['NOT_FOUND', 'not_found'],
    [undefined, 'away'],
  ])('a GraphQL error of the type %s is named', async ([type, expected], { forge, client }) => {
    const errors = [{ type, message: `No, ${forge.bot.token}.` }];
    forge.intercept(/graphql/, { status: 200, body: { data: null, errors } });
    const error = await failure(client.reviewState('acme/shop', 1));
    expect(error.failure).toBe(expected);
    expect(error.retryAt !== null).toBe(expected === 'rate_limit');
    expect(error.message).not.toContain(forge.bot.token);
  });

  test.for([
    ['a classic token', false],
    ['a fine-grained token, which cannot read check runs,', true],
  ])('%s gets the last run of a job, and its log', async ([, isFineGrained], { forge, clientFor, hosted }) => {
    const user = await forge.addUser();
    Object.assign(forge.driver.model.userNamed(user.login), { isFineGrained });
    const client = clientFor(user);
    const commit = await hosted.tip('main');
    await hosted.setStatus(commit, { name: 'test', state: 'error', log: 'Timed out\n' });
    await hosted.setStatus(commit, { name: 'test', state: 'failure', log: 'Starting\nExpected 42\n' });
    await hosted.setStatus(commit, { name: 'test', state: 'success' });
    await hosted.setStatus(commit, { name: 'build', state: 'pending', log: '' });

    expect(await client.account()).toEqual({ login: user.login });
    const results = await client.ciResults(hosted.path, commit);
    expect(results).toMatchObject([
      { name: 'test', state: 'passed', jobId: null },
      { name: 'test', state: 'failed', jobId: expect.any(Number) },
      { name: 'build', state: 'pending' },
    ]);
    // The origin that has the logs refuses a request with a token.
    expect(await client.logEnd(hosted.path, results[1], 1000)).toBe('Starting\nExpected 42\n');
    expect(await client.logEnd(hosted.path, results[1], 3)).toBe('42\n');
    expect(await client.logEnd(hosted.path, { ...results[1], jobId: 1 }, 3)).toBeNull();
  });

  test('what is searched for stays text, and a pull request is no issue', async ({ forge, client, hosted }) => {
    const other = await forge.createRepository();
    await other.openIssue({ title: 'Secret' });
    await hosted.openIssue({ title: 'Secret' });
    await hosted.label(1, 'a,b');
    const { number } = await openPull(hosted);
    expect(await client.listIssues(hosted.path, { search: `secret" repo:${other.path} "` })).toEqual([]);
    expect(await client.listIssues(hosted.path, { label: 'A,B' })).toMatchObject([{ number: 1 }]);
    expect(await failure(client.issue(hosted.path, number))).toMatchObject({ failure: 'not_found' });
    expect(await failure(client.repository('acme/..'))).toMatchObject({
      message: expect.stringContaining('owner/name'),
    });
  });

  test('a status loses the characters that GitHub refuses', async ({ client, hosted }) => {
    const commit = await hosted.tip('main');
    await client.setStatus(hosted.path, commit, { name: 'a', state: 'success', description: '价格 🙂', url: null });
    expect(await hosted.statuses(commit)).toMatchObject([{ summary: '价格 \ufffd' }]);
  });

  test.for([
    ['merge', ['A change (#2)', 'Work', 'Main moves', 'Begin']],
    ['squash', ['A change (#2)', 'Main moves', 'Begin']],
    ['rebase', ['Work', 'Main moves', 'Begin']],
  ])('the method %s gives its own history, and closes the issue', async ([method, subjects], { client, hosted }) => {
    await hosted.openIssue();
    const { number, commit } = await openPull(hosted);
    await hosted.editPull(number, { body: 'Closes #1' });
    await hosted.commit('main', { 'other.txt': 'other\n' }, { message: 'Main moves' });
    await client.mergePull(hosted.path, number, { method, commit });
    expect((await hosted.git('log', '--topo-order', '--format=%s', 'origin/main')).split('\n')).toEqual(subjects);
    expect(await hosted.issue(1)).toMatchObject({ state: 'closed' });
  });

  test.runIf(areStandInsChecked)('an exchange that departs from the description is noticed', () => {
    const problemsOf = (method, path, fields) =>
      problemsOfAll([{ method, url: new URL(`http://forge.test/api/v3${path}`), status: 304, ...fields }]).join('\n');
    expect(problemsOf('GET', '/repos/a/b/pulls?state=all')).toBe('');
    expect(problemsOf('GET', '/repos/a/b/pull')).toMatch(/no such operation/);
    expect(problemsOf('GET', '/repos/a/b/pulls?since=1')).toMatch(/additional properties since/);
    expect(problemsOf('PATCH', '/repos/a/b/pulls/1', { body: { draft: true } })).toMatch(/additional properties draft/);
    expect(problemsOf('GET', '/repos/a/b/pulls/1', { status: 200, reply: { title: null } })).toMatch(
      /title must be string/,
    );
    expect(problemsOf('GET', '/user', { status: 201, reply: {} })).toMatch(/201 is not described/);
  });
});
