import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { contentOf, test, workspaceOf } from '../support/kept-workspace.js';
import { commitAll, git, writeFiles } from '../support/scratch.js';

async function startOn(path, { newTask, agent }, files = {}) {
  const task = await newTask({ repositories: [{ path }] });
  const turn = await agent.nextTurn();
  writeFiles(turn.peer.cwd, files);
  turn.end();
  await task.settled();
  return workspaceOf(task);
}

function lfsRepository(scratch) {
  const path = scratch.repository();
  git(path, 'lfs', 'install', '--local');
  git(path, 'lfs', 'track', '*.bin');
  writeFiles(path, { 'old.bin': 'committed' });
  commitAll(path);
  return path;
}

test('uncommitted LFS files survive an archive and git lfs prune', async ({ newTask, agent, scratch }) => {
  const repository = lfsRepository(scratch);
  const { task, path } = await startOn(repository, { newTask, agent }, { 'new.bin': 'only here', 'a.txt': 'a' });
  await task.do('archive');
  git(repository, 'lfs', 'prune');

  expect((await task.do('unarchive')).workspace).toMatchObject({ status: 'ready', notes: [] });
  expect(['new.bin', 'old.bin', 'a.txt'].map((name) => contentOf(path, name))).toEqual(['only here', 'committed', 'a']);
  expect(git(path, 'status', '--short')).toBe('?? a.txt\n?? new.bin');
});

test('files whose LFS objects are gone are named, and the workspace opens', { tags: 'slow' }, async ({
  newTask,
  agent,
  scratch,
}) => {
  const repository = lfsRepository(scratch);
  const workspace = await startOn(repository, { newTask, agent }, { 'new.bin': 'only here', 'z.txt': 'z' });
  rmSync(workspace.path, { recursive: true });
  rmSync(join(repository, '.git/lfs/objects'), { recursive: true });

  expect(await workspace.do('recreate')).toMatchObject({
    status: 'ready',
    notes: [{ kind: 'unconverted', paths: ['new.bin', 'old.bin'] }],
  });
  expect(contentOf(workspace.path, 'z.txt')).toBe('z');
});

test('an unlocked git-crypt repository is checked out in plain text, and stored encrypted', async ({
  newTask,
  agent,
  scratch,
}) => {
  const repository = scratch.repository();
  git(repository, 'crypt', 'init');
  writeFiles(repository, { '.gitattributes': '*.key filter=git-crypt diff=git-crypt\n', 'old.key': 'old secret' });
  commitAll(repository);
  const workspace = await startOn(repository, { newTask, agent }, { 'new.key': 'new secret' });
  const { task, path } = workspace;
  await task.do('archive');
  await task.do('unarchive');
  expect([contentOf(path, 'old.key'), contentOf(path, 'new.key')]).toEqual(['old secret', 'new secret']);

  await workspace.do('merge');
  expect(git(repository, 'cat-file', 'blob', 'main:new.key')).toContain('GITCRYPT');
  await task.do('delete');
  expect(existsSync(join(repository, '.git/git-crypt/keys/default'))).toBe(true);
});

const layouts = {
  'a worktree of a bare repository'(origin, folder) {
    git(folder, 'clone', '--bare', origin, 'bare.git');
    git(join(folder, 'bare.git'), 'worktree', 'add', '../work', 'main');
  },
  'a separate git directory': (origin, folder) => git(folder, 'clone', '--separate-git-dir=store', origin, 'work'),
  'a shallow clone': (origin, folder) => git(folder, 'clone', '--depth=1', `file://${origin}`, 'work'),
  'a submodule'(origin, folder) {
    git(folder, 'init');
    git(folder, '-c', 'protocol.file.allow=always', 'submodule', 'add', origin, 'work');
  },
  'a SHA-256 repository'(_origin, folder) {
    git(folder, 'init', '--object-format=sha256', 'work');
    writeFiles(folder, { 'work/README.md': 'hello\n' });
    commitAll(join(folder, 'work'));
  },
};

test.for(Object.keys(layouts))('%s is checked out, archived and back', async (layout, { newTask, agent, scratch }) => {
  const folder = scratch.folder();
  layouts[layout](scratch.repository(), folder);
  const { task, path } = await startOn(join(folder, 'work'), { newTask, agent }, { 'new.txt': 'new' });
  expect((await task.do('archive')).workspace.paths).toEqual([]);
  await task.do('unarchive');
  expect([git(path, 'status', '--short'), contentOf(path, 'README.md')]).toEqual(['?? new.txt', 'hello\n']);
});
