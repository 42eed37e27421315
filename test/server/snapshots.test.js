import { existsSync, readFileSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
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

test.for([
  ['outside a sparse checkout’s cone', (path) => git(path, 'sparse-checkout', 'set', '--no-cone', '/b.txt')],
  ['in a file assumed unchanged', (path) => git(path, 'update-index', '--assume-unchanged', 'a.txt')],
  ['in a file that git was told to skip', (path) => git(path, 'update-index', '--skip-worktree', 'a.txt')],
])('an edit %s survives the archive', async ([, hide], { kept }) => {
  git(kept.repository, 'sparse-checkout', 'set', '--no-cone', '/b.txt');
  hide(kept.path);
  writeFiles(kept.path, { 'a.txt': 'hidden edit' });
  expect((await kept.task.do('archive')).workspace.paths).toEqual([]);
  await kept.task.do('unarchive');
  expect(contentOf(kept.path, 'a.txt')).toBe('hidden edit');
});

function breakFilter({ path, repository }) {
  git(repository, 'config', 'filter.broken.clean', 'false');
  git(repository, 'config', 'filter.broken.required', 'true');
  writeFiles(path, { '.gitattributes': 'a.txt filter=broken\n' });
}

test.for([
  ['git cannot read the files', breakFilter],
  [
    'a folder above is a link',
    ({ path }) =>
      renameSync(dirname(path), `${dirname(path)}-disk`) ?? symlinkSync(`${dirname(path)}-disk`, dirname(path)),
  ],
  [
    'files lie in a submodule that was never checked out',
    ({ path }) => {
      git(path, 'update-index', '--add', '--cacheinfo', `160000,${git(path, 'rev-parse', 'HEAD')},lib`);
      writeFiles(path, { 'lib/new.c': '' });
    },
  ],
])('the folder is kept when %s', async ([, spoil], { kept }) => {
  writeFiles(kept.path, { 'a.txt': 'by hand' });
  spoil(kept);
  expect((await kept.task.do('archive')).workspace.keptBecause).toEqual(expect.any(String));
  expect(contentOf(kept.path, 'a.txt')).toBe('by hand');
});

test('restore to here replaces nothing that it could not save first', async ({ kept, agent }) => {
  await playTurn(kept, agent, 'First', { 'data.db': 'old' });
  const [{ id: snapshotId }] = await kept.read('snapshots');
  writeFiles(kept.path, { '.gitignore': 'data.db\n', 'data.db': 'precious', 'a.txt': 'by hand' });
  expect(await failureOf(kept.do('rewind', { snapshotId }))).toEqual({
    code: 'conflict',
    message: expect.stringMatching(/\ndata.db$/),
  });
  git(kept.path, 'checkout', '.gitignore');
  breakFilter(kept);
  expect(await failureOf(kept.do('rewind', { snapshotId }))).toMatchObject({ code: 'precondition' });
  expect([contentOf(kept.path, 'data.db'), contentOf(kept.path, 'a.txt')]).toEqual(['precious', 'by hand']);
  await playTurn(kept, agent, 'Second', {});
  expect(await kept.task.notices()).toEqual([['snapshot_failed', expect.stringContaining('broken')]]);
});

test('a turn that is cancelled has its snapshot too', async ({ kept, agent }) => {
  await kept.task.send('Cut off');
  await agent.nextTurn();
  writeFiles(kept.path, { 'half.txt': '' });
  await kept.task.do('cancel');
  await expect.poll(async () => (await kept.read('snapshots'))[0]).toMatchObject({ label: 'Cut off', changed: true });
});
