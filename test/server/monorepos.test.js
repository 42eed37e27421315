import { rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { failureOf } from '../support/clients.js';
import { test } from '../support/harness.js';
import { quiz, runTests, shell } from '../support/proof.js';
import { writeFiles } from '../support/scratch.js';
import { claimOwner, invite } from '../support/team.js';

const monorepo = {
  'shared/colours.txt': 'red\n',
  ...Object.fromEntries(Object.entries(quiz).map(([path, text]) => [`apps/web/${path}`, text])),
};

test('the agent and a task’s checks start in the named folder, and the repository’s at its top', async ({
  newTask,
  agent,
  scratch,
  server,
}) => {
  const root = scratch.repository(monorepo);
  const { id: repositoryId } = await server.api.project.saveRepository.mutate({ path: root });
  await server.api.proof.saveRepositoryCheck.mutate({ repositoryId, check: shell('test -d shared', { name: 'top' }) });
  const task = await newTask({ repositories: [{ path: join(root, 'apps/web') }], checks: [runTests] });
  const turn = await agent.nextTurn();
  expect(turn.peer.cwd).toBe(join((await task.get()).workspace.paths[0], 'apps/web'));
  writeFiles(turn.peer.cwd, { 'answer.txt': '42\n' });
  turn.end();
  await task.settled();

  const results = async () =>
    Object.fromEntries((await task.receipt()).checks.map(({ check, status }) => [check.name, status]));
  await expect.poll(results).toEqual({ top: 'passed', tests: 'passed' });
  await expect
    .poll(async () => (await task.receipt()).checks.find(({ check }) => check.name === 'tests').baseline?.status)
    .toBe('failed');
  const found = await server.api.workspace.findFiles.query({ ...task.ref, query: '.txt' });
  expect(found.map(({ mention }) => mention).sort()).toEqual(['../../shared/colours.txt', 'answer.txt']);

  const subtask = await newTask({ repositories: [], parentId: task.id });
  expect((await agent.nextTurn()).peer.cwd).toBe(join((await subtask.get()).workspace.paths[0], 'apps/web'));
});

test('a check’s script is protected in the named folder, and without the folder the check does not pass', async ({
  newTask,
  agent,
  scratch,
}) => {
  const root = scratch.repository({ ...monorepo, 'run-tests.sh': 'true\n' });
  const task = await newTask({ repositories: [{ path: join(root, 'apps/web') }], checks: [runTests] });
  const turn = await agent.nextTurn();
  rmSync(turn.peer.cwd, { recursive: true });
  turn.end();
  await task.settled();

  const { checks, findings } = await task.receipt();
  expect(checks[0].result).toMatchObject({ status: 'error', detail: 'It could not run: its folder, web, is gone.' });
  expect(findings.map(({ subject }) => subject)).toContain('apps/web/run-tests.sh');
});

test('a folder that merely lies inside a repository is named as such', async ({ newTask, agent, scratch, server }) => {
  const root = scratch.repository(undefined, 'dotfiles');
  const path = join(root, 'code/new-app');
  writeFiles(path, { 'index.js': '' });
  expect(await server.api.project.inspectRepository.query({ path })).toMatchObject({
    root,
    subfolder: null,
    untrackedFolder: 'code/new-app',
  });

  const task = await newTask({ repositories: [{ path }] });
  const { cwd } = (await agent.nextTurn()).peer;
  expect((await task.get()).workspace).toMatchObject({
    paths: [cwd],
    notes: [{ kind: 'folder_not_tracked', repository: 'dotfiles', paths: [path] }],
  });
});

test('a member may name a folder of a registered repository, but not leave it that way', async ({
  scratch,
  server,
}) => {
  const root = scratch.repository(monorepo, 'registered');
  symlinkSync(scratch.repository(undefined, 'private'), join(root, 'link'));
  await server.api.project.saveRepository.mutate({ path: root });
  await claimOwner(server);
  const { api } = await invite(server, 'Mel', 'member');
  const inspect = (path) => api.project.inspectRepository.query({ path });

  expect(await inspect(`${root}/apps/web/`)).toMatchObject({ root, subfolder: 'apps/web' });
  for (const path of [`${root}/link`, `${root}/../private`, `${root}-other`])
    expect(await failureOf(inspect(path))).toMatchObject({ code: 'forbidden' });
});
