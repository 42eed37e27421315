// @module-tag smoke
// What every forge's client must do. `FORGE` chooses the forge.

import { describe, expect } from 'vitest';
import { VERIFIED_STATUS } from '@/domain/forge';
import { failure, test } from './support/client-fixtures.js';

/** More than a page of any forge in these tests. */
const MANY = 12;
const upTo = (count) => Array.from({ length: count }, (_, index) => index + 1);
const numbers = (items) => items.map(({ number }) => number);
const ISO_SECOND = expect.stringMatching(/^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.000)?Z$/);

/** Forges keep times to the second, so a change shows as later only once that is over. */
async function changeLater(read, than, change) {
  const changeAndRead = async () => {
    await change(`Changed at ${Date.now()}`);
    return Date.parse((await read()).updatedAt);
  };
  await expect.poll(changeAndRead, { interval: 200 }).toBeGreaterThan(Date.parse(than));
}

async function openPull({ client, hosted }, fields = {}) {
  const { branch = 'work/fix', ...text } = fields;
  const commit = await hosted.commit(branch, { 'README.md': 'hallo\nwelt\n' });
  const head = { path: hosted.path, branch };
  const pull = await client.createPull(hosted.path, {
    title: 'Fix',
    body: '',
    isDraft: false,
    head,
    base: 'main',
    ...text,
  });
  return { ...pull, commit };
}

describe('accounts and repositories', () => {
  test('names the account, and refuses a token that is wrong or can only read', async ({
    forge,
    client,
    clientFor,
  }) => {
    expect(await client.account()).toEqual({ login: forge.bot.login });
    expect(await failure(clientFor({ token: 'wrong' }).account())).toMatchObject({ failure: 'token' });
    const reader = clientFor(await forge.addUser({ readOnly: true }));
    const scope = expect.stringMatching(/repo|api/);
    expect(await failure(reader.account())).toMatchObject({ failure: 'scope', message: scope });
  });

  test('describes a repository, and finds only those of the account', async ({ forge, clientFor, hosted }) => {
    const user = await forge.addUser();
    const client = clientFor(user);
    const hidden = await forge.createRepository(undefined, { name: 'ledger', isPrivate: true });
    expect(await client.repository(hosted.path)).toEqual({
      path: hosted.path,
      description: '',
      url: hosted.url,
      cloneUrl: hosted.cloneUrl,
      defaultBranch: 'main',
      isPrivate: false,
      mergeMethods: expect.arrayContaining(['merge', 'squash']),
    });
    expect(await failure(client.repository(hidden.path))).toMatchObject({ failure: 'not_found' });
    expect(await client.listRepositories({ search: '', limit: 10 })).toEqual([]);

    await hosted.addWriter(user);
    await hidden.addWriter(user);
    expect(await client.listRepositories({ search: '', limit: 10 })).toHaveLength(2);
    expect(await client.listRepositories({ search: '', limit: 1 })).toHaveLength(1);
    const found = await client.listRepositories({ search: 'LEDG', limit: 10 });
    expect(found).toMatchObject([{ path: hidden.path, isPrivate: true }]);
  });

  test('knows who can write', async ({ forge, client, hosted }) => {
    const logins = [hosted.owner, hosted.reviewer, forge.bot, await forge.addUser(), { login: 'no-such-user' }];
    const answers = await Promise.all(logins.map(({ login }) => client.canWrite(hosted.path, login)));
    expect(answers).toEqual([true, true, true, false, false]);
  });
});

describe('issues', () => {
  test('reads one as it was written', async ({ client, hosted }) => {
    const text = { title: 'Größe & <b>价格</b>', body: 'One\n\n"Two" \\ 🙂' };
    const { number, url } = await hosted.openIssue(text);
    await hosted.label(number, 'good first');
    expect(await client.issue(hosted.path, number)).toEqual({
      ...text,
      number,
      url,
      author: hosted.reviewer.login,
      isOpen: true,
      labels: ['good first'],
      updatedAt: expect.stringMatching(/^\d{4}-.*Z$/),
    });
    await hosted.editIssue(number, { state: 'closed' });
    expect(await client.issue(hosted.path, number)).toMatchObject({ isOpen: false });
    expect(await failure(client.issue(hosted.path, 99))).toMatchObject({ failure: 'not_found' });
  });

  test('lists open ones across pages, last changed first, by word and by label', async ({ client, hosted }) => {
    const list = (filter) => client.listIssues(hosted.path, filter);
    for (const number of upTo(MANY + 1)) await hosted.openIssue({ title: number === 3 ? 'Rounding' : 'Other' });
    await hosted.editIssue(MANY + 1, { state: 'closed' });
    await hosted.label(2, 'agent & co');
    await openPull({ client, hosted }, { title: 'Rounding' });

    const all = await list({});
    expect(numbers(all).sort((a, b) => a - b)).toEqual(upTo(MANY));
    expect(numbers(await list({ search: 'rounding' }))).toEqual([3]);
    expect(numbers(await list({ label: 'agent & co' }))).toEqual([2]);
    expect(await list({ label: 'no such label' })).toEqual([]);

    const edit = (title) => hosted.editIssue(1, { title });
    await changeLater(() => client.issue(hosted.path, 1), all[0].updatedAt, edit);
    expect(await list({ limit: 2 })).toMatchObject([{ number: 1 }, {}]);
    expect(await list({ limit: MANY - 1 })).toHaveLength(MANY - 1);
  });

  test('says who set a label last, however much happened before', async ({ client, hosted }) => {
    const { number } = await hosted.openIssue();
    await hosted.label(number, 'agent');
    for (const index of upTo(MANY)) await hosted.label(number, `other-${index}`);
    await hosted.label(number, 'agent', { remove: true });
    await hosted.label(number, 'agent', { user: hosted.owner });
    await hosted.label(number, 'later');
    expect(await client.labelledBy(hosted.path, number, 'agent')).toBe(hosted.owner.login);
    expect(await client.labelledBy(hosted.path, number, 'never set')).toBeNull();
  });
});

describe('pull requests', () => {
  test('opens one, finds it, and refuses a second for the branch', async ({ forge, client, hosted }) => {
    const head = { path: hosted.path, branch: 'work/größe+1' };
    const text = { title: 'Größe <b>', body: 'One\n\n<!-- mark -->\n🙂', isDraft: false };
    expect(await client.findOpenPull(hosted.path, head)).toBeNull();
    const { commit, ...pull } = await openPull({ client, hosted }, { ...text, branch: head.branch });
    const [onForge] = await hosted.pulls();
    expect(pull).toEqual({
      ...text,
      number: onForge.number,
      url: onForge.url,
      author: forge.bot.login,
      state: 'open',
      head: { branch: head.branch, commit, ref: expect.any(String), isFork: false },
      base: 'main',
      updatedAt: ISO_SECOND,
    });
    expect(await hosted.git('ls-remote', hosted.cloneUrl, pull.head.ref)).toContain(commit);
    expect(await client.findOpenPull(hosted.path, head)).toEqual({ ...pull, updatedAt: ISO_SECOND });
    const second = client.createPull(hosted.path, { ...text, head, base: 'main' });
    expect(await failure(second)).toMatchObject({
      failure: 'refused',
      message: expect.stringMatching(/already exists/),
    });

    await hosted.editPull(pull.number, { state: 'closed' });
    await hosted.deleteBranch(head.branch);
    expect(await client.findOpenPull(hosted.path, head)).toBeNull();
    expect(await client.pull(hosted.path, pull.number)).toMatchObject({ state: 'closed', head: pull.head });
    expect(await failure(client.pull(hosted.path, 99))).toMatchObject({ failure: 'not_found' });
  });

  test('edits only what is given, and keeps the mark of a draft out of the title', async ({ client, hosted }) => {
    const { number, ...opened } = await openPull({ client, hosted }, { title: 'A', body: 'a', isDraft: true });
    const edit = (text) => client.editPull(hosted.path, number, text);
    expect(opened).toMatchObject({ title: 'A', body: 'a', isDraft: true });
    expect(await edit({ body: 'b' })).toMatchObject({ title: 'A', body: 'b', isDraft: true });
    expect(await edit({ title: 'B' })).toMatchObject({ title: 'B', body: 'b', isDraft: true });
    expect(await edit({ isDraft: false })).toMatchObject({ title: 'B', body: 'b', isDraft: false });
    expect(await edit({ body: '', isDraft: true })).toMatchObject({ title: 'B', body: '', isDraft: true });
    expect(await hosted.pulls()).toMatchObject([{ title: 'B', isDraft: true }]);
  });

  test('tells a branch in a fork from one of the same name', async ({ forge, client, hosted }) => {
    const own = await openPull({ client, hosted }, { branch: 'fix' });
    const fork = await hosted.fork(forge.bot);
    const commit = await fork.commit('fix', { 'fork.txt': 'fork\n' });
    const head = { path: fork.path, branch: 'fix' };
    expect(await client.findOpenPull(hosted.path, head)).toBeNull();

    const pull = await client.createPull(hosted.path, { title: 'Fork', body: '', isDraft: false, head, base: 'main' });
    expect(pull).toMatchObject({ head: { branch: 'fix', commit, isFork: true }, base: 'main' });
    expect(await client.findOpenPull(hosted.path, head)).toMatchObject({ number: pull.number });
    expect(await client.findOpenPull(hosted.path, { ...head, path: hosted.path })).toMatchObject({
      number: own.number,
    });
  });

  test('lists them across pages, and those that changed with one request', async ({ forge, client, hosted }) => {
    await hosted.commit('branch-0', { 'new.txt': 'new\n' });
    const branches = upTo(MANY).map((index) => `branch-${index}`);
    await hosted.git('push', hosted.cloneUrl, ...branches.map((branch) => `origin/branch-0:refs/heads/${branch}`));
    for (const branch of branches) await hosted.openPull({ branch });

    const all = await client.listPulls(hosted.path, { limit: 100 });
    expect(numbers(all).sort((a, b) => a - b)).toEqual(upTo(MANY));
    expect(await client.listPulls(hosted.path, { limit: 3 })).toHaveLength(3);
    expect(await client.pullsChangedSince(hosted.path, all.at(-1).updatedAt)).toHaveLength(MANY);
    const oldest = await client.findOpenPull(hosted.path, { path: hosted.path, branch: 'branch-1' });
    expect(oldest).toMatchObject({ number: 1 });

    const read = () => client.pull(hosted.path, 1);
    await changeLater(read, all[0].updatedAt, (title) => hosted.editPull(1, { title }));
    await hosted.editPull(1, { state: 'closed' });
    const { updatedAt } = await read();
    forge.requests.length = 0;
    expect(await client.pullsChangedSince(hosted.path, updatedAt)).toMatchObject([{ number: 1, state: 'closed' }]);
    expect(forge.requests).toHaveLength(1);
    expect(await client.listPulls(hosted.path, { limit: 100 })).toHaveLength(MANY - 1);
  });

  test('merges only the named commit, and only when the rules allow it', async ({ client, hosted }) => {
    await hosted.protect('main', { statuses: [VERIFIED_STATUS] });
    const { number, commit: first } = await openPull({ client, hosted });
    const merge = (commit) => client.mergePull(hosted.path, number, { method: 'squash', commit });
    const verify = (commit) => hosted.setStatus(commit, { name: VERIFIED_STATUS, state: 'success' });
    expect(await failure(merge(first))).toMatchObject({ failure: 'refused' });

    await verify(first);
    const second = await hosted.commit('work/fix', { 'more.txt': 'more\n' });
    await verify(second);
    expect(await failure(merge(first))).toMatchObject({ failure: 'refused' });

    await merge(second);
    expect(await client.pull(hosted.path, number)).toMatchObject({ state: 'merged', head: { commit: second } });
    expect(await hosted.git('show', 'origin/main:more.txt')).toBe('more');
    expect(await hosted.git('branch', '--remotes', '--contains', second)).not.toContain('origin/main');
  });
});

describe('reviews', () => {
  test('goes by the last verdict of each reviewer', async ({ client, hosted }) => {
    const { number } = await openPull({ client, hosted });
    const after = async (verdict, user) => {
      await hosted.review(number, { verdict, body: 'Because.', user });
      return client.reviewState(hosted.path, number);
    };
    for (const _ of upTo(MANY)) await hosted.review(number, { body: 'Hm.' });
    expect(await client.reviewState(hosted.path, number)).toBe('none');
    expect(await after('approve')).toBe('approved');
    expect(await after('request_changes', hosted.owner)).toBe('changes_requested');
    expect(await after('comment', hosted.owner)).toBe('changes_requested');
    expect(await after('approve', hosted.owner)).toBe('approved');
  });

  test('reads every kind of comment, and replies where it was made', async ({ forge, client, hosted }) => {
    const { number } = await openPull({ client, hosted });
    const read = () => client.threads(hosted.path, number);
    const comments = [
      { file: 'README.md', line: 2, body: 'New <b>line</b>' },
      { file: 'README.md', line: 1, side: 'old', body: 'Old line' },
    ];
    await hosted.review(number, { verdict: 'request_changes', body: 'The review', comments });
    for (const index of upTo(MANY)) await hosted.comment(number, `Remark ${index}`);

    const threads = await read();
    const saying = (body) => threads.find((thread) => thread.comments[0].body === body);
    expect(new Set(threads.map(({ id }) => id)).size).toBe(MANY + 3);
    expect(threads.at(-1)).toBe(saying(`Remark ${MANY}`));
    expect(saying('The review')).toMatchObject({ file: null, line: null });
    expect(saying('Old line')).toMatchObject({ file: 'README.md', line: 1, side: 'old' });
    expect(saying('New <b>line</b>')).toMatchObject({
      file: 'README.md',
      line: 2,
      side: 'new',
      isResolved: false,
      isOutdated: false,
      comments: [{ id: expect.any(String), author: hosted.reviewer.login, url: expect.stringContaining(hosted.url) }],
    });

    await hosted.commit('work/fix', { 'README.md': 'hallo\n' });
    for (const body of ['New <b>line</b>', 'Old line', 'The review'])
      await client.reply(hosted.path, number, saying(body), `About: ${body}`);
    const replied = await read();
    for (const body of ['New <b>line</b>', 'Old line']) {
      const thread = replied.find(({ id }) => id === saying(body).id);
      expect(thread.comments).toMatchObject([{ body }, { author: forge.bot.login, body: `About: ${body}` }]);
    }
    const ids = replied.flatMap((thread) => thread.comments.map(({ id }) => id));
    expect(new Set(ids).size).toBe(MANY + 6);
    expect((await hosted.comments(number)).at(-1)).toMatchObject({ body: 'About: The review', file: null });
    expect(await client.reviewState(hosted.path, number)).toBe('changes_requested');
  });
});

describe('CI', () => {
  test('gives the latest result of each name, across pages', async ({ forge, client, hosted }) => {
    const commit = await hosted.tip('main');
    const read = async () => new Map((await client.ciResults(hosted.path, commit)).map((item) => [item.name, item]));
    expect((await read()).size).toBe(0);
    await hosted.setStatus(commit, { name: 'lint', state: 'pending' });
    for (const index of upTo(MANY)) await hosted.setStatus(commit, { name: `job ${index}`, state: 'success' });
    expect((await read()).get('lint')).toMatchObject({ state: 'pending', url: null });

    const failed = { name: 'lint', state: 'failure', summary: '2 problems', url: `${forge.url}/elsewhere/1` };
    await hosted.setStatus(commit, failed);
    const results = await read();
    const lint = results.get('lint');
    expect(results.size).toBe(MANY + 1);
    expect(results.get('job 1')).toMatchObject({ state: 'passed' });
    expect(lint).toEqual({ ...failed, state: 'failed', id: expect.any(String), jobId: null });

    await hosted.setStatus(commit, failed);
    expect((await read()).get('lint').id).not.toBe(lint.id);
    expect(await client.logEnd(hosted.path, lint, 100)).toBeNull();
    expect(forge.requests.filter(({ path }) => path.includes('elsewhere'))).toEqual([]);
  });

  test('posts a status, in any order of states', async ({ client, hosted }) => {
    const commit = await hosted.tip('main');
    const url = 'https://taskproof.example/tasks/1';
    for (const [state, seen] of [
      ['pending', 'pending'],
      ['pending', 'pending'],
      ['failure', 'failed'],
      ['success', 'passed'],
      ['pending', 'pending'],
    ]) {
      await client.setStatus(hosted.path, commit, { name: VERIFIED_STATUS, state, description: `Is ${state}`, url });
      const result = { name: VERIFIED_STATUS, state: seen, summary: `Is ${state}`, url };
      expect(await client.ciResults(hosted.path, commit)).toMatchObject([result]);
    }
    const long = { name: 'other', state: 'success', description: 'Long. '.repeat(100), url: null };
    await client.setStatus(hosted.path, commit, long);
    expect((await hosted.statuses(commit)).at(-1)).toMatchObject({ name: 'other', state: 'success', url: null });
  });
});

describe('failures', () => {
  const path = 'acme/shop';
  const head = { path, branch: 'fix' };
  const commit = 'a'.repeat(40);
  const calls = {
    account: [],
    listRepositories: [{ search: '', limit: 5 }],
    repository: [path],
    canWrite: [path, 'ann'],
    issue: [path, 1],
    listIssues: [path, {}],
    labelledBy: [path, 1, 'agent'],
    pull: [path, 1],
    listPulls: [path, { limit: 5 }],
    pullsChangedSince: [path, '2020-01-01T00:00:00Z'],
    findOpenPull: [path, head],
    createPull: [path, { title: 'A', body: '', isDraft: false, head, base: 'main' }],
    editPull: [path, 1, { body: 'b' }],
    mergePull: [path, 1, { method: 'merge', commit }],
    reviewState: [path, 1],
    threads: [path, 1],
    reply: [path, 1, { id: '1', file: null, line: null, side: 'new' }, 'Done'],
    ciResults: [path, commit],
    logEnd: [path, { id: '1', name: 'job', state: 'failed', summary: '', url: null, jobId: 1 }, 100],
    setStatus: [path, commit, { name: 'a', state: 'success', description: '', url: null }],
  };
  const page = { headers: { 'content-type': 'text/html' }, body: '<h1>Sign in</h1>' };

  test.for([
    ['an expired token', { status: 401 }, 'token'],
    ['a rate limit', { status: 429, headers: { 'retry-after': '120' } }, 'rate_limit'],
    ['a failing gateway', { status: 502, ...page }, 'away'],
    ['a sign-in page', { status: 200, ...page }, 'away'],
    ['a cut connection', 'disconnect', 'away'],
  ])('every method names %s, and repeats no request', async ([, action, expected], { forge, client }) => {
    forge.intercept(/./, action);
    for (const [method, args] of Object.entries(calls)) {
      forge.requests.length = 0;
      const error = await failure(client[method](...args));
      expect(error, method).toMatchObject({ failure: expected });
      expect(error.message).not.toContain(forge.bot.token);
      const sent = forge.requests.map((request) => `${request.method} ${request.path}`);
      expect(sent, method).toEqual([...new Set(sent)]);
    }
  });

  test('an answer of another shape is not taken for data', async ({ forge, client }) => {
    forge.intercept(/./, { status: 200, body: { hello: 'world' } });
    for (const method of ['account', 'pull', 'listIssues', 'threads'])
      expect(await failure(client[method](...calls[method])), method).toMatchObject({ failure: 'away' });
  });

  test('a write whose reply is lost is made once', async ({ forge, client, hosted }) => {
    forge.intercept(/^POST /, 'dropReply', { once: true });
    expect(await failure(openPull({ client, hosted }))).toMatchObject({ failure: 'away' });
    expect(await hosted.pulls()).toHaveLength(1);
  });

  test('a token that can only read cannot write', async ({ forge, clientFor, hosted }) => {
    const reader = await forge.addUser({ readOnly: true });
    await hosted.addWriter(reader);
    const status = { name: 'a', state: 'success', description: '', url: null };
    const posting = clientFor(reader).setStatus(hosted.path, await hosted.tip('main'), status);
    expect(await failure(posting)).toMatchObject({ failure: 'scope' });
  });
});
