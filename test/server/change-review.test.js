import {
  chmodSync,
  existsSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { failureOf } from '../support/clients.js';
import { contentOf, test, workspaceOf } from '../support/kept-workspace.js';
import { test as sandboxTest } from '../support/sandboxed.js';
import { commitAll, git, writeFiles } from '../support/scratch.js';
import { claimOwner, invite } from '../support/team.js';

const numbered = (count, ending = '\n') =>
  Array.from({ length: count }, (_, index) => `line ${index + 1}${ending}`).join('');

/** What one person does in a workspace's Changes panel. */
function reviewerOf({ address, task }, api = task.host.api) {
  const list = async (fields) => (await api.workspace.changes.query({ ...address, ...fields }))[0].files;
  const listed = async (path) => (await list()).find((file) => file.path === path);
  const diff = (path, fields) => api.workspace.fileChange.query({ ...address, path, ...fields });
  return {
    list,
    listed,
    diff,
    lines: async (path, fields) => (await diff(path, fields)).diff.hunks.flatMap((hunk) => hunk.lines),
    sinceLook: async () => (await list({ sinceLook: true })).map(({ status, path }) => `${status} ${path}`),
    mark: (file, isViewed = true) => api.changes.markViewed.mutate({ ...address, ...file, isViewed }),
    look: () => api.changes.recordLook.mutate(address),
    async viewed() {
      const [{ marks }, files] = await Promise.all([api.changes.seen.query(address), list()]);
      const isViewed = (file) => marks.some(({ path, version }) => path === file.path && version === file.version);
      return files.filter(isViewed).map(({ path }) => path);
    },
    open: (path) => api.changes.editableFile.query({ ...address, path }),
    save: (path, edited) => api.changes.saveFile.mutate({ ...address, path, ...edited }),
    revert: (file, hunk) => api.changes.revert.mutate({ ...address, ...file, hunk }),
  };
}

const reviewTest = test.extend({
  workspaceWith: ({ newTask, agent, scratch }, use) =>
    use(async (files, repository = scratch.repository(files)) => {
      const task = await newTask({ repositories: [{ path: repository }] });
      (await agent.nextTurn()).end();
      await task.settled();
      const workspace = await workspaceOf(task);
      return { ...workspace, repository, me: reviewerOf(workspace) };
    }),
});

reviewTest(
  'generated files come last, and modes, whitespace, context and images are served',
  async ({ workspaceWith, server }) => {
    const { path, address, me } = await workspaceWith({
      '.gitattributes': 'api/** linguist-generated\nkept.lock -linguist-generated\n',
      'run.sh': 'true\n',
      'spaced.txt': numbered(20),
      'Logo.PNG': 'old\0',
    });
    chmodSync(join(path, 'run.sh'), 0o755);
    const spaced = numbered(20).replace('line 2\n', '  line 2\n').replace('line 19', 'last but one');
    writeFiles(path, {
      'api/client.ts': '',
      'Cargo.lock': '',
      'kept.lock': '',
      'spaced.txt': spaced,
      'Logo.PNG': 'new\0',
    });

    expect((await me.list()).map((file) => [file.path, file.isGenerated])).toEqual([
      ['Logo.PNG', false],
      ['kept.lock', false],
      ['run.sh', false],
      ['spaced.txt', false],
      ['Cargo.lock', true],
      ['api/client.ts', true],
    ]);
    expect((await me.listed('run.sh')).modes).toEqual({ before: '100644', after: '100755' });
    const { diff, text } = await me.diff('spaced.txt', { hidesWhitespace: true, withText: true });
    expect([diff.hunks.map(({ newStart }) => newStart), text]).toEqual([[16], spaced]);

    const before = (name) => {
      const query = new URLSearchParams({ ...address, path: name, side: 'before' });
      return fetch(`${server.url}/workspace-file/image?${query}`, { headers: server.headers });
    };
    const image = await before('Logo.PNG');
    expect([image.headers.get('content-type'), await image.text()]).toEqual(['image/png', 'old\0']);
    expect((await before('run.sh')).status).toBe(404);
  },
);

reviewTest(
  'each person has their own marks and look, which outlast git gc and an update from the base',
  async ({ workspaceWith, server }) => {
    const workspace = await workspaceWith({ 'a.txt': 'a\n', 'b.txt': 'b\n' });
    const { path, repository, me } = workspace;
    await claimOwner(server);
    const colleague = reviewerOf(workspace, (await invite(server, 'Colleague', 'member')).api);
    writeFiles(path, { 'a.txt': 'a\nfirst\n', 'b.txt': 'b\nfirst\n', 'new.txt': 'one\n' });

    const shown = await me.listed('new.txt');
    await me.mark(shown);
    await me.mark(await me.listed('a.txt'));
    expect([await me.viewed(), await me.sinceLook()]).toEqual([['a.txt', 'new.txt'], ['modified b.txt']]);
    expect([await colleague.viewed(), (await colleague.sinceLook()).length]).toEqual([[], 3]);

    commitAll(path);
    git(repository, 'gc', '--quiet', '--prune=now');
    writeFiles(path, { 'new.txt': 'one\ntwo\n' });
    expect(await me.viewed()).toEqual(['a.txt']);
    expect(await me.lines('new.txt', { sinceLook: true })).toEqual([' one', '+two']);
    expect(await failureOf(me.mark(shown))).toMatchObject({ code: 'conflict' });
    await me.mark(await me.listed('a.txt'), false);
    expect([await me.viewed(), (await me.sinceLook()).length]).toEqual([[], 3]);

    writeFiles(path, { 'draft.txt': 'untracked\n', 'same.txt': 'untracked too\n' });
    await me.look();
    expect(await me.sinceLook()).toEqual([]);
    writeFiles(repository, { 'theirs.txt': 'from the base\n' });
    commitAll(repository);
    git(path, 'merge', '--no-edit', 'main');
    writeFiles(path, { 'b.txt': 'b\n', 'draft.txt': 'untracked\nstill\n' });
    expect(await me.sinceLook()).toEqual(['modified b.txt', 'modified draft.txt']);
    expect(await me.lines('draft.txt', { sinceLook: true })).toEqual([' untracked', '+still']);
  },
);

reviewTest(
  'an edit keeps the file’s form, and never replaces what it did not see or cannot hold',
  async ({ workspaceWith, scratch }) => {
    const { path, me } = await workspaceWith({ 'run.sh': '\uFEFFone\r\ntwo\r\n' });
    chmodSync(join(path, 'run.sh'), 0o775);
    const opened = await me.open('run.sh');
    expect(opened.text).toBe('one\ntwo\n');
    const edited = { ...opened, text: 'one\né\ntwo\n' };
    await Promise.all([me.save('run.sh', edited), me.save('run.sh', edited)]);
    expect([contentOf(path, 'run.sh'), statSync(join(path, 'run.sh')).mode & 0o777]).toEqual([
      '\uFEFFone\r\né\r\ntwo\r\n',
      0o775,
    ]);

    const again = await me.open('run.sh');
    writeFiles(path, { 'run.sh': 'the agent’s\n' });
    expect(await failureOf(me.save('run.sh', { ...again, text: 'mine\n' }))).toMatchObject({ code: 'conflict' });
    expect([contentOf(path, 'run.sh'), readdirSync(path).sort()]).toEqual(['the agent’s\n', ['.git', 'run.sh']]);
    rmSync(join(path, 'run.sh'));
    expect(await failureOf(me.save('run.sh', { ...again, text: 'mine\n' }))).toMatchObject({ code: 'conflict' });
    await me.save('run.sh', { ...(await me.open('run.sh')), text: 'mine\n' });
    expect(contentOf(path, 'run.sh')).toBe('mine\n');

    writeFiles(scratch.root, { 'outside/kept': 'kept' });
    symlinkSync(join(scratch.root, 'outside'), join(path, 'out'));
    writeFiles(path, { huge: 'x\n'.repeat(1e6), binary: 'a\0' });
    writeFileSync(join(path, 'latin'), 'café', 'latin1');
    for (const [name, cause] of [
      ['huge', 'larger than the limit of 1 MB'],
      ['binary', 'not UTF-8 text'],
      ['latin', 'not UTF-8 text'],
      ['out', 'not a plain file'],
      ['out/kept', 'not a plain folder'],
      ['out//kept', 'not a plain folder'],
    ]) {
      const version = (await me.listed(name))?.version ?? 'none';
      expect((await failureOf(me.open(name))).message, name).toContain(cause);
      expect((await failureOf(me.save(name, { version, text: '' }))).message, name).toContain(cause);
    }
  },
);

reviewTest('a hunk or a file is reverted byte for byte, and a snapshot keeps what went', async ({ workspaceWith }) => {
  const base = Buffer.from(`caf\xe9\r\n${numbered(30, '\r\n')}end`, 'latin1');
  const workspace = await workspaceWith({
    '.gitignore': '*.log\n',
    'a.txt': base,
    'gone.bin': '\0gone',
    'old.txt': numbered(9),
  });
  const { path, me } = workspace;
  const edited = `tea\r\n${numbered(30, '\r\n')}more\r\n`;
  writeFiles(path, { 'a.txt': edited, 'committed.txt': 'c\n' });
  rmSync(join(path, 'gone.bin'));
  commitAll(path);
  renameSync(join(path, 'old.txt'), join(path, 'moved.txt'));
  writeFiles(path, { 'huge.bin': '\0'.repeat(6e6), 'notes.log': 'ignored' });

  const shown = await me.listed('a.txt');
  const [first, last] = (await me.diff('a.txt')).diff.hunks;
  await me.revert(shown, first);
  expect(readFileSync(join(path, 'a.txt'), 'latin1')).toBe(edited.replace('tea', 'caf\xe9'));
  expect(await failureOf(me.revert(shown, last))).toMatchObject({ code: 'conflict' });
  expect(await failureOf(me.revert(shown))).toMatchObject({ code: 'conflict' });
  await me.revert(await me.listed('a.txt'), last);
  expect(readFileSync(join(path, 'a.txt'))).toEqual(base);
  const ignored = { path: 'notes.log', version: (await me.open('notes.log')).version };
  expect((await failureOf(me.revert(ignored))).message).toContain('git does not track notes.log');

  for (const name of ['committed.txt', 'gone.bin', 'moved.txt', 'huge.bin']) await me.revert(await me.listed(name));
  expect([await me.list(), existsSync(join(path, 'huge.bin'))]).toEqual([[], false]);
  const snapshots = await workspace.read('snapshots');
  expect(snapshots.filter(({ label }) => label === 'revert')).toHaveLength(6);
  await workspace.do('rewind', { snapshotId: snapshots[0].id });
  expect(statSync(join(path, 'huge.bin')).size).toBe(6e6);
});

reviewTest('a revert that cannot be made leaves the file alone, and says why', async ({ workspaceWith, scratch }) => {
  const repository = scratch.repository({ 'old.txt': numbered(9), '.env': 'A=1\n' });
  symlinkSync('elsewhere', join(repository, 'was-link'));
  commitAll(repository);
  const { path, me } = await workspaceWith(undefined, repository);
  git(path, 'mv', 'old.txt', 'moved.txt');
  git(path, 'rm', '--cached', '.env');
  rmSync(join(path, 'was-link'));
  const files = { '.gitignore': '.env\n', '.env': 'A=2\n', 'old.txt': 'another\n', 'was-link': 'text\n' };
  writeFiles(path, files);

  for (const name of ['.env', 'was-link']) {
    const hunk = (await me.diff(name)).diff.hunks.at(-1);
    expect((await failureOf(me.revert(await me.listed(name), hunk))).message).toContain('only be reverted whole');
  }
  expect((await failureOf(me.revert(await me.listed('moved.txt')))).message).toContain('Revert old.txt first');
  for (const [name, content] of Object.entries(files)) expect(contentOf(path, name)).toBe(content);

  for (const name of ['was-link', 'old.txt', 'moved.txt']) await me.revert(await me.listed(name));
  expect((await me.list()).map((file) => file.path)).toEqual(['.env', '.gitignore']);
});

reviewTest('a filter that fails during a revert, as Git LFS does offline, loses nothing', async ({ workspaceWith }) => {
  const workspace = await workspaceWith({ '.gitattributes': '*.psd filter=store\n', 'logo.psd': 'old\n' });
  const { path, me } = workspace;
  const smudgeWith = (command) => git(path, 'config', 'filter.store.smudge', command);
  git(path, 'config', 'filter.store.clean', 'cat');
  git(path, 'config', 'filter.store.required', 'true');
  writeFiles(path, { 'logo.psd': 'new\n' });
  const reverts = async () => (await workspace.read('snapshots')).filter(({ label }) => label === 'revert');

  smudgeWith('false');
  expect((await failureOf(me.revert(await me.listed('logo.psd')))).message).toContain('filter');
  expect([contentOf(path, 'logo.psd'), await reverts()]).toEqual(['new\n', []]);

  // git removes a file before it runs the filter, so this one fails only then.
  smudgeWith('test -e logo.psd && cat');
  await failureOf(me.revert(await me.listed('logo.psd')));
  smudgeWith('cat');
  await workspace.do('rewind', { snapshotId: (await reverts())[0].id });
  expect(contentOf(path, 'logo.psd')).toBe('new\n');
});

reviewTest('a file of any name is shown, marked, edited and reverted', async ({ workspaceWith }) => {
  const name = ':(top)[id]* "b"\t\\c\n日本';
  const { path, me } = await workspaceWith({ [name]: '-- a\n\nb\n' });
  await me.save(name, { ...(await me.open(name)), text: '++ a\n\nb\n' });
  await me.mark(await me.listed(name));
  expect([await me.viewed(), await me.sinceLook()]).toEqual([[name], []]);
  await me.revert(await me.listed(name), (await me.diff(name)).diff.hunks[0]);
  renameSync(join(path, name), join(path, '-'));
  await me.revert(await me.listed('-'));
  expect(await me.list()).toEqual([]);
});

sandboxTest('marks, looks, edits and reverts work in the sandbox', async ({ sandboxed, scratch }) => {
  const workspace = await sandboxed(scratch.repository({ 'a.txt': numbered(30) }));
  const me = reviewerOf(workspace);
  await workspace.sh('echo one > new.txt; echo end >> a.txt');
  await me.mark(await me.listed('new.txt'));
  await me.save('new.txt', { ...(await me.open('new.txt')), text: 'one\ntwo\n' });
  expect(await me.sinceLook()).toEqual(['modified a.txt', 'modified new.txt']);
  expect(await me.lines('new.txt', { sinceLook: true })).toEqual([' one', '+two']);

  await me.look();
  await me.revert(await me.listed('a.txt'));
  expect(await me.sinceLook()).toEqual(['modified a.txt']);
  expect(await workspace.sh('git status --short; cat new.txt')).toBe('?? new.txt\none\ntwo');
});
