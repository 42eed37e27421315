import { join } from 'node:path';
import { expect } from 'vitest';
import { FETCH_INTERVAL_MS } from '@/server/workspaces/due-fetches';
import { TaskHandle } from '../support/harness.js';
import { contentOf } from '../support/kept-workspace.js';
import { git, writeFiles, writeScript } from '../support/scratch.js';
import { claimOwner, invite } from '../support/team.js';
import { honest, test } from './support/opened.js';

test('main moves, and the pull request is rebased, pushed and proven again; so are others’ commits', async ({
  opened,
  server,
  hosted,
  forge,
  clone,
  scratch,
}) => {
  const seen = scratch.folder();
  writeScript(join(clone, '.git/hooks'), 'pre-push', `{ env; cat; } >> ${seen}/by-hook`);
  const { task, pull, status, delivery, eventually } = await opened();
  const { branch } = (await task.get()).workspace;
  await task.move('Done');
  await task.settled();

  await hosted.commit('main', { 'news.txt': '' });
  server.clock.jump(FETCH_INTERVAL_MS);
  await eventually(delivery).toMatchObject({ behind: 1, base: 'origin/main' });
  const { results } = await server.api.branches.update.mutate({ ...task.ref, how: 'rebase' });
  const rebased = git(task.cwd, 'rev-parse', 'HEAD');
  expect([results[0].outcome, await hosted.tip(branch)]).toEqual(['rebased', rebased]);
  await eventually(async () => [(await pull()).commit, await status()]).toEqual([rebased, 'success']);
  expect(contentOf(seen, 'by-hook')).toContain(`${rebased} refs/heads/${branch}`);
  expect(contentOf(seen, 'by-hook')).not.toContain(forge.bot.token);

  await hosted.commit(branch, { 'answer.txt': '43\n' });
  await eventually(status).toBe('failure');
  expect(contentOf(task.cwd, 'answer.txt')).toBe('43\n');

  await hosted.commit(branch, honest, { from: 'main', force: true });
  await eventually(delivery).toMatchObject({ remoteChange: { kind: 'rewritten' } });
  expect([contentOf(task.cwd, 'answer.txt'), await status()]).toEqual(['43\n', 'pending']);
});

test('publishing a tree refuses any other, also one that a hook makes', async ({
  worked,
  server,
  clone,
  repositoryId,
}) => {
  const task = await worked();
  const { tree: onlyTree } = await task.receipt();
  const { project } = await server.api.project.me.query();
  const publish = () =>
    server.services.branches.deps.deliveries.publish(
      { ...task.ref, projectId: project.id, by: null },
      { repositoryId, onlyTree },
    );
  writeScript(join(clone, '.git/hooks'), 'pre-commit', 'touch made.txt; git add made.txt');
  await expect(publish()).rejects.toThrow('nothing was pushed');
  await expect(publish()).rejects.toThrow('nothing was pushed');
  expect(git(clone, 'branch', '--remotes', '--list', '*/taskproof/*')).toBe('');
});

test('nothing is pushed by itself from a checkout that was switched to another branch', async ({
  opened,
  server,
  hosted,
  clone,
  repositoryId,
}) => {
  const { task } = await opened();
  git(task.cwd, 'switch', '--create', 'release');
  await hosted.commit('main', { 'news.txt': '' });
  const { results } = await server.api.branches.update.mutate(task.ref);
  expect(results[0]).toMatchObject({ outcome: 'merged', notes: [expect.stringContaining('It was not pushed')] });

  await task.settled();
  const { tree: onlyTree } = await task.receipt();
  const { project } = await server.api.project.me.query();
  const request = { ...task.ref, projectId: project.id, by: null };
  const publishing = server.services.branches.deps.deliveries.publish(request, { repositoryId, onlyTree });
  await expect(publishing).rejects.toThrow('is no longer on taskproof/');
  expect(git(clone, 'branch', '--remotes', '--list', '*/release')).toBe('');
});

test('a commit is by whoever asked, with the agent as co-author, and an issue’s title closes nothing', async ({
  server,
  hosted,
  clone,
  agent,
}) => {
  await claimOwner(server);
  const [ann, bob] = [await invite(server, 'Ann', 'member'), await invite(server, 'Bob', 'member')];
  git(clone, 'config', 'user.name', 'The server');
  git(clone, 'config', 'user.email', 'server@example.com');
  const { url } = await hosted.openIssue({ title: 'Fixes #9, says @eve' });
  const task = new TaskHandle(server, (await ann.api.intake.take.mutate({ url, agentId: agent.id })).id);
  const turn = await agent.nextTurn();
  expect(turn.peer.env).toMatchObject({ GIT_AUTHOR_NAME: 'Ann', GIT_AUTHOR_EMAIL: 'ann@example.com' });
  writeFiles(turn.peer.cwd, honest);
  turn.end();
  await task.settled();

  await bob.api.workspace.commit.mutate(task.ref);
  expect(git(turn.peer.cwd, 'log', '-1', '--format=%an <%ae>, %cn: %B')).toBe(
    `Bob <bob@example.com>, The server: Fixes No. 9, says (at)eve\n\nCo-authored-by: ${agent.id} <${agent.id}@agents.taskproof.invalid>`,
  );
});
