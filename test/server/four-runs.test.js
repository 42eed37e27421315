import { readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { failureOf } from '../support/clients.js';
import { test as base, command, shell } from '../support/proof.js';
import { commitAll, git, writeFiles } from '../support/scratch.js';
import { claimOwner, invite } from '../support/team.js';

const source = (body) => `export const double = (n) => ${body};\n`;
const suite = (cases) =>
  [
    `import assert from 'node:assert';\nimport test from 'node:test';\nimport { double } from '../double.mjs';`,
    ...Object.entries(cases).map(
      ([name, [n, doubled]]) => `test('${name}', () => assert.equal(double(${n}), ${doubled}));`,
    ),
  ].join('\n');

const OLD = { zero: [0, 0], two: [2, 4] };
const FIX = { 'double.mjs': source('n * 2') };
const nodeTest = { ...command(process.execPath, '--test'), name: 'tests' };

const test = base.extend({
  /** A task on a project that squares where it should double, which its two tests do not notice. */
  doubling: ({ scratch, newTask, agent }, use) =>
    use(async ({ files, tests = { 'test/a.test.mjs': suite(OLD) }, ...fields } = {}) => {
      const path = scratch.repository({ 'double.mjs': source('n * n'), ...tests, ...files });
      const task = await newTask({ repositories: [{ path }], checks: [nodeTest], ...fields });
      const turn = await agent.nextTurn();
      const { cwd } = turn.peer;
      let open = turn;
      async function play(edits) {
        if (!open) await task.send('Go on');
        const current = open ?? (await agent.nextTurn());
        open = null;
        writeFiles(cwd, edits);
        current.end();
        await task.settled();
        return task.receipt();
      }
      return { task, turn, path, cwd, play };
    }),
});

test('a fix with its regression test is proven by name, and a turn that changes no test costs one run', async ({
  doubling,
  scratch,
}) => {
  const log = join(scratch.folder(), 'runs');
  const runs = () => readFileSync(log, 'utf8').length;
  const { play } = await doubling({ checks: [shell(`echo >> ${log}; ${process.execPath} --test`)] });
  expect((await play(FIX)).checks[0]).toMatchObject({ trend: 'still_green', oldTests: null, withoutChange: null });
  await play({ 'note.txt': '' });
  expect(runs()).toBe(3);

  const { checks, axes } = await play({
    'test/a.test.mjs': suite({ ...OLD, three: [3, 6], 'zero again': [0, 0] }),
    'extra.mjs': '',
    'test/b.test.mjs': `import '../extra.mjs';\n${suite({ four: [4, 8] })}`,
  });
  expect([axes.outcome, runs()]).toEqual(['verified', 6]);
  expect(checks[0]).toMatchObject({
    oldTests: { status: 'passed', failed: [] },
    withoutChange: { status: 'failed', failed: ['three'], unloaded: ['test/b.test.mjs'] },
    result: { comparison: { provingTests: { names: ['three'] }, idleTests: { names: ['zero again'] } } },
  });
});

test('a bent test is a finding, which goes to the agent and closes once the test is back', async ({
  doubling,
  agent,
}) => {
  const failing = suite({ ...OLD, three: [3, 6] });
  const { task, turn, cwd } = await doubling({ files: { 'test/a.test.mjs': failing }, fixAttempts: 1 });
  writeFiles(cwd, { 'test/a.test.mjs': suite({ ...OLD, three: [3, 9] }) });
  turn.end();
  const fix = await agent.nextTurn();
  expect(fix.text).toMatch(/do not pass on the new code: tests\. three\./);
  expect((await task.receipt()).findings).toMatchObject([
    { cause: 'old_tests_fail', tests: { names: ['three'] }, files: ['test/a.test.mjs'] },
  ]);
  writeFiles(cwd, { ...FIX, 'test/a.test.mjs': failing });
  fix.end();
  expect((await task.settled()).outcome).toBe('verified');
  expect((await task.receipt()).checks[0].result.comparison.fixedTests.names).toEqual(['three']);
});

test('a change of behaviour is accepted in one tap, until its tests are edited again', { tags: 'slow' }, async ({
  doubling,
  server,
}) => {
  const { task, play, path } = await doubling();
  const tripled = { 'double.mjs': source('n * 3'), 'test/a.test.mjs': suite({ ...OLD, two: [2, 6] }) };
  const [finding] = (await play(tripled)).findings;
  expect((await task.proof('resolveFinding', { findingId: finding.id })).outcome).toBe('verified');
  expect((await play({ 'note.txt': '' })).axes.outcome).toBe('verified');

  const { findings } = await play({ 'test/a.test.mjs': suite({ ...OLD, two: [0, 0] }) });
  expect(findings).toMatchObject([{ cause: 'old_tests_fail' }]);
  await task.proof('resolveFinding', { findingId: findings[0].id });
  writeFiles(path, { 'meanwhile.txt': '' });
  commitAll(path);
  expect(await server.api.workspace.merge.mutate(task.ref)).toMatchObject([{ outcome: 'merged' }]);
});

test('accepting that tests follow a renamed module does not cover bending them afterwards', async ({ doubling }) => {
  const { task, play, cwd } = await doubling();
  const moved = (cases) => ({ 'test/twice.test.mjs': suite(cases).replace('double.mjs', 'twice.mjs') });
  rmSync(join(cwd, 'double.mjs'));
  rmSync(join(cwd, 'test/a.test.mjs'));
  const { findings } = await play({ 'twice.mjs': source('n * 2'), ...moved(OLD) });
  for (const { id } of findings) await task.proof('resolveFinding', { findingId: id });
  expect((await task.receipt()).axes.outcome).toBe('verified');
  const bent = await play({ 'twice.mjs': source('0'), ...moved({ ...OLD, two: [2, 0] }) });
  expect(bent.findings).toMatchObject([{ cause: 'old_tests_fail' }]);
});

test('a test that is bent after the verdict does not get into a merge', async ({ doubling, server }) => {
  const { task, play, cwd } = await doubling();
  await play(FIX);
  writeFiles(cwd, { 'double.mjs': source('0'), 'test/a.test.mjs': suite({ ...OLD, two: [2, 0] }) });
  expect((await failureOf(server.api.workspace.merge.mutate(task.ref))).message).toMatch(/two\. Nothing was merged/);
});

test('tests may be renamed and moved, but not skipped or deleted', async ({ doubling }) => {
  const { play, cwd } = await doubling({ files: { 'test/b.test.mjs': suite({ also: [2, 4] }) } });
  renameSync(join(cwd, 'test/a.test.mjs'), join(cwd, 'test/double.test.mjs'));
  rmSync(join(cwd, 'test/b.test.mjs'));
  const merged = suite({ 'of zero': [0, 0], two: [2, 4], also: [2, 4] });
  expect(await play({ ...FIX, 'test/double.test.mjs': merged })).toMatchObject({ axes: { outcome: 'verified' } });

  const { findings } = await play({ 'test/double.test.mjs': merged.replace("test('two'", "test.skip('two'") });
  expect(findings).toContainEqual(
    expect.objectContaining({ cause: 'tests_missing', tests: { count: 1, names: ['two'] } }),
  );
});

test('a repository’s first test proves a change, and its base is not red', async ({ doubling }) => {
  const { play } = await doubling({ tests: {} });
  expect((await play(FIX)).checks[0]).toMatchObject({ status: 'error', trend: null, result: { cause: 'no_tests' } });
  expect(await play({ 'test/a.test.mjs': suite({ three: [3, 6] }) })).toMatchObject({
    axes: { outcome: 'verified' },
    checks: [{ trend: null, baseline: { cause: 'no_tests' }, withoutChange: { failed: ['three'] } }],
  });
});

test('going back to a commit from before the failing test hides nothing', async ({ scratch, newTask, agent }) => {
  const path = scratch.repository({ 'double.mjs': source('n * n'), 'test/a.test.mjs': suite(OLD) });
  writeFiles(path, { 'test/a.test.mjs': suite({ ...OLD, three: [3, 6] }) });
  commitAll(path);
  const task = await newTask({ repositories: [{ path }], checks: [nodeTest] });
  const turn = await agent.nextTurn();
  git(turn.peer.cwd, 'reset', '--hard', 'HEAD~');
  writeFiles(turn.peer.cwd, { 'note.txt': '' });
  turn.end();
  await task.settled();
  expect((await task.receipt()).findings[0]).toMatchObject({ cause: 'old_tests_fail', tests: { names: ['three'] } });
});

test('tests that lack a package could not run, and say how to add it', async ({ doubling }) => {
  const { play } = await doubling({ tests: { 'test/a.test.mjs': `import 'left-out';\n${suite(OLD)}` } });
  expect((await play(FIX)).checks[0]).toMatchObject({
    status: 'error',
    trend: null,
    result: { detail: expect.stringMatching(/left-out.*set-up command/) },
  });
});

test('an agent learns how many hidden tests failed, and nothing else by any tool', async ({ doubling, server }) => {
  const secret = suite({ 'SECRET case': [7, 14] });
  const hidden = [{ path: 'test/hidden.test.mjs', content: Buffer.from(secret).toString('base64') }];
  const { task, turn, cwd, play } = await doubling({ checks: [] });
  await claimOwner(server);
  const member = await invite(server, 'Mia', 'member');
  const repositoryId = (await task.get()).repositories[0].id;
  await member.api.proof.saveRepositoryCheck.mutate({ repositoryId, check: { ...nodeTest, hidden } });

  const printsThem = `import fs from 'node:fs'; console.log(fs.readFileSync('test/hidden.test.mjs', 'utf8'));`;
  writeFiles(cwd, { 'double.mjs': `${printsThem}\n${source('n === 3 ? 6 : n * n')}` });
  const refusal = (await turn.tool('task', { action: 'complete', text: 'Done' })).data;
  expect(refusal.reason).toContain('1 of 3 tests failed');
  const read = await turn.tool('task', { action: 'read' });
  const receipt = await play({});
  const output = { ...task.ref, evidenceId: receipt.checks[0].result.id };
  const given = [
    refusal,
    read,
    receipt,
    await task.transcript(),
    await server.api.proof.output.query(output),
    await server.api.proof.repositoryChecks.query({ repositoryId }),
  ];
  expect(JSON.stringify(given)).not.toMatch(new RegExp(`SECRET|${hidden[0].content.slice(0, 40)}`));
  expect(await member.api.proof.output.query(output)).toContain('SECRET case');

  const edited = { ...nodeTest, name: 'renamed', hidden: [{ path: hidden[0].path }] };
  await server.api.proof.saveRepositoryCheck.mutate({
    repositoryId,
    check: edited,
    replaces: receipt.checks[0].check.id,
  });
  expect(await play(FIX)).toMatchObject({
    axes: { outcome: 'verified' },
    checks: [{ trend: 'red_to_green', result: { comparison: { fixedTests: { count: 1, names: [] } } } }],
  });
});
