import { existsSync, rmSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect } from 'vitest';
import { failureOf } from '../support/clients.js';
import { addFakeAgent, FakeAgent } from '../support/fake-agent.js';
import { TaskHandle, TestServer } from '../support/harness.js';
import { contentOf, releaseRuntimes } from '../support/kept-workspace.js';
import { Program } from '../support/program.js';
import { heldCheck, shell } from '../support/proof.js';
import { addShellAgent, shellTask } from '../support/sandboxed.js';
import { commitAll, git, writeFiles, writeScript } from '../support/scratch.js';
import { branchOf, commitFiles, FILES, sharedRepository, test } from '../support/shared-branch.js';

const subjects = (path, range = 'origin/main..HEAD') => git(path, 'log', '--format=%s', range).split('\n');
const refusal = (text) => ({ message: expect.stringContaining(text) });
const headOf = (path) => git(path, 'rev-parse', 'HEAD');

test('Update commits, merges the fetched base once, proves the result, and tells the agent', async ({ sharedTask }) => {
  const work = await sharedTask(undefined, { checks: [shell('grep -qx b b.txt')] });
  const { task, path, branch } = work;
  git(path, 'config', 'user.name', 'Olga');
  git(path, 'config', 'user.email', 'olga@example.com');
  expect(await work.update()).toMatchObject({ outcome: 'up_to_date' });
  expect(git(path, 'status', '--short')).toBe('M a.txt');

  work.teammatePushes('main', { 'b.txt': 'theirs\n' });
  const taps = await Promise.all([work.update({ requestKey: 'k' }), work.update({ requestKey: 'k' }), work.update()]);
  expect(taps[1]).toEqual(taps[0]);
  expect([taps[0].outcome, taps[2].outcome].sort()).toEqual(['merged', 'up_to_date']);
  expect(subjects(path)).toEqual([`Merge origin/main into ${branch}`, 'A task']);
  // This owner has never signed in, and so has no address of their own.
  expect(git(path, 'log', '--format=%ae', 'origin/main..HEAD')).toBe('olga@example.com\nolga@example.com');
  expect([git(path, 'status', '--short'), contentOf(work.repository, 'b.txt')]).toEqual(['', 'b\n']);
  expect(await task.settled()).toMatchObject({ verdict: 'check_failed' });
  expect(await work.standing()).toMatchObject({ behind: 0, ahead: 2, update: null, state: 'unpublished' });
  expect((await task.details()).activity.filter(({ action }) => action === 'updated')).toHaveLength(1);
  expect(await work.changed()).toEqual(['a.txt']);

  expect(JSON.stringify((await work.turn()).prompt)).toContain('has merged origin/main');
  expect(JSON.stringify((await work.turn()).prompt)).not.toContain('origin/main');
});

test('conflicts go to a completed task’s agent, and nothing is committed or pushed until they are resolved', async ({
  sharedTask,
  agent,
}) => {
  const work = await sharedTask({ 'a.txt': 'mine\n', 'b.txt': 'mine\n' });
  const { task, path } = work;
  await task.move('Done');
  await releaseRuntimes(task);
  git(work.theirs, 'rm', 'b.txt');
  const theirs = commitFiles(work.theirs, { 'a.txt': 'theirs\n' });
  git(work.theirs, 'push', 'origin', 'main');

  const handedOver = { outcome: 'conflicts', base: 'origin/main', conflicts: ['a.txt', 'b.txt'] };
  expect(await Promise.all([work.update(), work.update()])).toMatchObject([handedOver, handedOver]);
  const { text } = await work.play(async () => {
    expect(git(path, 'status', '--short')).toBe('UU a.txt\nUD b.txt');
    expect(await work.standing()).toMatchObject({ update: { stage: 'resolving', problem: null }, conflictCount: 2 });
    git(path, 'add', 'a.txt');
  });
  expect(text).toContain('these files conflict:\na.txt\nb.txt');
  expect((await work.standing()).update).toEqual({
    stage: 'resolving',
    problem: expect.stringMatching(/a.txt\nb.txt$/),
  });
  expect(await failureOf(work.do('commit'))).toMatchObject(refusal('conflict markers'));

  await work.update();
  await work.play(() => commitAll(path));
  expect((await work.standing()).update.problem).toMatch(/:\na.txt$/);
  expect(await failureOf(work.do('push'))).toMatchObject(refusal('conflict markers'));
  git(path, 'reset', '--hard', 'HEAD^');
  expect(await failureOf(work.update())).toMatchObject(refusal('was given up'));

  await work.update();
  await work.play(() => {
    writeFiles(path, { 'a.txt': 'both\n' });
    rmSync(join(path, 'b.txt'));
  });
  expect(await work.standing()).toMatchObject({ update: null, behind: 0, conflicts: [] });
  expect([git(path, 'rev-parse', 'HEAD^2'), git(path, 'status', '--short')]).toEqual([theirs, '']);
  expect([await work.changed(), (await task.settled()).state, agent.turns.length]).toEqual([['a.txt'], 'completed', 4]);
});

test('a rebase keeps each commit’s author and message, and gives way to a merge where it conflicts', async ({
  sharedTask,
}) => {
  const work = await sharedTask();
  const { path } = work;
  git(path, 'commit', '--all', '--author=Zoë <zoe@example.com>', '--message=First\n\n# Its body');
  commitFiles(path, { 'b.txt': 'same\n' });
  writeFiles(path, { 'pending.txt': '' });
  const first = git(path, 'log', '--format=%an %ae %aI %B', '-1', 'HEAD^');
  const base = work.teammatePushes('main', { 'b.txt': 'same\n', 'c.txt': '' });

  expect(await work.update({ how: 'rebase' })).toMatchObject({ outcome: 'rebased', notes: [] });
  expect([subjects(path), git(path, 'rev-parse', 'HEAD~2')]).toEqual([['A task', 'First'], base]);
  expect([git(path, 'log', '--format=%an %ae %aI %B', '-1', 'HEAD^'), git(path, 'status', '--short')]).toEqual([
    first,
    '',
  ]);
  expect(await work.changed()).toEqual(['a.txt', 'pending.txt']);

  work.teammatePushes('main', { 'a.txt': 'theirs\n' });
  expect(await work.update({ how: 'rebase' })).toMatchObject({
    outcome: 'conflicts',
    notes: [expect.stringContaining('merged instead')],
  });
  await work.play(() => git(path, 'merge', '--abort'));
  expect(await work.standing()).toMatchObject({ update: { stage: 'failed' }, conflicts: ['a.txt'], behind: 1 });
});

test('an Update that cannot be made says why, and changes nothing', async ({ sharedTask }) => {
  const work = await sharedTask();
  const { path, repository } = work;
  work.teammatePushes('main', { '.gitignore': '', 'kept.log': 'theirs' });
  writeFiles(path, { 'kept.log': 'mine' });
  await work.turn(async () => expect(await failureOf(work.update())).toMatchObject(refusal('is working')));

  writeScript(join(repository, '.git/hooks'), 'pre-commit', 'echo "lint: 2 problems"; exit 1');
  expect(await failureOf(work.update())).toMatchObject(refusal('lint: 2 problems'));
  expect((await work.standing()).update).toEqual({ stage: 'failed', problem: expect.stringContaining('lint') });
  rmSync(join(repository, '.git/hooks/pre-commit'));
  expect(await failureOf(work.update())).toMatchObject(refusal('Move them away first:\nkept.log'));
  expect(contentOf(path, 'kept.log')).toBe('mine');

  rmSync(join(path, 'kept.log'));
  rmSync(work.remote, { recursive: true });
  expect(await work.update()).toMatchObject({ outcome: 'merged', notes: [expect.stringContaining('not be fetched')] });
  expect((await work.standing()).update).toBeNull();
});

test('others’ commits come in when the turn ends, and uncommitted work stays', async ({ sharedTask }) => {
  const work = await sharedTask(undefined, { checks: [shell('test ! -e theirs.txt')] });
  const { task, path, branch } = work;
  await work.do('commit');
  await work.do('push');
  let theirs;
  await work.turn(async () => {
    writeFiles(path, { 'b.txt': 'pending\n' });
    theirs = work.teammatePushes(branch, { 'theirs.txt': '' });
    expect((await work.fetch()).remoteChange).toEqual({
      kind: 'new_commits',
      branch: `origin/${branch}`,
      commit: theirs,
    });
    expect([await work.takeIn(theirs, 'merge'), existsSync(join(path, 'theirs.txt'))]).toEqual(['busy', false]);
  });
  expect((await work.standing()).remoteChange).toBeNull();
  expect([headOf(path), git(path, 'status', '--short')]).toEqual([theirs, 'M b.txt']);
  expect(await task.settled()).toMatchObject({ verdict: 'check_failed' });
  expect(await work.takeIn(theirs, 'merge')).toBe('done');
  expect(JSON.stringify((await work.turn()).prompt)).toContain('Others have pushed commits');

  // One that conflicts waits for Update.
  const conflicting = work.teammatePushes(branch, { 'b.txt': 'theirs\n' });
  expect((await work.fetch()).remoteChange.kind).toBe('conflicts');
  expect([await work.takeIn(conflicting, 'merge'), contentOf(path, 'b.txt')]).toEqual(['conflicts', 'pending\n']);
  expect(await work.update()).toMatchObject({ outcome: 'conflicts', base: `origin/${branch}` });
  await work.play(() => writeFiles(path, { 'b.txt': 'both\n' }));
  expect(await work.standing()).toMatchObject({ remoteChange: null, update: null });
  expect(await work.do('push')).toMatchObject([{ outcome: 'pushed' }]);
});

test('a rewritten or deleted branch changes nothing until a person chooses', async ({ sharedTask }) => {
  const work = await sharedTask();
  const { path, branch, remote } = work;
  // A branch of the same name that Taskproof never pushed is nobody's business.
  work.teammatePushes(branch, { 'stranger.txt': '' }, 'origin/main');
  await work.do('commit');
  expect(await failureOf(work.do('push'))).toMatchObject(refusal('commits that this workspace lacks'));
  expect(await work.fetch()).toMatchObject({ state: 'unpublished', remoteChange: null });
  git(remote, 'branch', '--delete', '--force', branch);
  await work.do('push');
  const ours = headOf(path);

  const seen = work.teammatePushes(branch, { 'one.txt': '' }, 'origin/main');
  expect((await work.fetch()).remoteChange).toMatchObject({ kind: 'rewritten', commit: seen });
  expect([await work.takeIn(seen, 'merge'), headOf(path)]).toEqual(['conflicts', ours]);
  const unseen = work.teammatePushes(branch, { 'two.txt': '' });
  expect(await failureOf(work.settle('ours', seen))).toMatchObject(refusal('stale info'));
  await work.fetch();
  expect(await failureOf(work.settle('ours', seen))).toMatchObject(refusal('has changed since'));

  writeFiles(path, { 'pending.txt': '' });
  await work.settle('theirs', unseen);
  expect([headOf(path), git(path, 'status', '--short'), (await work.standing()).remoteChange]).toEqual([
    unseen,
    '',
    null,
  ]);
  const [{ id: snapshotId }] = await work.read('snapshots');
  await work.do('rewind', { snapshotId });
  expect([headOf(path), git(path, 'status', '--short')]).toEqual([ours, '?? pending.txt']);
  expect((await work.standing()).remoteChange).toMatchObject({ kind: 'diverged', commit: unseen });
  await work.settle('ours', unseen);
  expect(git(remote, 'rev-parse', branch)).toBe(ours);

  git(remote, 'branch', '--delete', '--force', branch);
  expect((await work.fetch()).remoteChange).toMatchObject({ kind: 'deleted', commit: null });
  expect(await failureOf(work.settle('theirs', null))).toMatchObject(refusal('nothing to take'));
  await work.settle('ours', null);
  expect([git(remote, 'rev-parse', branch), (await work.standing()).remoteChange]).toEqual([ours, null]);
});

test('after a rebase, Push replaces only the commit that was rebased', async ({ sharedTask }) => {
  const work = await sharedTask();
  const { path, branch, remote } = work;
  await work.do('commit');
  await work.do('push');
  work.teammatePushes('main', { 'one.txt': '' });
  await work.update({ how: 'rebase' });
  expect((await work.standing()).remoteChange).toBeNull();
  await work.do('push');
  expect(git(remote, 'rev-parse', branch)).toBe(headOf(path));

  work.teammatePushes('main', { 'two.txt': '' });
  await work.update({ how: 'rebase' });
  const theirs = work.teammatePushes(branch, { 'theirs.txt': '' });
  expect(await failureOf(work.do('push'))).toMatchObject(refusal('stale info'));
  expect(git(remote, 'rev-parse', branch)).toBe(theirs);
  await work.fetch();
  await work.do('push');
  expect(git(remote, 'ls-tree', '--name-only', branch)).toContain('one.txt\ntheirs.txt\ntwo.txt');

  git(path, 'commit', '--amend', '--message=Amended');
  expect(await failureOf(work.do('push'))).toMatchObject(refusal('non-fast-forward'));
});

test('a submodule follows the base, and is not the task’s change', async ({ scratch }) => {
  const env = { GIT_CONFIG_COUNT: '1', GIT_CONFIG_KEY_0: 'protocol.file.allow', GIT_CONFIG_VALUE_0: 'always' };
  const server = await TestServer.start(scratch, { env, sandbox: false });
  const [library, repository] = [scratch.repository(), scratch.repository()];
  git(repository, '-c', 'protocol.file.allow=always', 'submodule', 'add', library, 'lib');
  commitAll(repository);
  await addShellAgent(server);
  const { task } = await shellTask(server, scratch, { repositories: [{ path: repository }], prompt: 'touch mine.txt' });
  const work = await branchOf(task);
  const newer = commitFiles(library, { 'newer.txt': '' });
  git(join(repository, 'lib'), 'pull');
  commitAll(repository);

  expect(await work.update()).toMatchObject({ outcome: 'merged', base: 'main' });
  expect([headOf(join(work.path, 'lib')), await work.changed()]).toEqual([newer, ['mine.txt']]);
});

test.skipIf(process.platform !== 'linux')(
  'a sandboxed workspace is updated, and takes commits in',
  async ({ scratch }) => {
    const server = await TestServer.start(scratch, { sandbox: true });
    const agent = await addFakeAgent(server, scratch);
    const shared = sharedRepository(scratch);
    const task = await TaskHandle.create(server, scratch, agent.id, { repositories: [{ path: shared.repository }] });
    async function play(files) {
      const turn = await agent.nextTurn();
      writeFiles((await task.get()).workspace.paths[0], files);
      turn.end();
      await task.settled();
    }
    await play({ 'a.txt': 'mine\n' });
    const work = await branchOf(task);
    shared.teammatePushes('main', { 'b.txt': 'theirs\n' });
    expect(await work.update({ how: 'rebase' })).toMatchObject({ outcome: 'rebased' });

    shared.teammatePushes('main', { 'a.txt': 'theirs\n' });
    expect(await work.update()).toMatchObject({ outcome: 'conflicts' });
    await play({ 'a.txt': 'both\n' });
    expect(await work.standing()).toMatchObject({ update: null, behind: 0, ahead: 2 });
    await work.do('push');
    const theirs = shared.teammatePushes(work.branch, { 'theirs.txt': '' });
    await work.fetch();
    expect([headOf(work.path), git(work.path, 'status', '--short')]).toEqual([theirs, '']);
    expect([await work.changed(), server.loggedErrors]).toEqual([['a.txt', 'theirs.txt'], []]);
  },
);

test('a server that is killed as it writes the files, and again as it pushes, finishes that Update once', {
  tags: 'slow',
}, async ({ scratch }) => {
  const agent = await FakeAgent.start(scratch);
  const bin = scratch.folder();
  writeScript(bin, 'gh', 'echo https://example.com/pull/1');
  const program = await (await Program.create(scratch, { PATH: [bin, process.env.PATH].join(delimiter) })).serve();
  await program.api.agents.save.mutate({ id: 'fake', argv: agent.argv });
  const shared = sharedRepository(scratch, { ...FILES, '.gitattributes': 'z.txt filter=held\n' });
  const task = await TaskHandle.create(program, scratch, 'fake', { repositories: [{ path: shared.repository }] });
  const turn = await agent.nextTurn();
  writeFiles(turn.peer.cwd, { 'a.txt': 'mine\n' });
  turn.end();
  await task.settled();
  const { path, branch, update, standing } = await branchOf(task);
  await program.api.workspace.pullRequest.mutate(task.ref);
  shared.teammatePushes('main', { 'a.txt': 'theirs\n', 'z.txt': 'last\n' });

  // git writes the files in order, and waits at the last one. Once released, it fails there.
  const held = await heldCheck(scratch);
  const wait = `'${held.check.argv.join("' '")}' >&2`;
  writeScript(bin, 'held-filter', `${wait}; kill -9 $PPID`);
  git(shared.repository, 'config', 'filter.held.smudge', 'held-filter');
  const cutOff = failureOf(update({ requestKey: 'k' }));
  const writing = await held.next();
  await program.kill();
  await cutOff;
  git(shared.repository, 'config', '--unset', 'filter.held.smudge');
  writing.release();
  await writing.closed;

  await program.serve();
  const resolving = await agent.nextTurn();
  const again = await program.json('task', 'update', task.id, '--request-key', 'k');
  expect([resolving.text, again.results]).toMatchObject([expect.stringContaining('a.txt'), [{ outcome: 'conflicts' }]]);
  writeFiles(path, { 'a.txt': 'both\n' });
  writeScript(join(shared.remote, 'hooks'), 'post-receive', wait);
  resolving.end();
  await held.next();
  await program.kill();

  await program.serve();
  await expect.poll(standing).toMatchObject({ state: 'open', update: null, behind: 0, remoteChange: null });
  expect(git(shared.remote, 'rev-parse', branch)).toBe(headOf(path));
  expect([subjects(path).length, contentOf(path, 'z.txt'), agent.turns.length]).toEqual([2, 'last\n', 2]);
  expect((await program.run(['task', 'update', task.id])).stdout).toMatch(/^shop +up to date$/);
});
