// A sandboxed checkout is a repository of its own. These show that work still flows between it and the real one.
import { rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { failureOf } from '../support/clients.js';
import { TaskHandle } from '../support/harness.js';
import { contentOf } from '../support/kept-workspace.js';
import { quiz, runTests } from '../support/proof.js';
import { test } from '../support/sandboxed.js';
import { commitAll, git, writeFiles } from '../support/scratch.js';

const COMMIT = 'git add --all && git -c user.name=Agent -c user.email=agent@example.com commit --quiet -m';

test('the task’s branch and snapshots reach the real repository, and nothing else does', async ({ sandboxed }) => {
  const { repository, sh, state, changed, ...workspace } = await sandboxed();
  const { branch } = await state();
  const main = git(repository, 'rev-parse', 'main');
  await sh(`echo one > one.txt; ${COMMIT} One; echo two > two.txt; git branch -f main HEAD; git tag planted`);

  expect(git(repository, 'log', '--format=%s', '-1', branch)).toBe('One');
  expect([git(repository, 'rev-parse', 'main'), git(repository, 'tag')]).toEqual([main, '']);
  // Moving its own copy of the base branch hides nothing.
  expect(await changed()).toEqual(['one.txt', 'two.txt']);

  git(repository, 'gc', '--quiet', '--prune=now');
  rmSync(workspace.path, { recursive: true });
  await workspace.do('recreate');
  expect([contentOf(workspace.path, 'two.txt'), await changed()]).toEqual(['two\n', ['one.txt', 'two.txt']]);
  expect(git(repository, 'fsck', '--no-dangling')).toBe('');
});

test('an agent finds the base branch as it is now, and a person’s use of the task’s branch is respected', async ({
  sandboxed,
}) => {
  const { repository, sh, state, changed, ...workspace } = await sandboxed();
  const { branch } = await state();
  writeFiles(repository, { 'upstream.txt': 'new\n' });
  commitAll(repository);
  await sh(`git merge --quiet main; echo one > one.txt; ${COMMIT} One`);
  expect([contentOf(workspace.path, 'upstream.txt'), await changed()]).toEqual(['new\n', ['one.txt']]);

  git(repository, 'switch', '--quiet', branch);
  await sh(`echo two > two.txt; ${COMMIT} Two`);
  expect([git(repository, 'status', '--porcelain'), (await state()).notes]).toMatchObject([
    '',
    [{ kind: 'branch_behind' }],
  ]);
  git(repository, 'switch', '--quiet', 'main');
  await sh(`git reset --quiet --soft HEAD~2; ${COMMIT} Both`);
  expect([git(repository, 'log', '--format=%s', '-1', branch), (await state()).notes]).toEqual(['Both', []]);
});

test('the task’s branch follows from a detached HEAD, and keeps a terminal’s commit past a delete', async ({
  sandboxed,
}) => {
  const { task, repository, path, sh, state } = await sandboxed();
  const { branch } = await state();
  await sh(`echo one > one.txt; ${COMMIT} One; git switch --quiet --detach main`);
  expect(git(repository, 'log', '--format=%s', '-1', branch)).toBe('One');

  git(path, 'switch', '--quiet', branch);
  git(path, 'commit', '--amend', '--message=By hand');
  await task.do('delete');
  expect(git(repository, 'log', '--format=%s', `main..${branch}`)).toBe('By hand');
});

test('an archive keeps the branches, stashes and ignored files that only the sandbox had', async ({
  sandboxed,
  scratch,
}) => {
  const repository = scratch.repository({ '.gitignore': '.env*\n*.log\n', 'settings.example': 'tracked\n' });
  symlinkSync('settings.example', join(repository, '.env'));
  const { task, sh } = await sandboxed(repository);
  await sh(`
    git config user.name Agent; git config user.email agent@example.com
    git switch --quiet -c idea; echo idea > idea.txt; ${COMMIT} Idea; git switch --quiet -
    for name in first second; do echo $name > $name.txt; git stash --quiet --include-untracked -m $name; done
    echo notes > notes.log; echo open > open.txt
  `);
  const show =
    'git log -1 --format=%s idea; git stash list --format=%s | sed "s/.*: //"; cat notes.log open.txt; readlink .env';
  const shown = 'Idea\nsecond\nfirst\nnotes\nopen\nsettings.example';
  expect(await sh(show)).toBe(shown);

  expect((await task.do('archive')).workspace).toMatchObject({ paths: [], keptBecause: null });
  git(repository, 'gc', '--quiet', '--prune=now');
  git(repository, 'branch', 'idea/of-a-person');
  await task.do('unarchive');
  expect(await sh(show)).toBe(shown);
  expect(git(repository, 'branch', '--list', 'idea')).toBe('');
});

test('checks prove work in the sandbox, with their baseline, and a push goes to the task’s branch only', async ({
  sandboxed,
  scratch,
}) => {
  const repository = scratch.repository(quiz);
  const remote = scratch.folder();
  git(remote, 'init', '--bare');
  git(repository, 'remote', 'add', 'origin', remote);
  const { task, sh, state, ...workspace } = await sandboxed(repository, { checks: [runTests] });
  const { branch } = await state();
  await sh(`git switch --quiet main; echo 42 > answer.txt; ${COMMIT} Fix`);
  await expect
    .poll(async () => (await task.receipt()).checks)
    .toMatchObject([{ status: 'passed', baseline: { status: 'failed' } }]);

  expect(await workspace.do('push')).toMatchObject([{ outcome: 'pushed', detail: `origin/${branch}` }]);
  expect(git(remote, 'for-each-ref', '--format=%(refname:short) %(subject)')).toBe(`${branch} Fix`);
  expect(await workspace.do('push')).toMatchObject([{ outcome: 'nothing_to_do' }]);
  expect(await task.move('Done')).toMatchObject({ state: 'completed', outcome: 'verified' });
});

test('Git LFS files come in, and new ones reach the real repository with a merge', { tags: 'slow' }, async ({
  sandboxed,
  scratch,
}) => {
  const repository = scratch.repository();
  git(repository, 'lfs', 'install', '--local');
  writeFiles(repository, { '.gitattributes': '*.bin filter=lfs -text\n', 'old.bin': 'old content' });
  commitAll(repository);
  const { sh, ...workspace } = await sandboxed(repository);
  expect(await sh('cat old.bin; printf "new content" > new.bin')).toBe('old content');
  await workspace.do('merge');
  expect(contentOf(repository, 'new.bin')).toBe('new content');
  expect(git(repository, 'show', 'main:new.bin')).toContain('git-lfs');
});

test('a sandboxed workspace cannot be named as a repository', async ({ sandboxed, server }) => {
  const { path } = await sandboxed();
  expect(await failureOf(server.api.project.saveRepository.mutate({ path }))).toMatchObject({
    message: expect.stringContaining('is in a sandboxed workspace'),
  });
});

test('an earlier task without a repository moves into the sandbox when it is unarchived', async ({
  server,
  scratch,
}) => {
  await server.api.sandbox.save.mutate({ isOn: false });
  const task = await TaskHandle.create(server, scratch, 'shell', { prompt: 'echo kept > notes', repositories: [] });
  await task.settled();
  await server.api.sandbox.save.mutate({ isOn: true });
  expect((await server.api.sandbox.status.query()).unconfined.tasks).toMatchObject([{ id: task.id }]);

  await task.do('archive');
  await task.do('unarchive');
  await task.send('cat notes; echo $HOME');
  expect((await task.settled()).workspace.sandboxed).toBe(true);
  expect((await task.log()).at(-1)).toContain('kept\n/taskproof/home');
});

test('agents work without asking only if the project says so, and only in a sandbox', async ({
  server,
  newTask,
  agent,
}) => {
  const { save } = server.api.sandbox;
  const isAsking = async (task) => (await task.get()).sessions[0].asking;
  await save.mutate({ isOn: false, worksWithoutAsking: true });
  const unconfined = await newTask();
  void (await agent.nextTurn()).ask();
  await expect.poll(() => isAsking(unconfined)).toBe(true);

  await save.mutate({ isOn: true });
  const task = await newTask();
  const turn = await agent.nextTurn();
  expect(await turn.ask()).toEqual({ outcome: 'selected', optionId: 'reject' });
  void turn.ask('Leave plan mode', { kind: 'switch_mode' });
  await expect.poll(() => isAsking(task)).toBe(true);
  const { messages } = await task.transcript();
  expect(messages.find(({ body }) => body.kind === 'permission').body.answer).toMatchObject({
    by: 'The sandbox',
    option: { kind: 'allow_once' },
  });
  expect((await server.api.sandbox.status.query()).unconfined.tasks).toMatchObject([{ id: unconfined.id }]);
  await save.mutate({ worksWithoutAsking: false });
});
