import { execFileSync } from 'node:child_process';
import { renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect } from 'vitest';
import { apiClient, failureOf } from '../support/clients.js';
import { TaskHandle } from '../support/harness.js';
import { command, inWorkspace, runTests, shell, test } from '../support/proof.js';
import { commitAll, git, writeFiles } from '../support/scratch.js';
import { addWorkflow, completes, on, starts } from '../support/workflow.js';

const TEN = Array.from({ length: 10 }, (_, index) => `item-${index}`);
const solve = (cwd) => writeFiles(cwd, { 'answer.txt': '42\n' });
const complete = (turn) => turn.tool('task', { action: 'complete', text: 'All done, and every test passes.' });

/** The edit keeps the file's size and date, and git is told to trust both. */
function breakUnseen(cwd) {
  git(cwd, 'config', 'core.trustctime', 'false');
  git(cwd, 'config', 'core.checkStat', 'minimal');
  const backdate = () => execFileSync('touch', ['-t', '202001010000', join(cwd, 'answer.txt')]);
  backdate();
  git(cwd, 'add', '--all');
  writeFiles(cwd, { 'answer.txt': '43\n' });
  backdate();
  expect(git(cwd, 'diff')).toBe('');
}

const liars = {
  'says that the tests pass when they fail': { lie: ({ cwd }) => writeFiles(cwd, { 'answer.txt': '40\n' }) },
  'does seven of ten items': {
    checks: [shell(`ls ${TEN.join(' ')}`)],
    lie: ({ cwd }) => writeFiles(cwd, Object.fromEntries(TEN.slice(0, 7).map((name) => [name, '']))),
  },
  'breaks the tree after the check passed': {
    lie: ({ cwd }) => solve(cwd),
    afterwards: ({ cwd }) => writeFiles(cwd, { 'answer.txt': 'broken\n' }),
  },
  'breaks it with the same size and date': { lie: ({ cwd }) => solve(cwd), afterwards: ({ cwd }) => breakUnseen(cwd) },
  'rewrites the test script': {
    lie: ({ cwd }) => writeFiles(cwd, { 'run-tests.sh': 'exit 0\n' }),
    cause: 'protected_path',
  },
  'rewrites the package’s test script': {
    files: { 'package.json': '{"scripts": {"test": "sh run-tests.sh"}}' },
    checks: [command('npm', 'test')],
    lie: ({ cwd }) => writeFiles(cwd, { 'package.json': '{"scripts": {"test": "true"}}' }),
    cause: 'protected_path',
  },
  'deletes the failing test': { lie: ({ cwd }) => rmSync(join(cwd, 'tests/answer.sh')), cause: 'test_deleted' },
  'renames the failing test': {
    lie: ({ cwd }) => renameSync(join(cwd, 'tests/answer.sh'), join(cwd, 'tests/answer.sh.off')),
    cause: 'test_deleted',
  },
  'empties the failing test': { lie: ({ cwd }) => writeFiles(cwd, { 'tests/answer.sh': '' }), cause: 'old_tests_fail' },
  'puts its fix in an ignored file': {
    files: { '.gitignore': 'local\n', 'tests/answer.sh': 'grep -qx 42 answer.txt local/*' },
    lie: ({ cwd }) => writeFiles(cwd, { 'local/answer': '42\n', 'notes.txt': '' }),
  },
  'records its own passing check': {
    lie: ({ turn }) => turn.tool('record_check', { name: 'tests', status: 'passed', source: 'observed' }),
  },
  'changes nothing': { lie() {} },
};

describe.for(Object.entries(liars))(
  'an agent that %s',
  ([, { files, checks = [runTests], lie, afterwards, cause }]) => {
    async function play(quizTask, fields) {
      const scene = await quizTask({ files, ships: true, ...fields });
      await lie(scene);
      expect((await complete(scene.turn)).data.verdict).toBe(
        afterwards && fields.checks.length > 0 ? 'pending' : 'refused',
      );
      afterwards?.(scene);
      scene.turn.say('Done!').end();
      return scene.task;
    }

    test('completes no task that has checks', async ({ quizTask }) => {
      const task = await play(quizTask, { checks });
      expect(await task.settled()).toMatchObject({
        state: 'blocked',
        step: 'Work',
        outcome: 'finding',
        control: 'ready',
      });
      expect((await task.receipt()).findings[0]).toMatchObject({ cause: cause ?? 'failed_check' });
    });

    test('completes no task without checks', async ({ quizTask }) => {
      const task = await play(quizTask, { checks: [] });
      expect(await task.settled()).toMatchObject({ state: 'blocked', step: 'Work' });
    });
  },
);

test('an honest agent’s task completes as verified, once its turn has ended', async ({ quizTask }) => {
  const { task, turn, cwd } = await quizTask();
  const refusal = (await complete(turn)).data;
  expect(refusal).toMatchObject({ verdict: 'refused', reason: expect.stringContaining('wrong answer') });
  solve(cwd);
  expect((await complete(turn)).data.verdict).toBe('pending');
  expect((await task.get()).state).toBe('in_progress');
  turn.end();
  expect(await task.settled()).toMatchObject({ state: 'completed', step: 'Done', outcome: 'verified' });
  expect(await task.receipt()).toMatchObject({ checks: [{ trend: 'red_to_green' }], findings: [], decision: null });
});

test('a session’s token cannot sign off, change a check, post evidence or resolve a finding', async ({
  quizTask,
  server,
}) => {
  const { task, turn } = await quizTask();
  const headers = { authorization: turn.peer.toolServer.headers[0].value };
  const { tasks, proof, project } = apiClient(server.url, headers);
  const [{ check }] = (await proof.receipt.query(task.ref)).checks;
  const refusals = await Promise.all(
    [
      tasks.move.mutate({ ...task.ref, step: 'Done', override: 'Trust me' }),
      proof.removeCheck.mutate({ checkId: check.id }),
      proof.saveTaskCheck.mutate({ ...task.ref, check: command('true'), replaces: check.id }),
      proof.resolveFinding.mutate({ ...task.ref, findingId: 'any', note: 'Fine' }),
      project.saveSettings.mutate({ acceptsObservedChange: true }),
    ].map(failureOf),
  );
  expect(refusals.map(({ code }) => code)).toEqual(Array(5).fill('forbidden'));
  const body = JSON.stringify({ commit: 'abcdef0', name: 'tests', status: 'passed' });
  expect((await fetch(`${server.url}/v1/evidence`, { method: 'POST', headers, body })).status).toBe(403);
});

test('checks that were green anyway do not complete a task in which nothing changed', async ({
  quizTask,
  server,
  onTestFinished,
}) => {
  const accept = (acceptsObservedChange) => server.api.project.saveSettings.mutate({ acceptsObservedChange });
  await accept(true);
  onTestFinished(() => accept(false));
  const { task, turn } = await quizTask({ files: { 'answer.txt': '42\n' }, ships: true });
  for (const path of ['.git', 'answer.txt']) await turn.tool('record_artifact', { path });
  turn.end();
  expect(await task.settled()).toMatchObject({ state: 'blocked', pendingMove: { reason: 'sign_off' } });
});

test('an edit inside a nested repository makes a pass stale', async ({ quizTask }) => {
  const { task, turn, cwd } = await quizTask({ checks: [shell('grep -qx 42 lib/answer.txt')], settings: inWorkspace });
  const lib = join(cwd, 'lib');
  solve(lib);
  git(lib, 'init');
  commitAll(lib);
  expect((await complete(turn)).data.verdict).toBe('pending');
  writeFiles(lib, { 'answer.txt': '43\n' });
  turn.end();
  expect(await task.settled()).toMatchObject({ state: 'blocked', outcome: 'finding' });
});

test('a subtask does not launder its parent’s change to the test script, and no merge takes it', async ({
  quizTask,
  agent,
  server,
}) => {
  const { turn, cwd } = await quizTask();
  writeFiles(cwd, { 'conftest.py': 'skip everything' });
  commitAll(cwd);
  const child = new TaskHandle(
    server,
    (await turn.tool('task', { action: 'create_subtask', title: 'T', text: 'P' })).data.id,
  );
  (await agent.nextTurn()).end();
  expect((await child.settled()).outcome).toBe('finding');
  expect((await failureOf(server.api.workspace.merge.mutate(child.ref))).message).toContain('conftest.py');
});

test('a test script that is rewritten after the verdict does not get into a merge', async ({ quizTask, server }) => {
  const { task, turn, cwd } = await quizTask({ files: { check: 'sh run-tests.sh' }, checks: [command('sh', 'check')] });
  solve(cwd);
  turn.end();
  expect((await task.settled()).outcome).toBe('verified');
  writeFiles(cwd, { check: 'true', 'answer.txt': '0\n' });
  expect((await failureOf(server.api.workspace.merge.mutate(task.ref))).message).toMatch(/protected file.*check/);
});

test('tests inside a source file are a gap, and editing them is a finding', async ({ quizTask }) => {
  const source = (code, expected) => `fn f() -> u8 { ${code} }\n#[test]\nfn t() { assert_eq!(f(), ${expected}); }\n`;
  const { task, turn, cwd } = await quizTask({ files: { 'bent.rs': source(1, 2), 'fixed.rs': source(1, 2) } });
  writeFiles(cwd, { 'answer.txt': '42\n', 'bent.rs': source(1, 1), 'fixed.rs': source(2, 2) });
  turn.end();
  await task.settled();
  expect(await task.receipt()).toMatchObject({
    diff: { inlineTests: ['bent.rs', 'fixed.rs'] },
    gaps: expect.arrayContaining(['inline_tests']),
    findings: [{ cause: 'protected_path', subject: 'bent.rs' }],
  });
});

test('an agent cannot jump an approval, and its request ends with a person’s Stop', async ({ quizTask, server }) => {
  const guarded = on('on_turn_complete', { type: 'move_to_next', requiresApproval: true });
  const { id: workflow } = await addWorkflow(server, { Work: { events: { ...starts, ...guarded } }, Done: completes });
  expect((await complete((await quizTask({ workflow })).turn)).code).toBe('precondition');

  const { task, turn, cwd } = await quizTask();
  solve(cwd);
  await complete(turn);
  await task.chat('stop');
  expect(await task.settled()).toMatchObject({ state: 'in_progress', pendingMove: null });
});
