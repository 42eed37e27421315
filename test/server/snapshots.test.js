import { existsSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { failureOf } from '../support/clients.js';
import { contentOf, test } from '../support/kept-workspace.js';
import { commitAll, git, writeFiles } from '../support/scratch.js';

async function playTurn({ task, path }, agent, text, files) {
  await task.send(text);
  const turn = await agent.nextTurn();
  writeFiles(path, files);
  turn.end();
  await task.settled();
}

const collectGarbage = (repository) =>
  git(repository, 'reflog', 'expire', '--expire=now', '--all') + git(repository, 'gc', '--prune=now');

test('each turn has its own diff, and taking it touches neither index nor branch', async ({ kept, agent }) => {
  const { path } = kept;
  const untouched = () => [
    readFileSync(join(git(path, 'rev-parse', '--absolute-git-dir'), 'index')),
    git(path, 'rev-parse', 'HEAD'),
  ];
  const before = untouched();
  await playTurn(kept, agent, 'First\nin detail', { 'a.txt': 'A\n', 'new.txt': 'new\n', 'debug.log': '' });
  writeFiles(path, { 'by-hand.txt': '' });
  await playTurn(kept, agent, 'Second', { 'new.txt': 'newer\n' });
  expect(untouched()).toEqual(before);
  collectGarbage(kept.repository);

  const snapshots = await kept.read('snapshots');
  expect(snapshots.map(({ label, changed }) => [label, changed])).toEqual([
    ['Second', true],
    ['First', true],
    ['Do it', false],
  ]);
  const [second, first] = snapshots.map(({ id }) => ({ snapshotId: id }));
  expect([await kept.changed(first), await kept.changed(second)]).toEqual([['a.txt', 'new.txt'], ['new.txt']]);
  expect((await kept.read('fileChange', { ...second, path: 'new.txt' })).diff.hunks[0].lines).toEqual([
    '-new',
    '+newer',
  ]);
});

test('restore to here can itself be undone, leaves ignored files, and waits for the agent', async ({ kept, agent }) => {
  const { path, task } = kept;
  await playTurn(kept, agent, 'First', { 'a.txt': 'first\n' });
  const [{ id: snapshotId }] = await kept.read('snapshots');
  await task.send('Second');
  const turn = await agent.nextTurn();
  expect(await failureOf(kept.do('rewind', { snapshotId }))).toMatchObject({ code: 'conflict' });
  turn.end();
  await task.settled();

  writeFiles(path, { 'a.txt': 'by hand\n', 'later/file.txt': 'later', 'debug.log': 'kept' });
  rmSync(join(path, 'b.txt'));
  for (const _retry of [1, 2]) await kept.do('rewind', { snapshotId, requestKey: 'k' });
  expect([git(path, 'status', '--short'), contentOf(path, 'a.txt'), contentOf(path, 'debug.log')]).toEqual([
    'M a.txt',
    'first\n',
    'kept',
  ]);

  const [undo] = await kept.read('snapshots');
  await kept.do('rewind', { snapshotId: undo.id });
  expect([git(path, 'status', '--short'), contentOf(path, 'a.txt')]).toEqual([
    'M a.txt\n D b.txt\n?? later/',
    'by hand\n',
  ]);
  await kept.do('rewind', { snapshotId, to: 'before' });
  expect(git(path, 'status', '--short')).toBe('');
});

test('archive frees the folder, and unarchive brings everything back, after git gc too', async ({ kept }) => {
  const { path, task, repository } = kept;
  writeFiles(path, { 'committed.txt': '' });
  commitAll(path);
  writeFiles(path, { 'a.txt': 'staged\n', 'added.txt': 'added\n' });
  git(path, 'add', '--all');
  writeFiles(path, { 'a.txt': 'staged, then edited\n', 'new é/file.bin': '\0\xff' });
  rmSync(join(path, 'b.txt'));
  symlinkSync('a.txt', join(path, 'link'));
  const everything = () =>
    ['status --short --branch -uall', 'diff', 'diff --cached', 'log'].map((line) => git(path, ...line.split(' ')));
  const before = everything();

  const { workspace } = await task.do('archive');
  expect([workspace.status, existsSync(path), git(repository, 'branch', '--list', workspace.branch)]).toEqual([
    'archived',
    false,
    workspace.branch,
  ]);
  git(repository, 'branch', '--delete', '--force', workspace.branch);
  collectGarbage(repository);
  expect((await task.do('unarchive')).workspace).toMatchObject({ status: 'ready', paths: [path] });
  expect([everything(), contentOf(path, 'new é/file.bin')]).toEqual([before, '\0\xff']);
});

test('unarchive carries saved work over commits that the branch has gained', async ({ kept }) => {
  const { path, task, repository } = kept;
  writeFiles(path, { 'a.txt': 'saved\n' });
  git(repository, 'switch', (await task.do('archive')).workspace.branch);
  writeFiles(repository, { 'b.txt': 'gained\n' });
  commitAll(repository);
  git(repository, 'switch', 'main');
  await task.do('unarchive');
  expect([git(path, 'status', '--short'), contentOf(path, 'b.txt')]).toEqual(['M a.txt', 'gained\n']);
});

test('a nested repository keeps the folder', async ({ kept }) => {
  const nested = join(kept.path, 'nested');
  writeFiles(nested, { 'only-here.txt': 'precious' });
  git(nested, 'init');
  commitAll(nested);
  expect((await kept.task.do('archive')).workspace.keptBecause).toContain('nested repository');
  expect(contentOf(nested, 'only-here.txt')).toBe('precious');
});

test('a folder removed by hand blocks neither archive nor delete', async ({ kept, agent }) => {
  const { path, task, repository } = kept;
  await playTurn(kept, agent, 'Edit', { 'new.txt': 'new' });
  rmSync(path, { recursive: true });
  expect((await task.do('archive')).workspace).toMatchObject({ status: 'archived', keptBecause: null });
  await task.do('unarchive');
  expect(contentOf(path, 'new.txt')).toBe('new');
  rmSync(path, { recursive: true });
  await task.do('delete');
  expect(git(repository, 'for-each-ref', 'refs/taskproof')).toBe('');
});
