import { existsSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { FETCH_INTERVAL_MS } from '@/server/workspaces/due-fetches';
import { BRIEF_WAIT_MS } from '@/server/workspaces/fetcher';
import { failureOf } from '../support/clients.js';
import { contentOf, workspaceOf } from '../support/kept-workspace.js';
import { test as base } from '../support/runs.js';
import { commitAll, git, writeFiles, writeScript } from '../support/scratch.js';
import { startTeamRemote } from '../support/team-remote.js';

const test = base.extend({
  remote: async ({ scratch }, use) => use(await startTeamRemote(scratch)),

  /** Registers a folder, and gives ways to fetch it. `moves` counts its `repository_fetched` signals. */
  async register({ server }, use) {
    const { log, fetcher } = server.services;
    await use(async (path) => {
      const { id: repositoryId } = await server.api.repositories.addFolder.mutate({ path });
      const { project } = await server.api.project.me.query();
      const handle = {
        repositoryId,
        user: { projectId: project.id, userId: null },
        moves: 0,
        fetch: async () => (await server.api.repositories.fetch.mutate({ repositoryId })).lastFetch,
        get: async () => (await server.api.repositories.list.query()).find(({ id }) => id === repositoryId),
        async makePollDue() {
          await log.commit(async (tx) => tx.raise('forge_poll_due', { repositoryId }));
          await fetcher.drain();
        },
      };
      log.after('repository_fetched', (signal) => signal.repositoryId === repositoryId && handle.moves++);
      return handle;
    });
  },

  /** A task after its first turn, with the commit that it stands at and the kinds of its notes. */
  async start({ newTask, agent }, use) {
    await use(async (path, baseBranch, whileItStarts) => {
      const task = await newTask({ repositories: [{ path, baseBranch }] });
      await whileItStarts?.();
      (await agent.nextTurn()).end();
      const { workspace } = await task.settled();
      const head = git(workspace.paths[0], 'rev-parse', 'HEAD');
      return { ...(await workspaceOf(task)), head, notes: workspace.notes.map(({ kind }) => kind) };
    });
  },
});

const tipOf = (path, revision) => git(path, 'rev-parse', revision);

/** All that is the person's own. */
const ownStateOf = (path) => ({
  refs: git(path, 'for-each-ref', 'refs/heads/main', 'refs/heads/mine', 'refs/heads/topic', 'refs/tags'),
  status: git(path, 'status', '--porcelain'),
  fetchHead: existsSync(join(path, '.git/FETCH_HEAD')),
  config: contentOf(path, '.git/config'),
});

async function passMinutes({ clock, services }, minutes) {
  for (let minute = 0; minute < minutes; minute++) {
    clock.jump(FETCH_INTERVAL_MS);
    await services.fetcher.drain();
  }
}

test('a task starts from the fetched base, which is none of its change', async ({ server, remote, start }) => {
  const path = remote.clone();
  writeFiles(path, { 'README.md': 'edited\n' });
  const before = ownStateOf(path);
  const theirs = remote.push('main', { 'web/theirs.txt': '' });

  const started = await start(path);
  expect(started).toMatchObject({ head: theirs, notes: [] });
  expect(await started.changed()).toEqual([]);
  expect(ownStateOf(path)).toEqual(before);
  const found = await server.api.project.findFiles.query({ repositories: [{ path }], query: 'theirs' });
  expect(found).toEqual([{ mention: 'web/theirs.txt' }]);
});

test('a base that was rewritten is followed, unless the local branch has commits of its own', async ({
  remote,
  start,
}) => {
  remote.push('main', { 'dropped.txt': '' });
  const path = remote.clone();
  const rewritten = remote.push('main', { 'kept.txt': '' }, 'main~1');
  const first = await start(path);
  expect(first).toMatchObject({ head: rewritten, notes: [] });
  expect(await first.changed()).toEqual([]);

  git(path, 'reset', '--hard', 'origin/main');
  writeFiles(path, { 'mine.txt': '' });
  commitAll(path);
  expect(await start(path)).toMatchObject({ head: tipOf(path, 'main'), notes: [] });
  remote.push('main', { 'later.txt': '' });
  expect(await start(path)).toMatchObject({ head: tipOf(path, 'main'), notes: ['base_behind'] });
});

test('with a remote that is away or hangs, a task starts from what is there, and says so', async ({
  server,
  remote,
  start,
}) => {
  const path = remote.clone();
  const known = tipOf(path, 'main');
  const theirs = remote.push('main', { 'theirs.txt': '' });
  remote.gate = () => ({ status: 503 });
  expect(await start(path)).toMatchObject({ head: known, notes: ['base_not_fetched'] });

  const held = remote.hold();
  const runOutOfPatience = () => held.reached.then(() => server.clock.jump(BRIEF_WAIT_MS));
  expect(await start(path, undefined, runOutOfPatience)).toMatchObject({ head: known, notes: ['base_not_fetched'] });
  held.release();
  await server.services.fetcher.drain();
  expect(tipOf(path, 'origin/main')).toBe(theirs);
});

test('a branch that only the remote has can be the base', async ({ server, remote, register, start }) => {
  const path = remote.clone();
  await register(path);
  const release = remote.push('release/2', { 'release.txt': '' });
  expect(await start(path, 'release/2')).toMatchObject({ head: release, notes: [] });

  remote.push('taskproof/another-task', { 'other.txt': '' });
  const later = remote.push('release/2', { 'fix.txt': '' }, 'release/2');
  expect(await start(path, 'origin/release/2')).toMatchObject({ head: later });
  expect((await server.api.project.inspectRepository.query({ path })).remoteBranches).toEqual(['origin/release/2']);
  const creating = start(path, 'nowhere');
  expect((await failureOf(creating)).message).toContain('has no branch named nowhere');
});

test('a scheduled run starts from the fetched base', async ({ remote, schedule, agent }) => {
  const workspace = remote.clone();
  const theirs = remote.push('main', { 'theirs.txt': '' });
  const scheduled = await schedule({ only: [] }, { workspace });
  const turn = await agent.nextTurn();
  expect(git(workspace, 'for-each-ref', '--format=%(objectname)', 'refs/heads/taskproof')).toBe(theirs);
  turn.say('Done').end();
  await scheduled.reaches('succeeded');
});

test('a fetch tells of moved, rewritten and deleted branches, and only of those', async ({ remote, register }) => {
  const path = remote.clone();
  const repository = await register(path);
  expect(await repository.fetch()).toMatchObject({ problem: null, succeededAt: expect.any(String) });
  expect(repository.moves).toBe(0);

  remote.push('topic', { 'one.txt': '' });
  await repository.makePollDue();
  const rewritten = remote.push('topic', { 'two.txt': '' });
  await repository.fetch();
  expect(tipOf(path, 'origin/topic')).toBe(rewritten);
  git(remote.repository, 'branch', '-D', 'topic');
  await repository.fetch();
  expect(git(path, 'for-each-ref', 'refs/remotes/origin/topic')).toBe('');
  await repository.fetch();
  expect(repository.moves).toBe(3);
});

test.for([
  ['a mirror’s refspec', '+refs/*:refs/*'],
  ['a refspec for local branches', '+refs/heads/*:refs/heads/*'],
  ['a single branch', 'refs/heads/main:refs/remotes/origin/main'],
])('with %s, a fetch moves nothing of the person’s, and runs no hook', async ([, refspec], { remote, register }) => {
  const path = remote.clone();
  git(path, 'branch', 'mine');
  git(path, 'branch', 'topic');
  git(path, 'tag', 'only-here');
  const settings = { 'remote.origin.fetch': refspec, 'remote.origin.tagOpt': '--tags', 'fetch.pruneTags': 'true' };
  for (const setting of Object.entries(settings)) git(path, 'config', ...setting);
  writeScript(join(path, '.git/hooks'), 'reference-transaction', `touch ${path}/hook-ran`);
  const before = ownStateOf(path);
  remote.push('topic', { 'topic.txt': '' });
  const tips = [remote.push('main', { 'theirs.txt': '' }), remote.push('taskproof/a-task', { 'fix.txt': '' })];
  git(remote.repository, 'tag', 'v1', 'main');

  expect((await (await register(path)).fetch()).problem).toBeNull();
  expect([tipOf(path, 'origin/main'), tipOf(path, 'origin/taskproof/a-task')]).toEqual(tips);
  expect(ownStateOf(path)).toEqual(before);
});

test('the base’s remote and the push remote are fetched, and no other', async ({ scratch, remote, register }) => {
  const [fork, unrelated] = [await startTeamRemote(scratch), await startTeamRemote(scratch)];
  const path = remote.clone();
  git(path, 'remote', 'rename', 'origin', 'team');
  git(path, 'remote', 'add', 'upstream', unrelated.url);
  git(path, 'remote', 'add', 'fork', fork.url);
  git(path, 'config', 'remote.pushDefault', 'fork');
  const repository = await register(path);
  await repository.fetch();
  expect([remote, fork, unrelated].map((each) => each.countFetches())).toEqual([1, 1, 0]);
  expect((await repository.get()).remoteUrl).toBe(remote.url);
});

test('those who ask during a fetch share the next one, and a silent remote is given up', async ({
  server,
  remote,
  register,
}) => {
  const { fetcher } = server.services;
  const { user, repositoryId, get } = await register(remote.clone());
  const held = remote.hold();
  const first = fetcher.fetch(user, repositoryId);
  await held.reached;
  const later = [1, 2, 3].map(() => fetcher.fetch(user, repositoryId));
  // Its query is answered after theirs, so they are all waiting by then.
  await get();
  remote.gate = null;
  server.clock.jump(2 * 60_000);
  expect(await first).toEqual({ problem: 'The remote stopped answering.' });
  expect(await Promise.all(later)).toEqual(Array(3).fill({ problem: null }));
  expect(remote.countFetches()).toBe(2);
});

test('unfinished work is fetched each minute, less often while that fails, and not once it is archived', async ({
  server,
  remote,
  register,
  start,
}) => {
  const path = remote.clone();
  const repository = await register(path);
  await passMinutes(server, 1);
  expect(remote.countFetches()).toBe(0);
  const { task } = await start(path);
  await passMinutes(server, 2);
  expect(remote.countFetches()).toBe(3);

  remote.gate = () => ({ status: 503 });
  await passMinutes(server, 7);
  expect(remote.countFetches()).toBe(6);
  const failed = { failures: 3, succeededAt: expect.any(String), problem: { cause: 'unreachable' } };
  expect((await repository.get()).lastFetch).toMatchObject(failed);

  remote.gate = null;
  expect(await repository.fetch()).toMatchObject({ failures: 0, problem: null });
  await task.do('archive');
  await passMinutes(server, 2);
  expect(remote.countFetches()).toBe(7);
});

test('a remote that wants a password is asked again only for a person', async ({
  server,
  scratch,
  register,
  start,
}) => {
  const remote = await startTeamRemote(scratch, { name: 'ann', password: 'open-sesame' });
  const path = remote.clone();
  writeScript(scratch.root, 'ask', `touch ${scratch.root}/asked`);
  git(path, 'config', 'core.askPass', join(scratch.root, 'ask'));
  const repository = await register(path);
  expect((await start(path)).notes).toEqual(['base_not_fetched']);
  await passMinutes(server, 3);
  await repository.makePollDue();
  expect(remote.countFetches()).toBe(1);
  expect(existsSync(join(scratch.root, 'asked'))).toBe(false);

  git(path, 'remote', 'set-url', 'origin', remote.url.replace('//', '//ann:wrong-guess@'));
  expect((await repository.fetch()).problem.cause).toBe('sign_in');
  expect(JSON.stringify(await repository.get())).not.toContain('wrong-guess');
  git(path, 'remote', 'set-url', 'origin', remote.url.replace('//', '//ann:open-sesame@'));
  expect((await repository.fetch()).problem).toBeNull();
});

test('ssh is offered a hardware key only when a person asks', async ({ scratch, remote, register }) => {
  const path = remote.clone();
  const calls = join(scratch.root, 'calls');
  // It stands in for ssh, and connects to nothing.
  writeScript(scratch.root, 'ssh', `echo "$*" >> ${calls}\nexec git upload-pack ${remote.repository}`);
  git(path, 'config', 'core.sshCommand', `${scratch.root}/ssh -i my-key`);
  git(path, 'remote', 'set-url', 'origin', 'git@forge.invalid:acme/shop.git');
  const repository = await register(path);
  await repository.makePollDue();
  expect((await repository.fetch()).problem).toBeNull();
  expect(readFileSync(calls, 'utf8').trim().split('\n')).toEqual([
    expect.stringMatching(/^-i my-key -o PubkeyAcceptedKeyTypes=-\*sk-\* /),
    expect.stringMatching(/^-i my-key (?!.*Pubkey)/),
  ]);
});

test('one ref is fetched and kept, and bad ones are refused', async ({ server, remote, register }) => {
  const path = remote.clone();
  const { user, repositoryId } = await register(path);
  const fetchRef = (ref) => server.services.fetcher.fetchRef(user, repositoryId, ref);
  const commit = remote.push('topic', { 'theirs.txt': '' });
  git(remote.repository, 'update-ref', 'refs/pull/7/head', commit);
  expect(await fetchRef('refs/pull/7/head')).toBe(commit);
  expect(git(path, 'for-each-ref', '--format=%(refname)', '--contains', commit)).toBe(
    'refs/taskproof/fetched/pull/7/head',
  );
  await expect(fetchRef('refs/pull/8/head')).rejects.toMatchObject({ code: 'not_found' });
  await expect(fetchRef('refs/heads/topic:refs/heads/main')).rejects.toMatchObject({ code: 'validation' });
});

test('a folder that is gone, and one without a remote, are named as such', async ({ scratch, remote, register }) => {
  const path = remote.clone();
  const moved = await register(path);
  renameSync(path, `${path}-moved`);
  expect((await moved.fetch()).problem.cause).toBe('folder_missing');
  expect((await failureOf((await register(scratch.repository())).fetch())).message).toContain('has no remote');
});
