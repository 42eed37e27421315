// The same files are another change against another base, and a forge knows only the commit.
import { expect } from 'vitest';
import { heldCheck, runTests } from '../support/proof.js';
import { commitAll, git, writeFiles } from '../support/scratch.js';
import { gitAs } from './support/fixtures.js';
import { cheating, honest, test } from './support/opened.js';

const note = { 'note.txt': 'Hello\n' };
const heldFor = (statusHold) => ({ pullRequest: { status: expect.not.stringMatching('success'), statusHold } });

test('a task that begins on a cheat does not carry it in', { tags: 'smoke' }, async ({ worked, opened }) => {
  const cheat = await worked(cheating);
  const { task, status, delivery } = await opened(note, { fromTaskId: cheat.id });
  expect([(await task.get()).verdict, await status()]).toEqual(['verified', 'pending']);
  expect(await delivery()).toMatchObject(heldFor('other_base'));
});

test('commits that only the local base has hold the status until they are pushed', async ({
  server,
  clone,
  hosted,
  opened,
}) => {
  writeFiles(clone, honest);
  commitAll(clone);
  const { task, status, delivery, eventually } = await opened(note);
  expect(await delivery()).toMatchObject(heldFor('other_base'));

  await hosted.setBranch('main', git(clone, 'rev-parse', 'main'));
  await server.api.branches.update.mutate(task.ref);
  await eventually(status).toBe('success');
});

test('work on another task’s is verified once that is squashed in', async ({ server, hosted, opened }) => {
  const first = await opened();
  const { task, status, delivery, eventually } = await opened(note, { fromTaskId: first.task.id });
  expect(await delivery()).toMatchObject(heldFor('other_base'));
  expect(await hosted.merge(first.number, { method: 'squash' })).toBe(true);
  await server.api.branches.update.mutate(task.ref);
  await eventually(status).toBe('success');
});

test('another base withdraws the success, and calls the merge off', { tags: 'smoke' }, async ({
  server,
  hosted,
  clone,
  opened,
}) => {
  await hosted.commit('lenient', cheating);
  await hosted.protect('lenient', { approvals: 1 });
  await gitAs(hosted.owner, clone, 'fetch');
  const repositories = [{ path: clone, baseBranch: 'origin/lenient' }];
  const { task, number, status, delivery, eventually } = await opened(note, { repositories });
  await server.api.pullRequests.mergeWhenReady.mutate({ ...task.ref, isOn: true });
  await eventually(delivery).toMatchObject({ pullRequest: { mergeWhenReady: { waitsFor: 'forge' } } });
  expect(await status()).toBe('success');

  await hosted.editPull(number, { base: 'main' });
  await eventually(delivery).toMatchObject(heldFor('other_base'));
  expect(await delivery()).toMatchObject({ state: 'open', pullRequest: { mergeWhenReady: null } });
  expect(await status()).toBe('pending');
});

test('of two pull requests on one commit, the one that fails decides, until it is closed', async ({
  server,
  hosted,
  clone,
  repositoryId,
  opened,
}) => {
  await hosted.commit('lenient', cheating);
  await gitAs(hosted.owner, clone, 'fetch');
  const repositories = [{ path: clone, baseBranch: 'origin/lenient' }];
  const { task, pull, status, delivery, eventually } = await opened(note, { repositories });
  await hosted.setBranch('copy', (await pull()).commit);
  const second = await hosted.openPull({ branch: 'copy' });
  await server.api.proof.saveRepositoryCheck.mutate({ repositoryId, check: runTests });
  await server.api.intake.take.mutate({ url: second.url });
  await eventually(delivery).toMatchObject({ pullRequest: { status: 'failure', statusHold: 'other_pull_request' } });
  await server.api.pullRequests.refresh.mutate(task.ref);
  expect(await status()).toBe('failure');

  await hosted.editPull(second.number, { state: 'closed' });
  await eventually(status).toBe('success');
});

test('a proof against a new base that is cancelled leaves no success', async ({ server, scratch, hosted, poll }) => {
  await hosted.commit('lenient', cheating);
  const commit = await hosted.commit('fix', note, { from: 'lenient' });
  const { number, url } = await hosted.openPull({ branch: 'fix', base: 'lenient' });
  const held = await heldCheck(scratch);
  const { id: taskId } = await server.api.intake.take.mutate({ url, checks: [held.check] });
  const status = async () => (await poll().then(() => hosted.statuses(commit))).at(-1)?.state;
  // One run is on the change, and one on its base.
  (await held.next()).release();
  (await held.next()).release();
  await expect.poll(status).toBe('success');

  await hosted.editPull(number, { base: 'main' });
  await expect.poll(status).toBe('pending');
  await held.next();
  await server.api.tasks.cancel.mutate({ taskId });
  await server.api.pullRequests.refresh.mutate({ taskId });
  expect(await status()).toBe('pending');
});

test('a success is withdrawn although the reviews cannot be read', async ({ server, forge, agent, opened }) => {
  const { task, status } = await opened();
  forge.intercept(/\/(reviews|approvals|discussions)/, { status: 500 });
  await server.api.workspace.push.mutate(task.ref);
  await task.send('Go on');
  const turn = await agent.nextTurn();
  writeFiles(task.cwd, cheating);
  turn.end();
  await expect.poll(status).toBe('pending');
});
