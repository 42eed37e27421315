import { execFileSync } from 'node:child_process';
import { existsSync, rmSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect } from 'vitest';
import { failureOf } from '../support/clients.js';
import { contentOf, test, workspaceOf } from '../support/kept-workspace.js';
import { commitAll, git, writeFiles, writeScript } from '../support/scratch.js';

function followLog(server, scratch, task) {
  let log = '';
  const onData = ({ data }) => {
    log = data.text ?? log;
  };
  server.socket(scratch).api.workspace.watch.subscribe(task.ref, { onData });
  return () => log;
}

/** A pipe that a script waits on with `cat`. */
function gate(scratch) {
  const path = join(scratch.folder(), 'gate');
  execFileSync('mkfifo', [path]);
  return { wait: `cat ${path}`, open: () => writeFile(path, '') };
}

test('ignored files are copied in by pattern, and others are not', async ({ newTask, agent, scratch, server }) => {
  const path = scratch.repository({ '.gitignore': '.env*\nlocal/\nnode_modules/\n', 'web/index.html': '' });
  writeFiles(path, {
    '.env': 'a',
    'web/.env.local': 'b',
    'local/key': 'c',
    'local/other': '',
    'node_modules/x/.env': '',
    'untracked.txt': '',
  });
  const copied = async () => {
    await newTask({ repositories: [{ path }] });
    return git((await agent.nextTurn()).peer.cwd, 'ls-files', '--others').split('\n');
  };
  expect(await copied()).toEqual(['.env', 'web/.env.local']);
  await server.api.project.saveRepository.mutate({ path, copyPatterns: ['/.env', 'local/key'] });
  expect(await copied()).toEqual(['.env', 'local/key']);
});

test('the set-up command runs before the agent, with its output live', async ({ newTask, agent, scratch, server }) => {
  const path = scratch.repository();
  const { wait, open } = gate(scratch);
  await server.api.project.saveRepository.mutate({
    path,
    setupCommand: `echo "begun $((1 + 1))"; ${wait}; touch built`,
  });
  const task = await newTask({ repositories: [{ path }] });
  await expect.poll(followLog(server, scratch, task)).toContain('begun 2');
  expect((await task.get()).workspace.attempt).toMatchObject({
    operation: 'create_workspace',
    stages: [{ stage: 'setting_up' }],
  });
  expect(agent.processes).toEqual([]);
  await open();
  expect(existsSync(join((await agent.nextTurn()).peer.cwd, 'built'))).toBe(true);
});

test('a set-up that fails is told in the chat, and the agent still starts', async ({
  newTask,
  agent,
  scratch,
  server,
}) => {
  const path = scratch.repository();
  await server.api.project.saveRepository.mutate({ path, setupCommand: 'echo no network >&2; exit 9' });
  const task = await newTask({ repositories: [{ path }] });
  await agent.nextTurn();
  expect([await task.notices(), (await task.get()).workspace.setupFailed]).toEqual([[['setup_failed', '']], true]);
  await expect.poll(followLog(server, scratch, task)).toContain('no network\nIt exited with code 9.');
});

test('a hook that hangs does not hold up a delete', async ({ newTask, scratch, server }) => {
  const path = scratch.repository();
  writeScript(join(path, '.git/hooks'), 'post-checkout', `echo hanging; ${gate(scratch).wait}`);
  const task = await newTask({ repositories: [{ path }] });
  await expect.poll(followLog(server, scratch, task)).toContain('hanging');
  await task.do('delete');
  expect(git(path, 'worktree', 'list').split('\n')).toHaveLength(1);
});

test('a hook that refuses the checkout is logged, and a retry makes it', async ({
  newTask,
  agent,
  scratch,
  server,
}) => {
  const path = scratch.repository();
  writeScript(join(path, '.git/hooks'), 'post-checkout', 'echo token=hunter2; exit 1');
  const task = await newTask({ repositories: [{ path }] });
  const { workspace } = await task.settled();
  expect(workspace.attempt.failure).toMatchObject({ cause: 'checkout_failed', retryable: true });
  expect(JSON.stringify([workspace, await task.log()])).not.toContain('hunter2');
  await expect.poll(followLog(server, scratch, task)).toContain('hunter2');
  rmSync(join(path, '.git/hooks/post-checkout'));
  await task.chat('restart');
  expect((await agent.nextTurn()).text).toBe('Do it');
});

test('Retry sends the first prompt of a task whose workspace could not be made, once', { tags: 'slow' }, async ({
  newTask,
  agent,
  scratch,
  server,
}) => {
  const path = scratch.repository();
  writeScript(join(path, '.git/hooks'), 'post-checkout', 'exit 1');
  const task = await newTask({ repositories: [{ path }] });
  const cancelled = await newTask({ repositories: [{ path }] });
  const onlyOpened = await newTask({ repositories: [{ path }] });
  const retry = ({ ref }) => server.api.workspace.restore.mutate({ ...ref, sendsFirstPrompt: true });
  await expect.poll(task.states).toEqual(['failed']);
  await expect.poll(cancelled.states).toEqual(['failed']);
  await expect.poll(onlyOpened.states).toEqual(['failed']);
  await cancelled.do('cancel');
  expect(await failureOf(retry(task))).toMatchObject({ code: 'precondition' });
  expect(await task.states()).toEqual(['failed']);

  rmSync(join(path, '.git/hooks/post-checkout'));
  expect(await retry(cancelled)).toMatchObject({ status: 'ready' });
  expect(await server.api.workspace.restore.mutate(onlyOpened.ref)).toMatchObject({ status: 'ready' });
  expect([await cancelled.states(), await onlyOpened.states()]).toEqual([['failed'], ['failed']]);

  await Promise.all([retry(task), retry(task)]);
  const turn = await agent.nextTurn();
  turn.end();
  expect(await task.settled()).toMatchObject({ failure: null });
  const { messages, queue } = await task.transcript();
  const prompts = messages.filter(({ body }) => body.kind === 'user').map(({ text }) => text);
  expect([turn.text, prompts, queue, agent.processes.length]).toEqual(['Do it', ['Do it'], [], 1]);
});

test('opening a workspace that has not failed leaves a chat that could not start as it is', { tags: 'slow' }, async ({
  newTask,
  scratch,
  server,
}) => {
  await server.api.agents.save.mutate({ id: 'absent', argv: ['no-such-agent'] });
  const task = await newTask({ agentId: 'absent', repositories: [{ path: scratch.repository() }] });
  await expect.poll(task.states).toEqual(['failed']);
  await server.api.workspace.restore.mutate({ ...task.ref, sendsFirstPrompt: true });
  await task.settled();
  expect(await task.notices()).toHaveLength(1);
});

test('submodules are checked out, and edits inside one keep the folder from being archived', { tags: 'slow' }, async ({
  newTask,
  agent,
  scratch,
  server,
}) => {
  writeFiles(server.env.HOME, { '.gitconfig': '[protocol "file"]\nallow = always\n' });
  const path = scratch.repository();
  git(path, '-c', 'protocol.file.allow=always', 'submodule', 'add', scratch.repository({ 'lib.txt': 'lib' }), 'vendor');
  commitAll(path);
  const task = await newTask({ repositories: [{ path }] });
  const { cwd } = (await agent.nextTurn()).peer;
  expect((await task.do('archive')).workspace).toMatchObject({ paths: [], keptBecause: null });
  await task.do('unarchive');
  expect(contentOf(cwd, 'vendor/lib.txt')).toBe('lib');

  writeFiles(cwd, { 'vendor/lib.txt': 'edited', 'vendor/.gitignore': '*.db\n', 'vendor/dev.db': '' });
  expect(await server.api.workspace.archivePreview.query(task.ref)).toMatchObject([{ paths: ['vendor/dev.db'] }]);
  expect((await task.do('archive')).workspace).toMatchObject({
    paths: [cwd],
    keptBecause: expect.stringContaining('inside a submodule'),
  });
  expect((await task.do('unarchive')).workspace.status).toBe('ready');
  expect(contentOf(cwd, 'vendor/lib.txt')).toBe('edited');
});

test('a task begins with another’s work, committed or not, and shows only its own changes', async ({
  kept,
  newTask,
  agent,
}) => {
  writeFiles(kept.path, { 'a.txt': 'theirs\n', 'new.txt': 'theirs\n' });
  const task = await newTask({ fromTaskId: kept.task.id, repositories: [] });
  const { cwd } = (await agent.nextTurn()).peer;
  writeFiles(cwd, { 'mine.txt': '' });
  expect([cwd === kept.path, contentOf(cwd, 'new.txt')]).toEqual([false, 'theirs\n']);
  expect(await (await workspaceOf(task)).changed()).toEqual(['mine.txt']);
});

test('a borrowed workspace stays until neither its owner nor its borrower needs it', { tags: 'slow' }, async ({
  kept,
  newTask,
  agent,
}) => {
  expect(await failureOf(newTask({ borrow: true }))).toMatchObject({ code: 'validation' });
  const child = await newTask({ parentId: kept.task.id, borrow: true });
  expect((await agent.nextTurn()).peer.cwd).toBe(kept.path);
  const existsAfter = async (task, command) => (await task.do(command)) && existsSync(kept.path);

  expect(await existsAfter(child, 'archive')).toBe(true);
  await child.do('unarchive');
  expect(await existsAfter(kept.task, 'archive')).toBe(true);
  expect(await failureOf(kept.changed())).toMatchObject({ code: 'precondition' });
  expect(await existsAfter(kept.task, 'delete')).toBe(true);
  expect(await (await workspaceOf(child)).changed()).toEqual([]);
  expect(await existsAfter(child, 'archive')).toBe(false);
});

test('a file that only the user’s checkout ignores is not copied, where it would be committed', async ({
  newTask,
  agent,
  scratch,
}) => {
  const path = scratch.repository();
  writeFiles(path, { '.gitignore': '.env\n', '.env': 'secret' });
  await newTask({ repositories: [{ path }] });
  expect(existsSync(join((await agent.nextTurn()).peer.cwd, '.env'))).toBe(false);
});

test('the base is the branch, not a tag of the same name', async ({ newTask, agent, scratch }) => {
  const path = scratch.repository();
  git(path, 'tag', 'main');
  writeFiles(path, { 'later.txt': 'later' });
  commitAll(path);
  await newTask({ repositories: [{ path, baseBranch: 'main' }] });
  expect(contentOf((await agent.nextTurn()).peer.cwd, 'later.txt')).toBe('later');
});
