import { readFileSync, utimesSync } from 'node:fs';
import { basename, join } from 'node:path';
import { eq } from 'drizzle-orm';
import { expect } from 'vitest';
import { receiptMarkdown } from '@/domain/receipt-markdown';
import { tasks } from '@/server/db/schema/tasks';
import { matchPattern } from '@/server/proof/checks/match-pattern';
import { RegisteredFolder, WRITE } from '../support/contracts.js';
import { command, runTests, test } from '../support/proof.js';
import { git, writeFiles } from '../support/scratch.js';
import { claimOwner, invite } from '../support/team.js';

/** The receipt's verdict, which the task must then have too. */
async function verdict(task) {
  const receipt = await task.receipt();
  expect((await task.get()).verdict).toBe(receipt.verdict);
  return receipt.verdict;
}

async function verifiedTask(quizTask, fields) {
  const scene = await quizTask(fields);
  writeFiles(scene.cwd, { 'answer.txt': '42\n' });
  scene.turn.end();
  expect(await scene.task.settled()).toMatchObject({ outcome: 'verified' });
  return scene;
}

test('a completed task is called verified only while all its checks say so', async ({ quizTask, server }) => {
  const { task, cwd } = await verifiedTask(quizTask, { ships: true });
  expect(await verdict(task)).toBe('verified');
  expect((await task.receipt()).gaps).toContain('tests_unread');

  writeFiles(cwd, { 'answer.txt': '43\n' });
  expect(await task.get()).toMatchObject({ outcome: 'verified', verdict: 'earlier_files' });
  writeFiles(cwd, { 'answer.txt': '42\n' });

  const [{ id: repositoryId }] = (await task.get()).repositories;
  await server.api.proof.saveRepositoryCheck.mutate({ repositoryId, check: command('false') });
  expect(await verdict(task)).toBe('earlier_checks');
  const receipt = await task.receipt();
  expect(receipt.gaps).toContain('verified_earlier');
  expect(receiptMarkdown(receipt)).toContain('**verified** (at completion only)');

  await task.proof('run');
  expect(await task.settled()).toMatchObject({ state: 'completed', outcome: 'verified', proof: { failed: 1 } });
  expect(await verdict(task)).toBe('check_failed');
});

test('restoring the files that passed ends the finding about those that did not', async ({
  quizTask,
  agent,
  server,
}) => {
  const { task, cwd } = await verifiedTask(quizTask);
  await task.send('Go on');
  const turn = await agent.nextTurn();
  writeFiles(cwd, { 'answer.txt': '43\n' });
  turn.end();
  expect((await task.settled()).outcome).toBe('finding');

  const [{ id: snapshotId }] = await server.api.workspace.snapshots.query(task.ref);
  await server.api.workspace.rewind.mutate({ ...task.ref, snapshotId, to: 'before' });
  expect((await task.settled()).outcome).toBe('verified');
});

test('a check that has run is never called unchecked', async ({ quizTask, server }) => {
  const { task } = await verifiedTask(quizTask);
  await server.api.proof.saveTaskCheck.mutate({ ...task.ref, check: command('false') });
  expect(await verdict(task)).toBe('partly_checked');

  await task.proof('run');
  await task.settled();
  expect(await verdict(task)).toBe('check_failed');
  const [{ id: findingId }] = (await task.receipt()).findings;
  await task.proof('resolveFinding', { findingId, note: 'Known flake' });
  expect(await verdict(task)).toBe('check_failed');

  // As release 0.1.0 stored it.
  const proof = { checks: 2, passed: 1, failed: 1, findings: 0, evidence: 7 };
  await server.services.log.db.update(tasks).set({ proof }).where(eq(tasks.id, task.id));
  expect((await task.get()).verdict).toBe('check_failed');
});

test('reading a verified task reads its files again only once they were touched', async ({ quizTask, scratch }) => {
  const { task, cwd } = await verifiedTask(quizTask, {
    files: { '.gitattributes': 'watched.txt filter=count\n', 'watched.txt': 'text\n' },
  });
  // git passes a file through its filter whenever it reads it, and always reads one that is as new as the index.
  const log = join(scratch.folder(), 'reads');
  git(cwd, 'config', 'filter.count.clean', `echo >> ${log}; cat`);
  utimesSync(join(cwd, 'watched.txt'), 1e9, 1e9);
  git(cwd, 'status');
  const reads = () => readFileSync(log).length;

  await task.get();
  const before = reads();
  expect(await task.get()).toMatchObject({ outcome: 'verified' });
  expect((await task.receipt()).axes.outcome).toBe('verified');
  expect(reads()).toBe(before);

  // It was modified already, so `git status` says what it said before.
  writeFiles(cwd, { 'answer.txt': '43\n' });
  expect(await task.get()).toMatchObject({ outcome: 'unknown' });
});

const nodeTests = { ...command(process.execPath, '--test'), name: 'Unit tests' };
const doubling = (body) => `export const double = (n) => ${body};\n`;
const suite = (cases) =>
  [
    "import assert from 'node:assert';",
    "import test from 'node:test';",
    "import { double } from './double.mjs';",
    ...Object.entries(cases).map(
      ([name, [n, wanted]]) => `test('${name}', () => assert.equal(double(${n}), ${wanted}));`,
    ),
  ].join('\n');

const doublingTask = (quizTask) =>
  quizTask({
    files: { 'double.mjs': doubling('n * n'), 'double.test.mjs': suite({ 'doubles two': [2, 4] }) },
    checks: [nodeTests],
  });

async function resultsOf(task) {
  const [{ id: sessionId }] = (await task.settled()).sessions;
  return task.host.api.proof.turnResults.query({ ...task.ref, sessionId });
}

const markdownOf = (task) => task.host.api.proof.markdown.query(task.ref);

test('each turn keeps its own result, and the receipt names the tests', async ({ quizTask, agent, server }) => {
  const { task, turn, cwd, path } = await doublingTask(quizTask);
  const asked = turn.ask(`Run ${process.execPath} ${path}/double.mjs`);
  await expect.poll(async () => (await task.get()).sessions[0].asking).toBe(true);
  await task.chat('answer', { kind: 'allow_once' });
  await asked;
  writeFiles(cwd, { 'double.mjs': doubling('n * 3') });
  turn.say('Done').end();
  const failed = { position: 3, verdict: 'tests_failed', tests: { failed: { names: ['doubles two'] } } };
  expect(await resultsOf(task)).toMatchObject([{ ...failed, isCurrent: true }]);

  await task.proof('sendFailure');
  const second = await agent.nextTurn();
  expect(await verdict(task)).toBe('working');
  const cases = { 'doubles two': [2, 4], 'fixes #12 for @ada': [3, 6], 'doubles zero': [0, 0] };
  writeFiles(cwd, { 'double.mjs': doubling('n * 2'), 'double.test.mjs': suite(cases) });
  second.say('Now it is').end();
  const tests = { proving: { names: ['fixes #12 for @ada'] }, idle: { names: ['doubles zero'] } };
  expect(await resultsOf(task)).toMatchObject([
    { ...failed, isCurrent: false },
    { position: 5, isCurrent: true, verdict: 'proven', tests },
  ]);
  expect(await task.receipt()).toMatchObject({ verdict: 'proven', tests, gaps: ['usage_unknown'] });

  const markdown = await markdownOf(task);
  const base = git(path, 'rev-parse', 'HEAD').slice(0, 12);
  expect(markdown).toMatch(/^## Verified by new tests\n\n1 new test fails without this change and passes with it\./);
  expect(markdown).toContain(`based on \`main\` at \`${base}\`. **Some of the work is not committed**`);
  expect(markdown).toContain('- Fail without this change, and pass with it (1)\n  - `fixes #12 for @ada`');
  expect(markdown).toContain('Ran in a clean checkout, without a sandbox.');
  expect(markdown).toContain(`- Allowed by Owner: \`Run …/node ${basename(path)}/double.mjs\``);
  await server.api.workspace.commit.mutate({ ...task.ref, message: 'Double' });
  expect((await task.receipt()).repositories).toMatchObject([
    { commit: git(cwd, 'rev-parse', 'HEAD').trim(), uncommitted: false },
  ]);

  // An edited check starts afresh, which rewrites no earlier result.
  const [{ check }] = (await task.receipt()).checks;
  await task.proof('saveTaskCheck', { check: command('true'), replaces: check.id });
  expect(await resultsOf(task)).toMatchObject([failed, { verdict: 'unchecked' }]);
});

test('an accepted finding stays on the receipt, with its tests, its person and its note', async ({ quizTask }) => {
  const { task, turn, cwd } = await doublingTask(quizTask);
  writeFiles(cwd, { 'double.mjs': doubling('n * 3'), 'double.test.mjs': suite({ 'doubles two': [2, 6] }) });
  turn.end();
  const [{ verdict: shown, findings }] = await resultsOf(task);
  expect([shown, await verdict(task)]).toEqual(['old_tests_fail', 'old_tests_fail']);
  expect(findings).toMatchObject([{ tests: { names: ['doubles two'] }, files: ['double.test.mjs'] }]);

  await task.proof('resolveFinding', { findingId: findings[0].id, note: 'Agreed with @max, closes #7' });
  expect(await resultsOf(task)).toMatchObject([
    { verdict: 'proven', findings: [], accepted: [{ id: findings[0].id }] },
  ]);
  expect(await markdownOf(task)).toContain(
    [
      '### Accepted findings\n',
      '- The tests as they were do not pass on the new code: `Unit tests`.',
      '  - `doubles two`',
      '  - Edited: `double.test.mjs`',
      '  - Accepted by Owner (cli): Agreed with `@max,` closes `#7`',
    ].join('\n'),
  );
});

test('a check that cannot run is no failure, and the verdict says what is missing', async ({ quizTask }) => {
  const { task, turn, cwd } = await quizTask({ checks: [command('no-such-test-runner')] });
  writeFiles(cwd, { 'answer.txt': '42\n' });
  turn.end();
  expect(await task.settled()).toMatchObject({ verdict: 'could_not_run', proof: { errorCause: 'missing_program' } });
  expect((await task.receipt()).checks).toMatchObject([{ trend: null }]);
  expect(await markdownOf(task)).toMatch(/^## A check could not run\n\nThe check’s program was not found\. Install it/);
});

test('a pass after a failure on the same files is never shown as verified', async ({ quizTask, scratch }) => {
  const luck = scratch.folder();
  const { task, turn, cwd } = await quizTask({ checks: [command('test', '-e', join(luck, 'good'))] });
  writeFiles(cwd, { 'answer.txt': '42\n' });
  turn.end();
  await task.settled();
  writeFiles(luck, { good: '' });
  await task.move('Done');
  expect(await task.settled()).toMatchObject({ state: 'completed', outcome: 'verified', verdict: 'flaky' });
  expect((await task.receipt()).gaps).toContain('flaky');
  expect(await markdownOf(task)).toMatch(/^## Passed only on a retry/);
});

test('the output of hidden tests goes only to a member in a browser', async ({ quizTask, server }) => {
  const hidden = [{ path: 'tests/secret.sh', content: btoa('echo "the answer is 43"; exit 1') }];
  const { task, turn, cwd } = await quizTask({ checks: [] });
  await task.proof('saveTaskCheck', { check: { ...runTests, hidden } });
  writeFiles(cwd, { 'answer.txt': '42\n' });
  turn.end();
  await task.settled();
  const { checks, gaps } = await task.receipt();
  expect(gaps).toContain('hidden_not_secret');
  const readers = [await claimOwner(server), await invite(server, 'Vera', 'viewer'), server];
  const outputs = readers.map(({ api }) => api.proof.output.query({ ...task.ref, evidenceId: checks[0].result.id }));
  expect((await Promise.all(outputs)).map((text) => text.includes('is 43'))).toEqual([true, false, false]);
});

test('the receipt says who approved an attempt, and what it used of its budget', async ({ server, scratch }) => {
  const site = await RegisteredFolder.register(server, scratch.folder());
  const attempt = await site.planScript('true', WRITE);
  await site.run(await site.approve(attempt));
  expect(await server.api.proof.markdown.query({ taskId: attempt.taskId })).toMatch(
    /### Approvals and budgets\n\n- Attempt 1 by .*: finished\n {2}- Approved by Owner \(cli\)\.\n {2}- Wall clock: \d+ of [\d,]+ s \(enforced\)/,
  );
});

test('a pattern that takes forever holds up no other', async () => {
  const slow = matchPattern('^(a+)+$', `${'a'.repeat(60)}!`);
  const nextTick = new Promise((resolve) => setImmediate(resolve, 'free'));
  expect(await Promise.race([slow, nextTick])).toBe('free');
  expect([await matchPattern('^a+!$', 'aa!'), await slow]).toEqual([true, null]);
});
