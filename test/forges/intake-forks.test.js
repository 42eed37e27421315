import { existsSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import which from 'which';
import { failureOf } from '../support/clients.js';
import { TestServer } from '../support/harness.js';
import { git, writeFiles } from '../support/scratch.js';
import { register } from './support/fixtures.js';
import { test as base } from './support/intake.js';

const test = base
  .extend({
    /** A stranger's pull request with these files. `push` adds a commit to it. */
    fromFork: ({ forge, hosted }, use) =>
      use(async (files) => {
        const fork = await hosted.fork(await forge.addUser());
        const push = (more) => fork.commit('fix', more);
        const commit = await push(files);
        return { ...(await hosted.openPull({ head: fork, branch: 'fix' })), commit, push };
      }),
  })
  .skipIf(process.platform !== 'linux');

const honest = { 'answer.txt': '42\n' };

const pryingTest = test.extend({
  /** A change whose set-up and test print all that they find of the repository's secrets, and write outside. */
  async prying({ server: { api }, scratch, clone, repositoryId }, use) {
    const folder = scratch.folder();
    const [mounted, outside] = [join(folder, 'npmrc'), join(folder, 'written')];
    writeFiles(folder, { npmrc: 'mounted\n' });
    writeFiles(clone, { '.env': 'copied\n', '.git/git-crypt/keys/default': 'key\n' });
    await api.sandbox.save.mutate({ isOn: false });
    await api.sandbox.mount.mutate({ path: mounted });
    const setVariables = [
      { name: 'SECRET', value: 'a-secret-value', isSecret: true },
      { name: 'PLAIN', value: 'plain', isSecret: false },
    ];
    const setupCommand = '[ ! -f look.sh ] || sh look.sh > installed.txt';
    await api.project.saveRepository.mutate({ path: clone, setVariables, setupCommand, checksIn: 'workspace' });
    const look = `
      cat .env ${clone}/.env .git/git-crypt/keys/default ${mounted} 2>/dev/null
      echo "$PLAIN \${SECRET:+secret} \${npm_config_cache:+cache}"
      touch ${outside} 2>/dev/null; true`;
    await use({
      outside,
      files: { ...honest, 'look.sh': look, 'tests/look.sh': 'sh look.sh; cat installed.txt\n' },
      async seenBy(task) {
        const { checks } = await task.receipt();
        const output = await api.proof.output.query({ ...task.ref, evidenceId: checks[0].result.id });
        const installed = await api.workspace.file.query({ ...task.ref, repositoryId, path: 'installed.txt' });
        return [...new Set(`${output} ${installed.text}`.match(/\w+/g))].sort();
      },
    });
  },
});

// It shows that the next test looks in the right places.
pryingTest(
  'a colleague’s code finds all that a sandbox is given',
  async ({ server, hosted, take, proving, prying }) => {
    await server.api.sandbox.save.mutate({ isOn: true });
    const commit = await hosted.commit('own', prying.files);
    const task = await take((await hosted.openPull({ branch: 'own' })).url);
    await proving.settle(task, commit);
    expect(await prying.seenBy(task)).toEqual(['cache', 'copied', 'key', 'mounted', 'plain', 'secret']);
  },
);

pryingTest(
  'a fork’s code runs only in a sandbox that has no copied file, secret, key, mount or shared cache',
  { tags: 'smoke' },
  async ({ member, take, proving, fromFork, prying }) => {
    const { url, commit } = await fromFork(prying.files);
    const task = await take(url);
    await member.api.intake.allow.mutate({ ...task.ref, commit });
    expect(await proving.settle(task, commit)).toMatchObject({ workspace: { sandboxed: true }, outcome: 'verified' });
    expect(await prying.seenBy(task)).toEqual(['plain']);
    expect(existsSync(prying.outside)).toBe(false);
  },
);

test('another task for the same fork gets neither its allowance nor its saved set-up', async ({
  server,
  member,
  take,
  proving,
  fromFork,
}) => {
  const { url, commit } = await fromFork(honest);
  const setUps = join(server.dataDir, 'set-ups');
  const countSetUps = () => (existsSync(setUps) ? readdirSync(setUps).length : 0);
  const before = countSetUps();
  for (const count of [1, 2]) {
    const task = await take(url);
    expect(await task.get()).toMatchObject({ state: 'blocked', provesPull: { allowed: null } });
    await member.api.intake.allow.mutate({ ...task.ref, commit });
    await proving.settle(task, commit);
    expect(countSetUps()).toBe(before + count);
    await task.do('cancel');
  }
});

test('nothing of a fork is fetched or checked out until a member allows that very commit in a browser', {
  tags: 'smoke',
}, async ({ server, clone, agent, member, take, proving, fromFork, repositoryId }) => {
  const { api } = server;
  const { url, commit, push } = await fromFork(honest);
  const task = await take(url);
  const allow = (which, by = member.api) => by.intake.allow.mutate({ ...task.ref, commit: which });
  const isFetched = (id) => git(clone, 'cat-file', '--batch-all-objects', '--batch-check').includes(id);
  const summary = async () =>
    (await api.attention.page.query({})).items.find(({ task_id }) => task_id === task.id)?.attention.summary;

  expect(await failureOf(allow(commit, api))).toMatchObject({ code: 'forbidden' });
  const other = { title: 'More', prompt: 'More', agentId: agent.id };
  for (const refused of [
    () => api.workspace.restore.mutate(task.ref),
    () => api.workspace.recreate.mutate(task.ref),
    () => api.terminal.restart.mutate({ ...task.ref, repositoryId }),
    () => api.tasks.create.mutate({ ...other, fromTaskId: task.id }),
    () => api.tasks.create.mutate({ ...other, after: [task.id] }),
  ]) {
    expect((await failureOf(refused()))?.message, String(refused)).toContain('comes from a fork');
  }
  await api.intake.bringInAgain.mutate(task.ref);
  await task.do('archive');
  await task.do('unarchive');
  await task.move('Done');
  const waiting = await proving.settle(task, commit);
  expect(waiting).toMatchObject({ state: 'blocked', workspace: { status: 'none', paths: [] } });
  expect(await summary()).toContain(commit.slice(0, 7));
  expect(isFetched(commit)).toBe(false);
  await proving.expectStatus(commit, 'pending');

  await allow(commit);
  const proven = await proving.settle(task, commit);
  expect(proven).toMatchObject({ verdict: 'verified', provesPull: { allowed: { commit, by: 'Mia' } } });
  expect(await summary()).toBeUndefined();
  await proving.expectStatus(commit, 'success');

  const next = await push({ 'more.txt': 'More\n' });
  expect(await proving.settle(task, next)).toMatchObject({ verdict: 'blocked' });
  expect(await failureOf(allow(commit))).toMatchObject({ code: 'conflict' });
  await task.proof('run');
  await task.settled();
  await proving.expectStatus(next, 'pending');
  expect(isFetched(next)).toBe(false);

  // One more arrives that no poll has seen yet, so the fetch brings it along.
  await push({ 'unread.txt': 'Unread\n' });
  await allow(next);
  await server.services.intake.drain();
  const files = readdirSync(proven.workspace.paths[0]);
  expect(files).toContain('more.txt');
  expect(files).not.toContain('unread.txt');
});

test.for([
  ['in review', 'stale'],
  ['completed', 'earlier_files'],
])(
  'a task that is %s is not verified once its pull request ends in a commit that never ran',
  async ([standing, verdict], { hosted, member, take, proving, fromFork, poll, frozenClock: _frozen }) => {
    const { url, number, commit, push } = await fromFork(honest);
    const task = await take(url);
    await member.api.intake.allow.mutate({ ...task.ref, commit });
    await proving.settle(task, commit);
    if (standing === 'completed') await task.move('Done');
    expect(await task.settled().then(task.get)).toMatchObject({ verdict: 'verified' });

    const unproven = await push({ 'answer.txt': '41\n' });
    await expect.poll(() => hosted.pulls()).toMatchObject([{ commit: unproven }]);
    await hosted.editPull(number, { state: 'closed' });
    await expect
      .poll(() => poll().then(task.get))
      .toMatchObject({ provesPull: { isOpen: false, latest: { commit: unproven } } });
    expect(await task.get()).toMatchObject({ verdict });
    expect(await task.receipt()).toMatchObject({ verdict });
  },
);

test('where no sandbox can start, a fork is refused with the reason', async ({ scratch, forge, hosted, fromFork }) => {
  const programs = scratch.folder();
  for (const name of ['git', 'sh']) symlinkSync(which.sync(name), join(programs, name));
  const { api } = await TestServer.start(scratch, { sandbox: false, env: { PATH: programs } });
  await api.forges.add.mutate({ kind: forge.kind, url: forge.url, token: forge.bot.token });
  await register(api, await hosted.clone(scratch));
  const { url } = await fromFork(honest);
  expect((await failureOf(api.intake.take.mutate({ url }))).message).toMatch(/only in the sandbox.*bubblewrap/);
  expect((await api.tasks.list.query({})).items).toEqual([]);
});
