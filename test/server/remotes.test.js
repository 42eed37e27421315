import { delimiter, join } from 'node:path';
import { expect } from 'vitest';
import { failureOf } from '../support/clients.js';
import { startGitServer } from '../support/git-server.js';
import { TaskHandle, TestServer } from '../support/harness.js';
import { contentOf, test, workspaceOf } from '../support/kept-workspace.js';
import { commitAll, git, writeFiles, writeScript } from '../support/scratch.js';

/** An empty remote, in a folder named after its owner. */
function addRemote(scratch, repository, name, owner = name) {
  const remote = scratch.folder(`${owner}/shop.git`);
  git(remote, 'init', '--bare', '--initial-branch=main');
  git(repository, 'remote', 'add', name, remote);
  return remote;
}

function commitFiles(path, files) {
  writeFiles(path, files);
  commitAll(path);
}

test('Push chooses its remote in git’s own order, and never another branch', async ({ kept, scratch }) => {
  const { path, repository } = kept;
  const { branch } = await kept.state();
  const [upstream] = ['upstream', 'origin', 'of-base', 'of-task'].map((name) => addRemote(scratch, repository, name));
  git(repository, 'push', '--set-upstream', 'upstream', 'main');
  git(path, 'branch', '--set-upstream-to=upstream/main');
  git(repository, 'config', 'push.default', 'upstream');
  commitFiles(path, { 'a.txt': 'A\n' });

  expect(await kept.do('push')).toMatchObject([{ detail: `upstream/${branch}` }]);
  expect(git(upstream, 'show', 'main:a.txt')).toBe('a');
  for (const [key, remote] of [
    ['remote.pushDefault', 'origin'],
    ['branch.main.pushRemote', 'of-base'],
    [`branch.${branch}.pushRemote`, 'of-task'],
  ]) {
    git(repository, 'config', key, remote);
    expect(await kept.do('push')).toMatchObject([{ outcome: 'pushed', detail: `${remote}/${branch}` }]);
    expect(git(join(scratch.root, remote, 'shop.git'), 'show', `${branch}:a.txt`)).toBe('A');
  }
});

test('a remote that needs a password refuses Push until a credential helper has it', async ({ kept, scratch }) => {
  const { path, repository } = kept;
  const remote = await startGitServer(scratch, { name: 'ann', password: 'open-sesame' });
  const storePassword = (password) =>
    git(repository, 'config', 'credential.helper', `!printf 'username=ann\\npassword=${password}\\n' #`);
  git(repository, 'remote', 'add', 'origin', remote.url);
  commitFiles(path, { 'a.txt': 'A\n' });

  const refusal = { code: 'precondition', message: expect.stringContaining('a git credential helper') };
  expect(await failureOf(kept.do('push'))).toEqual(refusal);
  storePassword('wrong-guess');
  const withWrongPassword = await failureOf(kept.do('push'));
  expect(withWrongPassword).toEqual(refusal);
  expect(withWrongPassword.message).not.toContain('wrong-guess');
  expect(git(remote.repository, 'for-each-ref')).toBe('');

  storePassword('open-sesame');
  expect(await kept.do('push')).toMatchObject([{ outcome: 'pushed' }]);
  expect(git(remote.repository, 'show', `${(await kept.state()).branch}:a.txt`)).toBe('A');
});

test('after a rebase on origin/main, upstream’s files are not the task’s', { tags: 'slow' }, async ({
  kept,
  scratch,
  agent,
}) => {
  const { task, path, repository } = kept;
  addRemote(scratch, repository, 'origin');
  commitFiles(repository, { 'theirs.txt': '', 'vitest.config.js': '' });
  git(repository, 'push', 'origin', 'main');
  git(repository, 'reset', '--hard', 'HEAD~1');

  await task.send('Rebase');
  const turn = await agent.nextTurn();
  commitFiles(path, { 'mine.txt': '' });
  git(path, 'rebase', 'origin/main');
  turn.end();
  await task.settled();
  expect(await task.receipt()).toMatchObject({ diff: { paths: ['mine.txt'] }, findings: [] });
  expect(await kept.changed()).toEqual(['mine.txt']);

  // The task's own commit stays its work once upstream has it too.
  git(path, 'push', 'origin', 'HEAD:main');
  expect(await kept.changed()).toEqual(['mine.txt']);
});

test('a pull request names its base and its fork as the forge knows them', { tags: 'slow' }, async ({ scratch }) => {
  const bin = scratch.folder();
  writeScript(bin, 'gh', `printf '%s\\n' "$@" > ${bin}/arguments`);
  const server = await TestServer.start(scratch, { env: { PATH: [bin, process.env.PATH].join(delimiter) } });
  const repository = scratch.repository();
  addRemote(scratch, repository, 'upstream');
  addRemote(scratch, repository, 'origin', 'ann');
  git(repository, 'push', 'upstream', 'main:release/2');
  const repositories = [{ path: repository, baseBranch: 'upstream/release/2' }];
  const task = await TaskHandle.create(server, scratch, 'demo', { repositories });
  const { paths, branch } = (await task.settled()).workspace;
  const workspace = await workspaceOf(task);
  commitFiles(paths[0], { 'new.txt': '' });

  // Having been pushed already is no reason to open none.
  await workspace.do('push');
  expect(await workspace.do('pullRequest')).toMatchObject([{ outcome: 'opened' }]);
  expect(contentOf(bin, 'arguments')).toContain(`--base=release/2\n--head=ann:${branch}\n`);
});
