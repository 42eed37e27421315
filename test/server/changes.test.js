import { execFileSync } from 'node:child_process';
import { rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { failureOf } from '../support/clients.js';
import { test, workspaceOf } from '../support/kept-workspace.js';
import { commitAll, git, writeFiles } from '../support/scratch.js';

test('changes are listed against the base, committed or not, and each has its diff', async ({
  newTask,
  agent,
  server,
  scratch,
}) => {
  const files = { 'edit.txt': 'a\r\nb\r\n', 'gone.txt': 'x\n', 'old name.txt': '1\n2\n3\n', '.gitignore': '*.log\n' };
  const task = await newTask({ repositories: [{ path: scratch.repository(files) }] });
  const { cwd } = (await agent.nextTurn()).peer;
  git(cwd, 'mv', 'old name.txt', 'nëw\tname.txt');
  git(cwd, 'commit', '--message=Rename');
  rmSync(join(cwd, 'gone.txt'));
  writeFiles(scratch.root, { secret: 'outside\n' });
  symlinkSync(join(scratch.root, 'secret'), join(cwd, 'link'));
  writeFiles(cwd, {
    'edit.txt': 'a\r\nc\r\n',
    '-*.txt': 'new\n',
    'image.bin': '\0\x01',
    'noise.log': '',
    long: 'x\n'.repeat(2000),
    huge: 'y\n'.repeat(3e6),
  });

  const [{ repositoryId, files: changed }] = await server.api.workspace.changes.query(task.ref);
  expect(changed.map(({ status, path }) => `${status} ${path}`)).toEqual([
    'added -*.txt',
    'modified edit.txt',
    'deleted gone.txt',
    'added huge',
    'added image.bin',
    'added link',
    'added long',
    'renamed nëw\tname.txt',
  ]);
  expect(changed[1].lines).toEqual({ added: 1, removed: 1 });

  const change = (path, whole) =>
    server.api.workspace.fileChange.query({
      ...task.ref,
      repositoryId,
      path,
      whole,
      previousPath: changed.find((file) => file.path === path)?.previousPath,
    });
  const lines = async (path, whole) => (await change(path, whole)).diff.hunks.flatMap((hunk) => hunk.lines);
  expect(await lines('edit.txt')).toEqual([' a\r', '-b\r', '+c\r']);
  expect(await lines('-*.txt')).toEqual(['+new']);
  expect(await lines('nëw\tname.txt')).toEqual([]);
  expect((await lines('link'))[0]).toBe(`+${join(scratch.root, 'secret')}`);
  expect([(await change('long')).diff.omittedLines, (await lines('long', true)).length]).toEqual([500, 2000]);
  expect([await change('image.bin'), await change('huge')]).toEqual([{ kind: 'binary' }, { kind: 'too_large' }]);
  expect(await failureOf(change(join(scratch.root, 'secret')))).toMatchObject({ code: 'validation' });
  expect(await server.api.workspace.findFiles.query({ ...task.ref, query: 'EDIT' })).toMatchObject([
    { path: 'edit.txt' },
  ]);
});

test('changes stay right when the agent merges the base, or switches branch', async ({ kept }) => {
  const { path, repository, changed } = kept;
  writeFiles(path, { 'mine.txt': 'mine' });
  commitAll(path);
  writeFiles(repository, { 'theirs.txt': 'theirs' });
  commitAll(repository);
  expect(await changed()).toEqual(['mine.txt']);
  git(path, 'merge', '--no-edit', 'main');
  expect(await changed()).toEqual(['mine.txt']);
  git(path, 'switch', '--create', 'other', 'main~1');
  writeFiles(path, { 'other.txt': 'other' });
  expect(await changed()).toEqual(['other.txt']);
});

test('30,000 untracked files and a 50 MB one are paged and capped', { tags: 'slow' }, async ({ kept }) => {
  writeFiles(kept.path, { 'a-big.txt': 'line\n'.repeat(1e7), 'many/0': '' });
  for (let n = 1; n < 30_000; n++) writeFileSync(join(kept.path, 'many', `${n}`), '');
  const [{ total, files }] = await kept.read('changes');
  expect([total, files.length]).toEqual([30_001, 300]);
  expect(await kept.read('fileChange', { path: 'a-big.txt' })).toEqual({ kind: 'too_large' });
  const { entries, next } = await kept.read('folder', { path: 'many', offset: 200 });
  expect([entries.length, entries[0].name, next]).toEqual([200, '200', 400]);
  const { text, ...file } = await kept.read('file', { path: 'a-big.txt' });
  expect([file, text.length]).toEqual([{ kind: 'text', size: 5e7, isCut: true }, 256 * 1024]);
  rmSync(join(kept.path, 'many'), { recursive: true });
});

test('files are browsed and read, and no path or link leads out', async ({ kept, scratch, server }) => {
  writeFiles(scratch.root, { 'outside/secret': 'secret' });
  writeFiles(kept.path, {
    'src/bom.ts': '\uFEFFconst é = 1;\r\n',
    'Photo.PNG': 'png',
    'data.bin': 'a\0',
    "it's é.html": '<script>',
  });
  symlinkSync(join(scratch.root, 'outside'), join(kept.path, 'out'));
  symlinkSync('src/bom.ts', join(kept.path, 'in'));
  execFileSync('mkfifo', [join(kept.path, 'pipe')]);

  const { entries } = await kept.read('folder', { path: '' });
  expect(entries.map(({ name }) => name)).toEqual([
    'src',
    '.gitignore',
    'a.txt',
    'b.txt',
    'data.bin',
    'in',
    "it's é.html",
    'out',
    'Photo.PNG',
    'pipe',
  ]);
  expect(await kept.read('file', { path: 'in' })).toMatchObject({ kind: 'text', text: 'const é = 1;\r\n' });
  expect([
    (await kept.read('file', { path: 'Photo.PNG' })).kind,
    (await kept.read('file', { path: 'data.bin' })).kind,
  ]).toEqual(['image', 'binary']);

  const raw = (path) =>
    fetch(`${server.url}/workspace-file?${new URLSearchParams({ ...kept.address, path })}`, {
      headers: server.headers,
    });
  const page = await raw("it's é.html");
  expect([page.headers.get('content-disposition'), await page.text()]).toEqual([
    "attachment; filename*=UTF-8''it%27s%20%C3%A9.html",
    '<script>',
  ]);
  for (const [path, code] of [
    ['../x', 'validation'],
    ['src/../../x', 'validation'],
    ['/etc', 'validation'],
    ['.git', 'validation'],
    ['pipe', 'validation'],
    ['out/secret', 'forbidden'],
    ['none', 'not_found'],
  ]) {
    expect(
      [(await failureOf(kept.read('file', { path }))).code, (await (await raw(path)).json()).error.code],
      path,
    ).toEqual([code, code]);
  }
  expect(await failureOf(kept.read('folder', { path: 'out' }))).toMatchObject({ code: 'forbidden' });
  expect((await kept.read('fileChange', { path: 'out/secret' })).diff.hunks).toEqual([]);
});

test('viewers hear of an edit and of a commit', async ({ kept, server, scratch }) => {
  let notices = 0;
  const onData = ({ data }) => data.type === 'files_changed' && notices++;
  server.socket(scratch).api.workspace.watch.subscribe(kept.task.ref, { onData });
  for (const change of [() => {}, () => writeFiles(kept.path, { 'deep/new.txt': 'new' }), () => commitAll(kept.path)]) {
    notices = 0;
    change();
    await expect.poll(() => notices).toBeGreaterThan(0);
  }
});

test('work that the base was fast-forwarded onto still shows as the task’s', async ({ kept }) => {
  writeFiles(kept.path, { 'mine.txt': '' });
  commitAll(kept.path);
  git(kept.repository, 'merge', '--ff-only', (await kept.state()).branch);
  expect(await kept.changed()).toEqual(['mine.txt']);
});

test('a plain move is a rename, new files are counted, and large text is not binary', async ({
  newTask,
  agent,
  scratch,
}) => {
  const text = 'one\ntwo\nthree\nfour\n';
  const repository = scratch.repository({ 'old.txt': text, 'large.txt': 'y\n'.repeat(3e6) });
  const task = await newTask({ repositories: [{ path: repository }] });
  const turn = await agent.nextTurn();
  const { cwd } = turn.peer;
  rmSync(join(cwd, 'old.txt'));
  writeFiles(cwd, { 'moved.txt': `${text}five\n`, 'large.txt': 'small\n', 'new.txt': 'a\nb', 'new.bin': '\0\n' });
  turn.end();
  await task.settled();
  const { read } = await workspaceOf(task);

  const [{ files }] = await read('changes');
  expect(files).toMatchObject([
    { path: 'large.txt', previousPath: null, status: 'modified', lines: null },
    { path: 'moved.txt', previousPath: 'old.txt', status: 'renamed', lines: { added: 1, removed: 0 } },
    { path: 'new.bin', previousPath: null, status: 'added', lines: null },
    { path: 'new.txt', previousPath: null, status: 'added', lines: { added: 2, removed: 0 } },
  ]);
  const { diff } = await read('fileChange', { path: 'moved.txt', previousPath: 'old.txt' });
  expect(diff.hunks.flatMap(({ lines }) => lines)).toEqual([' two', ' three', ' four', '+five']);
  expect(git(cwd, 'status', '--short')).toContain('?? moved.txt');
  const [{ id: turnId }] = await read('snapshots');
  for (const snapshotId of [undefined, turnId])
    expect(await read('fileChange', { path: 'large.txt', snapshotId })).toEqual({ kind: 'too_large' });
});

test('files beside several checkouts are listed, found and read', async ({ newTask, agent, scratch }) => {
  const task = await newTask({ repositories: [{ path: scratch.repository() }, { path: scratch.repository() }] });
  const { cwd } = (await agent.nextTurn()).peer;
  const { read, changed } = await workspaceOf(task);
  expect(await read('changes')).toHaveLength(2);
  writeFiles(cwd, { 'notes/plan.md': 'First\n' });
  symlinkSync(scratch.root, join(cwd, 'out'));
  writeFiles(scratch.root, { secret: 'outside\n' });

  expect(await changed()).toEqual(['notes/plan.md', 'out']);
  const [{ repositoryId, path }] = await read('findFiles', { query: 'plan' });
  expect(await read('file', { repositoryId, path })).toMatchObject({ text: 'First\n' });
  expect((await read('fileChange', { repositoryId, path })).diff.hunks[0].lines).toEqual(['+First']);
  const outside = { repositoryId, path: 'out/secret' };
  expect(await failureOf(read('file', outside))).toMatchObject({ code: 'forbidden' });
  expect(await failureOf(read('fileChange', outside))).toMatchObject({ code: 'not_found' });
});
