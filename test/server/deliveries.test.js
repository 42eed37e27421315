import { delimiter, join } from 'node:path';
import { expect } from 'vitest';
import { failureOf } from '../support/clients.js';
import { TaskHandle, TestServer } from '../support/harness.js';
import { contentOf, test, workspaceOf } from '../support/kept-workspace.js';
import { commitAll, git, writeFiles, writeScript } from '../support/scratch.js';

const stateOf = (...paths) => paths.map((path) => [git(path, 'status', '--short'), git(path, 'rev-parse', 'HEAD')]);

function addRemote(scratch, repository) {
  const remote = scratch.folder();
  git(remote, 'init', '--bare');
  git(repository, 'remote', 'add', 'origin', remote);
  return remote;
}

test('Commit takes everything, once, and its message stays text', async ({ kept }) => {
  writeFiles(kept.path, { 'a.txt': 'A\n', 'new.txt': '' });
  const message = '--amend $(id) "quoted"';
  const [{ outcome, detail }] = await kept.do('commit', { message });
  expect([outcome, git(kept.path, 'log', '-1', '--format=%h %s'), git(kept.path, 'status', '--short')]).toEqual([
    'committed',
    `${detail} ${message}`,
    '',
  ]);
  expect(await kept.do('commit')).toMatchObject([{ outcome: 'nothing_to_do' }]);
});

test.for([
  ['pre-commit', 'commit'],
  ['pre-commit', 'merge'],
  ['pre-merge-commit', 'merge'],
])('a refusing %s hook is shown, and %s changes nothing', async ([hook, command], { kept }) => {
  const { path, repository } = kept;
  writeFiles(path, { 'a.txt': 'A\n' });
  if (hook === 'pre-merge-commit') commitAll(path);
  writeScript(join(repository, '.git/hooks'), hook, 'echo "lint: 2 problems"; exit 1');
  const before = stateOf(path, repository);
  expect(await failureOf(kept.do(command))).toEqual({
    code: 'precondition',
    message: expect.stringContaining('lint: 2 problems'),
  });
  expect(stateOf(path, repository)).toEqual(before);
});

test('Merge commits pending work, keeps the user’s own edits, and the task still shows its changes', async ({
  kept,
}) => {
  const { path, repository } = kept;
  writeFiles(repository, { 'since.txt': '' });
  commitAll(repository);
  writeFiles(repository, { 'b.txt': 'my edit\n', 'staged.txt': '', 'untracked.txt': '' });
  git(repository, 'add', 'staged.txt');
  const mine = git(repository, 'status', '--short');
  writeFiles(path, { 'a.txt': 'A\n' });

  expect(await kept.do('merge')).toEqual([{ repository: 'my café', outcome: 'merged', detail: 'main' }]);
  expect([contentOf(repository, 'a.txt'), git(repository, 'status', '--short')]).toEqual(['A\n', mine]);
  expect(await kept.changed()).toEqual(['a.txt']);
  expect(await kept.do('merge')).toMatchObject([{ outcome: 'nothing_to_do' }]);
});

test('Merge moves a base branch that is not checked out', async ({ kept }) => {
  git(kept.repository, 'switch', '--create', 'elsewhere');
  writeFiles(kept.path, { 'a.txt': 'A\n' });
  await kept.do('merge');
  expect([git(kept.repository, 'show', 'main:a.txt'), contentOf(kept.repository, 'a.txt')]).toEqual(['A', 'a\n']);
});

test.for([
  ['a conflict', commitAll, 'conflicts, so nothing was merged:\nsame.txt'],
  ['an uncommitted edit of the same path', () => {}, 'Commit or stash them first:\nsame.txt'],
])('%s in one repository leaves all of them as they were', async ([, settle, cause], { newTask, agent, scratch }) => {
  const mains = [scratch.repository(), scratch.repository()];
  const task = await newTask({ repositories: mains.map((path) => ({ path })) });
  (await agent.nextTurn()).end();
  const { paths } = (await task.settled()).workspace;
  for (const path of paths) writeFiles(path, { 'same.txt': 'theirs' });
  writeFiles(mains[1], { 'same.txt': 'mine' });
  settle(mains[1]);
  const before = stateOf(...mains, ...paths);
  expect(await failureOf((await workspaceOf(task)).do('merge'))).toEqual({
    code: 'conflict',
    message: expect.stringContaining(cause),
  });
  expect(stateOf(...mains, ...paths)).toEqual(before);
});

test('Push says what it did, or why not', async ({ kept, scratch }) => {
  const { path, repository } = kept;
  expect(await kept.do('push')).toMatchObject([{ outcome: 'nothing_to_do' }]);
  writeFiles(path, { 'a.txt': 'A\n' });
  commitAll(path);
  expect((await failureOf(kept.do('push'))).message).toContain('has no remote');
  const remote = addRemote(scratch, repository);
  const { branch } = await kept.state();
  expect(await kept.do('push')).toMatchObject([{ outcome: 'pushed', detail: `origin/${branch}` }]);
  expect(git(remote, 'show', `${branch}:a.txt`)).toBe('A');
  git(path, 'commit', '--amend', '--message=Rewritten');
  expect((await failureOf(kept.do('push'))).message).toContain('rejected');
});

test('a pull request is pushed, then opened through gh', async ({ scratch }) => {
  const bin = scratch.folder();
  writeScript(bin, 'gh', `printf '%s\\n' "$@" > ${bin}/arguments; echo https://forge.invalid/pull/1`);
  const server = await TestServer.start(scratch, { env: { PATH: [bin, process.env.PATH].join(delimiter) } });
  const repository = scratch.repository();
  const remote = addRemote(scratch, repository);
  const task = await TaskHandle.create(server, scratch, 'demo', {
    title: '--fill it',
    repositories: [{ path: repository }],
  });
  const { paths, branch } = (await task.settled()).workspace;
  writeFiles(paths[0], { 'new.txt': 'new' });

  expect(await (await workspaceOf(task)).do('pullRequest')).toMatchObject([
    { outcome: 'opened', detail: 'https://forge.invalid/pull/1' },
  ]);
  expect(git(remote, 'show', `${branch}:new.txt`)).toBe('new');
  expect(contentOf(bin, 'arguments').split('\n')).toEqual([
    'pr',
    'create',
    '--base=main',
    `--head=${branch}`,
    '--title=--fill it',
    '--body=',
    '',
  ]);
});

const stopMidRebase = (path) => expect(() => git(path, 'rebase', '--root', '--exec', 'false')).toThrow();

test.for([
  ['the base branch is being rebased', ({ repository }) => stopMidRebase(repository), 'is being rebased'],
  ['the task’s branch is being rebased', ({ path }) => stopMidRebase(path), 'middle of a rebase'],
  [
    'the work is in a nested repository',
    ({ path }) => {
      writeFiles(path, { 'app/index.js': '' });
      git(join(path, 'app'), 'init');
      commitAll(join(path, 'app'));
    },
    'app is a repository of its own',
  ],
])('Merge is refused while %s', async ([, spoil, cause], { kept }) => {
  spoil(kept);
  writeFiles(kept.path, { 'new.txt': '' });
  const before = git(kept.repository, 'rev-parse', 'main');
  expect(await failureOf(kept.do('merge'))).toEqual({ code: 'conflict', message: expect.stringContaining(cause) });
  expect(git(kept.repository, 'rev-parse', 'main')).toBe(before);
});

test('hooks in an ignored folder run, and missing ones are not skipped silently', async ({ kept, scratch }) => {
  const { path, repository } = kept;
  const log = join(scratch.folder(), 'hooks');
  const hooks = ['pre-commit', 'pre-merge-commit', 'pre-push'];
  // As husky lays them out: tracked scripts, which an ignored folder of stubs calls.
  for (const hook of hooks) writeFiles(repository, { [`.husky/${hook}`]: `echo ${hook} "$(cat a.txt)" >> ${log}` });
  commitAll(repository);
  git(path, 'merge', 'main');
  git(repository, 'config', 'core.hooksPath', '.husky/_');
  writeFiles(path, { 'a.txt': 'A\n' });
  for (const command of ['commit', 'merge'])
    expect((await failureOf(kept.do(command))).message).toContain('The hook .husky/pre-commit cannot run');

  writeFiles(repository, { '.husky/_/.gitignore': '*' });
  for (const hook of hooks) writeScript(join(repository, '.husky/_'), hook, `sh "$(dirname "$0")/../${hook}"`);
  addRemote(scratch, repository);
  await kept.do('merge');
  await kept.do('push');
  expect(contentOf(log)).toBe('pre-commit A\npre-merge-commit A\npre-push A\n');
});

test('only what was really done reaches Activity, and Changes says when all is merged', async ({ kept, scratch }) => {
  const commands = ['commit', 'push', 'merge'];
  const delivered = async () =>
    (await kept.task.details()).activity
      .map(({ action }) => action)
      .filter((action) => ['committed', 'pushed', 'merged'].includes(action));
  const isMerged = async () => (await kept.read('changes'))[0].isMerged;
  addRemote(scratch, kept.repository);
  for (const command of commands) await kept.do(command);
  expect([await delivered(), await isMerged()]).toEqual([[], false]);

  writeFiles(kept.path, { 'a.txt': 'A\n' });
  for (const command of commands) {
    expect(await isMerged()).toBe(false);
    await kept.do(command);
    expect(await kept.do(command)).toMatchObject([{ outcome: 'nothing_to_do' }]);
  }
  expect([await delivered(), await isMerged()]).toEqual([['merged', 'pushed', 'committed'], true]);
  writeFiles(kept.path, { 'later.txt': '' });
  expect(await isMerged()).toBe(false);
});

test('a conflict that is resolved and staged is committed, and merged', async ({ kept }) => {
  const { path, repository } = kept;
  writeFiles(path, { 'a.txt': 'mine\n' });
  writeFiles(repository, { 'a.txt': 'theirs\n', 'theirs.txt': '' });
  for (const checkout of [path, repository]) commitAll(checkout);
  expect(() => git(path, 'merge', 'main')).toThrow();
  writeFiles(path, { 'a.txt': 'both\n' });
  expect((await failureOf(kept.do('merge'))).message).toContain('git add');

  git(path, 'add', 'a.txt');
  expect(await kept.changed()).toEqual(['a.txt']);
  expect(await kept.do('merge')).toMatchObject([{ outcome: 'merged' }]);
  expect(contentOf(repository, 'a.txt')).toBe('both\n');
});
