import { expect } from 'vitest';
import { Program } from '../support/program.js';
import { quiz, runTests } from '../support/proof.js';
import { register, testWithUnknownForge } from './support/fixtures.js';

// Outside a `describe`, `override` would change the fixture for every later file of this worker.
const test = testWithUnknownForge.extend({ hostedFiles: quiz });

test('the CLI takes issues and pull requests, and a kill while a commit is fetched loses nothing', async ({
  scratch,
  forge,
  hosted,
}) => {
  const program = await (await Program.create(scratch)).serve();
  await forge.addTo(program.api);
  const clone = await hosted.clone(scratch);
  const repositoryId = await register(program.api, clone);
  await program.api.proof.saveRepositoryCheck.mutate({ repositoryId, check: runTests });
  const issue = await hosted.openIssue({ title: 'Wrong answer' });
  await hosted.commit('fix', { 'answer.txt': '42\n' });
  const pull = await hosted.openPull({ branch: 'fix' });

  const takeIssue = ['task', 'create', '--issue', issue.url, '--agent', 'demo', '--step', 'Backlog'];
  for (const [url, cause] of [
    [issue.url, 'is the label of no runner'],
    [pull.url, 'cannot be given for a pull request'],
  ]) {
    const refused = await program.json('task', 'create', '--issue', url, '--agent', 'demo', '--runner-label', 'gpu');
    expect(refused.error.message).toContain(cause);
  }
  const fetching = forge.intercept(/./, 'hang', { git: true });
  const [made, proving, list, label] = await Promise.all([
    program.json(...takeIssue, '--prompt', 'Be brief'),
    program.json('task', 'create', '--issue', pull.url),
    program.run(['issue', 'list', clone]),
    program.json('issue', 'label', clone, 'agent', '--agent', 'demo'),
  ]);
  expect(made).toMatchObject({ title: 'Wrong answer', isNew: true, issue });
  expect(list.stdout).toContain(issue.url);
  expect((await program.run(['issue', 'list', hosted.cloneUrl])).stdout).toContain(issue.url);
  expect(await program.json('issue', 'label', hosted.cloneUrl)).toEqual(label);
  expect(label.rule).toMatchObject({ label: 'agent', agentId: 'demo' });

  await fetching.reached;
  await program.kill();
  fetching.release();
  await program.serve();
  expect(await program.json(...takeIssue)).toMatchObject({ id: made.id, isNew: false });
  await expect.poll(() => program.api.tasks.get.query({ taskId: proving.id })).toMatchObject({ verdict: 'verified' });
});
