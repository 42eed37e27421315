import { existsSync, rmSync, truncateSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { eq } from 'drizzle-orm';
import { expect } from 'vitest';
import { limits } from '@/domain/limits';
import { snapshots } from '@/server/db/schema/workspaces';
import { archiveTask } from '@/server/tasks/archive';
import { tryLockTask } from '@/server/tasks/task-row';
import { contentOf, test } from '../support/kept-workspace.js';
import { commitAll, git, writeFiles } from '../support/scratch.js';

/** Returns the turn's snapshot. */
async function playTurn(kept, agent, work) {
  await kept.task.send('Go on');
  const turn = await agent.nextTurn();
  work();
  turn.end();
  await kept.task.settled();
  return { snapshotId: (await kept.read('snapshots'))[0].id };
}

function writeLarge(folder, name) {
  writeFiles(folder, { [name]: '' });
  truncateSync(join(folder, name), limits.archivedIgnoredEntryBytes + 1);
}

test.for([
  ['a merge', true, ['merge', '--no-edit', 'main']],
  ['an uncommitted merge', true, ['merge', '--no-commit', 'main']],
  ['a rebase', true, ['rebase', 'main']],
  ['a fast-forward', false, ['merge', '--ff-only', 'main']],
])('restoring to before %s of main reverts nobody’s commits', async ([, commits, takeInMain], { kept, agent }) => {
  const { path, repository } = kept;
  writeFiles(path, { 'a.txt': 'good\n' });
  if (commits) commitAll(path);
  writeFiles(repository, { 'b.txt': 'theirs\n', 'theirs.txt': 'theirs\n' });
  commitAll(repository);
  const turn = await playTurn(kept, agent, () => {
    git(path, ...takeInMain);
    writeFiles(path, { 'a.txt': 'bad\n' });
  });

  await kept.do('rewind', { ...turn, to: 'before' });
  expect(await kept.changed()).toEqual(['a.txt']);
  await kept.do('merge');
  const landed = ['a.txt', 'b.txt', 'theirs.txt'].map((name) => contentOf(repository, name));
  expect(landed).toEqual(['good\n', 'theirs\n', 'theirs\n']);
});

test('restoring to before a teammate’s branch was taken in leaves their work on main', async ({ kept, agent }) => {
  const { path, repository } = kept;
  git(repository, 'switch', '--create', 'mate');
  writeFiles(repository, { 'theirs.txt': 'theirs\n' });
  commitAll(repository);
  git(repository, 'switch', 'main');
  git(repository, 'merge', '--no-ff', '--no-edit', 'mate');
  writeFiles(path, { 'a.txt': 'good\n' });
  const turn = await playTurn(kept, agent, () => git(path, 'merge', '--ff-only', 'mate'));

  await kept.do('rewind', { ...turn, to: 'before' });
  await kept.do('merge');
  expect([contentOf(repository, 'a.txt'), contentOf(repository, 'theirs.txt')]).toEqual(['good\n', 'theirs\n']);
});

test('a restore brings back a conflict that was resolved but not committed', async ({ kept, agent }) => {
  const { path, repository } = kept;
  for (const folder of [path, repository]) {
    writeFiles(folder, { 'a.txt': folder });
    commitAll(folder);
  }
  const resolved = await playTurn(kept, agent, () => {
    expect(() => git(path, 'merge', 'main')).toThrow();
    writeFiles(path, { 'a.txt': 'both\n' });
    git(path, 'add', 'a.txt');
  });
  await playTurn(kept, agent, () => {
    writeFiles(path, { 'a.txt': 'bad\n' });
    commitAll(path);
  });

  await kept.do('rewind', resolved);
  await kept.do('merge');
  expect(contentOf(repository, 'a.txt')).toBe('both\n');
});

test('a snapshot of release 0.1.0 goes back across a merge only if that came after it', async ({
  kept,
  agent,
  server,
}) => {
  const { path, repository } = kept;
  const head = () => git(path, 'rev-parse', 'HEAD');
  const start = head();
  writeFiles(repository, { 'b.txt': 'theirs\n' });
  commitAll(repository);
  const merging = await playTurn(kept, agent, () => git(path, 'merge', '--no-ff', '--no-edit', 'main'));
  const merged = head();
  // The reflog counts in seconds.
  server.clock.jump(5000);
  const editing = await playTurn(kept, agent, () => writeFiles(path, { 'a.txt': 'edited\n' }));
  const { id } = await kept.state();
  const { db } = server.services;
  for (const row of await db.select().from(snapshots).where(eq(snapshots.workspaceId, id))) {
    for (const pair of Object.values(row.trees)) pair.positions = undefined;
    const createdAt = row.id === merging.snapshotId || row.id === editing.snapshotId ? row.createdAt : new Date(0);
    await db.update(snapshots).set({ trees: row.trees, createdAt }).where(eq(snapshots.id, row.id));
  }

  await kept.do('rewind', editing);
  expect(head()).toBe(merged);
  await kept.do('rewind', { ...merging, to: 'before' });
  expect(head()).toBe(start);
});

test('a restore leaves the task’s own commits, and undoing one brings a merge back', async ({ kept, agent }) => {
  const { path, repository } = kept;
  const head = () => git(path, 'rev-parse', 'HEAD');
  const own = await playTurn(kept, agent, () => {
    writeFiles(path, { 'a.txt': 'own\n' });
    commitAll(path);
  });
  const committed = head();
  await kept.do('rewind', { ...own, to: 'before' });
  expect([head(), git(path, 'status', '--short')]).toEqual([committed, 'M a.txt']);

  writeFiles(repository, { 'b.txt': 'theirs\n' });
  commitAll(repository);
  await playTurn(kept, agent, () => git(path, 'merge', '--no-edit', 'main'));
  const merged = head();
  await kept.do('rewind', own);
  expect(head()).toBe(committed);
  await kept.do('rewind', { snapshotId: (await kept.read('snapshots'))[0].id });
  expect([head(), contentOf(path, 'b.txt')]).toEqual([merged, 'theirs\n']);
});

test('Recreate brings back what was restored, not the turn that was undone', async ({ kept, agent }) => {
  const good = await playTurn(kept, agent, () => writeFiles(kept.path, { 'a.txt': 'good\n' }));
  await playTurn(kept, agent, () => writeFiles(kept.path, { 'a.txt': 'bad\n' }));
  await kept.do('rewind', good);
  rmSync(kept.path, { recursive: true });
  await kept.do('recreate');
  expect(contentOf(kept.path, 'a.txt')).toBe('good\n');
});

test('a message waits for a deleted folder, and what Recreate moves aside is named', async ({ kept, agent }) => {
  const { path, task } = kept;
  rmSync(path, { recursive: true });
  await task.send('Waits');
  expect((await task.settled()).workspace.attempt.failure).toMatchObject({ cause: 'checkout_missing' });
  expect([agent.turns.length, await task.queue()]).toEqual([1, ['Waits']]);

  writeFiles(path, { 'stray.txt': 'stray' });
  const { notes } = await kept.do('recreate');
  expect(notes).toMatchObject([{ kind: 'moved_aside' }]);
  expect(contentOf(notes[0].paths[0], 'stray.txt')).toBe('stray');
  expect((await agent.nextTurn()).text).toBe('Waits');
});

test('an archive keeps small ignored files outside git, and names the others first', async ({ kept }) => {
  const { path, task, repository } = kept;
  writeFiles(repository, { '.env': 'the user’s' });
  writeFiles(path, { '.gitignore': '.env*\n*.db\n*.log\n', '.env': 'edited', 'data/dev.db': 'rows' });
  writeLarge(path, 'data/huge.log');
  const losses = [{ kind: 'ignored_deleted', repository: 'my café', paths: ['data/huge.log'], more: 0 }];
  expect(await kept.read('archivePreview')).toEqual(losses);
  const secret = git(path, 'hash-object', '.env');

  expect((await task.do('archive')).workspace).toMatchObject({ paths: [], notes: losses });
  expect(() => git(repository, 'cat-file', '-e', secret)).toThrow();
  await task.do('unarchive');
  expect([contentOf(path, '.env'), contentOf(path, 'data/dev.db')]).toEqual(['edited', 'rows']);

  await task.do('archive');
  await task.do('delete');
  expect(existsSync(`${dirname(path)}.saved`)).toBe(false);
});

test('an archive that nobody asked for deletes large ignored files only if a build makes them', async ({
  kept,
  server,
}) => {
  const { path, task } = kept;
  const { log, cleanup } = server.services;
  async function archiveUnattended() {
    await log.commit(async (tx) => archiveTask(tx, await tryLockTask(tx, task.id), { unattended: true }));
    await cleanup.settle((await kept.state()).id);
    return kept.state();
  }
  writeFiles(path, { '.gitignore': 'node_modules/\n*.db\n' });
  for (const name of ['node_modules/large.js', 'large.db']) writeLarge(path, name);
  expect(await archiveUnattended()).toMatchObject({
    paths: [path],
    keptBecause: expect.stringMatching(/:\nlarge.db$/),
  });

  await task.do('unarchive');
  rmSync(join(path, 'large.db'));
  expect(await archiveUnattended()).toMatchObject({ paths: [], notes: [{ paths: ['node_modules/'] }] });
});

test('an ignored file whose place the branch has taken is moved aside, and named', async ({ kept }) => {
  const { path, task, repository } = kept;
  writeFiles(path, { 'notes.log': 'saved' });
  git(repository, 'switch', (await task.do('archive')).workspace.branch);
  writeFiles(repository, { 'notes.log': 'committed' });
  git(repository, 'add', '--force', 'notes.log');
  commitAll(repository);
  git(repository, 'switch', 'main');

  const { notes } = (await task.do('unarchive')).workspace;
  expect(notes).toMatchObject([{ kind: 'not_brought_back', paths: ['notes.log'] }, { kind: 'moved_aside' }]);
  expect([contentOf(path, 'notes.log'), contentOf(notes[1].paths[0], 'notes.log')]).toEqual(['committed', 'saved']);
});

test('snapshots past the limit go, with the refs that only they needed', { tags: 'postgres' }, async ({
  kept,
  agent,
  server,
}) => {
  const { db } = server.services;
  const edit = (text) => playTurn(kept, agent, () => writeFiles(kept.path, { 'a.txt': text }));
  const rowOf = async ({ snapshotId }) => (await db.select().from(snapshots).where(eq(snapshots.id, snapshotId)))[0];
  const [oldest] = Object.values((await rowOf(await edit('oldest'))).trees);
  await edit('older');
  const { ordinal: _, ...recent } = await rowOf(await edit('recent'));
  const repeats = Array.from({ length: limits.snapshots - 2 }, (_, index) => ({ ...recent, id: recent.id + index }));
  await db.insert(snapshots).values(repeats);
  await edit('newest');

  expect(await db.$count(snapshots, eq(snapshots.workspaceId, recent.workspaceId))).toBe(limits.snapshots);
  expect(git(kept.repository, 'for-each-ref', 'refs/taskproof')).not.toContain(oldest.after);
  git(kept.repository, 'gc', '--prune=now');
  await kept.do('rewind', { snapshotId: recent.id, to: 'before' });
  expect(contentOf(kept.path, 'a.txt')).toBe('older');
});

test('a checkout that comes back on a detached HEAD says so, until it is on a branch again', async ({
  kept,
  agent,
}) => {
  const { path, task, repository } = kept;
  const { branch } = (await task.do('archive')).workspace;
  git(repository, 'switch', branch);
  expect((await task.do('unarchive')).workspace).toMatchObject({ branch: null, detached: ['my café'] });

  git(path, 'switch', '--create', 'another');
  await playTurn(kept, agent, () => {});
  expect(await kept.state()).toMatchObject({ branch: 'another', detached: [] });
});
