import { once } from 'node:events';
import { existsSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect } from 'vitest';
import { failureOf } from '../support/clients.js';
import { command, heldCheck, inWorkspace, runTests, shell, test } from '../support/proof.js';
import { commitAll, git, writeFiles } from '../support/scratch.js';

const solve = (cwd) => writeFiles(cwd, { 'answer.txt': '42\n' });
const resultsOf = async (task) => (await task.receipt()).checks.map(({ status, result }) => [status, result?.detail]);

/** After one turn that solved the quiz. */
async function solved(quizTask, fields) {
  const scene = await quizTask(fields);
  solve(scene.cwd);
  scene.turn.end();
  await scene.task.settled();
  return scene;
}

test('checks run after a turn that changed the tree, and once on the base', async ({ quizTask, agent, scratch }) => {
  const runs = join(scratch.folder(), 'runs');
  const checks = [runTests, shell(`echo run >> ${runs}`), shell('grep -qx 41 answer.txt')];
  const { task, turn, cwd, path } = await quizTask({ checks });
  turn.end();
  expect(await task.settled()).toMatchObject({ outcome: 'unknown', proof: { checks: 3, passed: 0, failed: 0 } });
  for (const edit of [solve, () => {}]) {
    await task.send('Go on');
    const next = await agent.nextTurn();
    edit(cwd);
    next.end();
    await task.settled();
  }
  expect(await task.get()).toMatchObject({
    state: 'in_progress',
    step: 'Review',
    execution: 'finished',
    outcome: 'finding',
    control: 'ready',
  });
  expect((await task.receipt()).checks.map(({ trend }) => trend)).toEqual(['red_to_green', 'still_green', 'newly_red']);
  expect(readFileSync(runs, 'utf8')).toBe('run\nrun\n');
  expect(git(path, 'worktree', 'list').split('\n')).toHaveLength(2);
});

test('any later change makes a result stale, and the gate runs it again', async ({ quizTask }) => {
  const { task, cwd } = await solved(quizTask);
  expect((await task.get()).outcome).toBe('verified');
  writeFiles(cwd, { 'answer.txt': '43\n' });
  expect((await task.get()).outcome).toBe('unknown');
  expect(await task.receipt()).toMatchObject({
    checks: [{ status: 'stale' }],
    gaps: expect.arrayContaining(['unproven']),
  });

  await task.move('Done');
  expect(await task.settled()).toMatchObject({
    state: 'blocked',
    step: 'Review',
    outcome: 'finding',
    pendingMove: { reason: 'proof' },
  });
  writeFiles(cwd, { 'answer.txt': '42\n', 'note.txt': '' });
  await task.proof('run');
  expect(await task.settled()).toMatchObject({
    state: 'in_progress',
    step: 'Review',
    outcome: 'verified',
    pendingMove: null,
  });

  await task.move('Done');
  expect(await task.settled()).toMatchObject({ state: 'completed', outcome: 'verified' });
  writeFiles(cwd, { 'later.txt': '' });
  expect(await task.receipt()).toMatchObject({ state: 'completed', gaps: expect.arrayContaining(['earlier_tree']) });
});

test('a change during a check voids it, and the task shows the pending move meanwhile', async ({
  quizTask,
  scratch,
}) => {
  const held = await heldCheck(scratch);
  const { task, turn, cwd } = await quizTask({ checks: [runTests, held.check], ships: true });
  solve(cwd);
  turn.end();
  const first = await held.next();
  expect(await task.get()).toMatchObject({
    step: 'Work',
    state: 'in_progress',
    pendingMove: { reason: 'checks' },
    proof: { checking: 'tree' },
  });
  writeFiles(cwd, { 'answer.txt': '43\n' });
  first.release();
  (await held.next()).release();
  (await held.next()).release();
  expect(await task.settled()).toMatchObject({ state: 'blocked', outcome: 'finding' });
  expect((await task.receipt()).evidence.filter(({ changedDuring }) => changedDuring)).toMatchObject([
    { name: 'held' },
  ]);
});

test('checks that a person runs in mid-turn do not blame the agent’s edits on a program', { tags: 'slow' }, async ({
  quizTask,
  scratch,
}) => {
  const held = await heldCheck(scratch);
  // A failure waits for no baseline, so each run here is one on the task's files.
  const failing = { ...held.check, argv: ['sh', '-c', '"$@"; exit 1', 'sh', ...held.check.argv] };
  const { task, turn, cwd } = await quizTask({ checks: [failing] });
  await task.proof('run');
  for (const edit of ['first', 'second', 'third']) {
    const running = await held.next();
    writeFiles(cwd, { 'note.txt': edit });
    running.release();
  }
  await expect.poll(async () => (await task.get()).proof.checking).not.toBe('tree');
  const { evidence } = await task.receipt();
  expect(evidence.filter(({ kind }) => kind === 'check')).toMatchObject(Array(3).fill({ changedDuring: true }));

  turn.end();
  (await held.next()).release();
  await expect.poll(async () => (await task.receipt()).checks).toMatchObject([{ status: 'failed' }]);
});

test('in the workspace, a check that writes a cache passes, and one that never settles does not', async ({
  quizTask,
}) => {
  const { task } = await solved(quizTask, { checks: [shell('echo same > cache')], settings: inWorkspace });
  expect((await task.get()).outcome).toBe('verified');
  await task.proof('saveTaskCheck', { check: shell('echo more >> log') });
  await task.move('Done');
  expect((await task.settled()).state).toBe('blocked');
  expect((await resultsOf(task))[1]).toEqual(['error', expect.stringContaining('.gitignore')]);
});

test('a check that hangs, floods, forks or is not installed ends with a clear result', async ({
  quizTask,
  scratch,
}) => {
  const pids = join(scratch.folder(), 'pids');
  const onlyHere = '! grep -qx 42 answer.txt ||';
  const { task } = await solved(quizTask, {
    checks: [
      shell(`${onlyHere} { trap "exit 0" TERM; sleep 600 & echo $! >> ${pids}; wait; }`, { timeoutSeconds: 1 }),
      shell(`${onlyHere} yes`),
      shell(`sleep 600 & echo $! >> ${pids}`),
      command('no-such-program-anywhere'),
    ],
  });
  expect(await resultsOf(task)).toEqual([
    ['error', 'It was stopped after 1 s.'],
    ['error', 'It was stopped after printing 64 MB.'],
    ['passed', 'It exited with code 0.'],
    ['error', expect.stringContaining('not installed')],
  ]);
  const evidenceId = (await task.receipt()).checks[3].result.id;
  expect(await task.host.api.proof.output.query({ ...task.ref, evidenceId })).toMatch(/^sh: .*not found/);
  const isAlive = (pid) => existsSync(`/proc/${pid}/cwd`);
  expect(readFileSync(pids, 'utf8').trim().split('\n').filter(isAlive)).toEqual([]);
});

test('a report that git tracks is refused and kept, and a flood of findings hides none', async ({
  newTask,
  agent,
  scratch,
}) => {
  const tests = Array.from({ length: 52 }, (_, index) => `test/${index + 10}.test.js`);
  const path = scratch.repository({ 'out.xml': 'kept', ...Object.fromEntries(tests.map((name) => [name, name])) });
  const task = await newTask({ repositories: [{ path }], checks: [shell('true', { junit: 'out.xml' })] });
  const turn = await agent.nextTurn();
  const [cwd] = (await task.get()).workspace.paths;
  rmSync(join(cwd, 'test'), { recursive: true });
  turn.end();
  await task.settled();
  expect(await resultsOf(task)).toEqual([['error', expect.stringContaining('git tracks')]]);
  expect(existsSync(join(cwd, 'out.xml'))).toBe(true);
  expect(JSON.stringify((await task.receipt()).findings)).toContain('test/59.test.js and 2 more');
});

test('a JUnit report must agree with the exit code, and is no change of the files', async ({ quizTask }) => {
  const writes = (cases) =>
    shell(`echo '<testsuites><testsuite>${cases}</testsuite></testsuites>' > out.xml`, { junit: 'out.xml' });
  const { task, cwd } = await solved(quizTask, {
    checks: [
      writes('<testcase name="a"/><testcase name="b"><skipped/></testcase>'),
      writes('<testcase name="c &amp; d"><failure message="1 &lt; 2"/></testcase>'),
      writes(''),
      shell('true', { junit: 'out.xml' }),
    ],
  });
  expect(await resultsOf(task)).toEqual([
    ['passed', '1 of 2 tests passed.'],
    ['failed', '1 of 1 tests failed.'],
    ['error', expect.stringContaining('No test ran.')],
    ['error', expect.stringContaining('It was not written')],
  ]);
  expect((await task.receipt()).checks[1].result.tests.failures).toEqual([{ name: 'c & d', message: '1 < 2' }]);
  expect(git(cwd, 'status', '--short')).toBe('M answer.txt');
});

test('file checks and HTTP probes', async ({ quizTask, scratch }) => {
  const site = createServer((request, response) =>
    response.writeHead(request.url === '/up' ? 200 : 500).end('healthy'),
  );
  await once(site.listen(0, '127.0.0.1'), 'listening');
  scratch.cleanups.push(() => site.close().closeAllConnections());
  const http = (path, contains) => ({ kind: 'http', url: `http://127.0.0.1:${site.address().port}${path}`, contains });
  const file = (path, pattern) => ({ kind: 'file', path, pattern });
  const { task } = await solved(quizTask, {
    files: { 'windows.txt': '\uFEFFfirst\r\nsecond\r\n', 'slow.txt': `${'a'.repeat(60)}!` },
    checks: [
      file('answer.txt', '^42$'),
      file('windows.txt', '^first\\nsecond$'),
      file('nothing'),
      file('slow.txt', '^(a+)+$'),
      http('/up', 'healthy'),
      http('/up', 'sick'),
      http('/down'),
    ],
  });
  expect((await resultsOf(task)).map(([status]) => status)).toEqual([
    'passed',
    'passed',
    'failed',
    'error',
    'passed',
    'failed',
    'failed',
  ]);
});

test('a person can override with a reason, and the outcome stays a finding', async ({ quizTask, server }) => {
  const { task } = await solved(quizTask, { checks: [command('false')] });
  const [{ id: findingId }] = (await task.receipt()).findings;
  expect(await task.proof('resolveFinding', { findingId, note: 'Known flake' })).toMatchObject({ outcome: 'unknown' });
  await task.move('Done');
  expect(await task.settled()).toMatchObject({ state: 'blocked', outcome: 'finding' });

  expect(await task.move('Done', { override: 'Ship <it>' })).toMatchObject({ state: 'completed', outcome: 'finding' });
  expect((await task.receipt()).decision).toMatchObject({
    kind: 'override',
    text: 'Ship <it>',
    source: 'signed_off',
    by: { name: 'Owner', channel: 'cli' },
  });
  const markdown = await fetch(`${server.url}/v1/receipt?task=${task.id}&format=markdown`, { headers: server.headers });
  expect(await markdown.text()).toContain('Overridden: Ship \\<it\\>');
});

test('a resolved finding stays resolved until the file changes again', { tags: 'slow' }, async ({ quizTask }) => {
  const { task, turn, cwd } = await quizTask({
    files: { 'package.json': '{"scripts": {"test": "sh run-tests.sh"}}' },
    checks: [command('npm', 'test')],
  });
  writeFiles(cwd, {
    'answer.txt': '42\n',
    'package.json': '{"version": "2.0.0", "scripts": {"test": "sh run-tests.sh"}}',
    'sub/conftest.py': '',
  });
  turn.end();
  await task.settled();
  const { findings } = await task.receipt();
  expect(findings).toMatchObject([{ cause: 'protected_path', subject: 'sub/conftest.py' }]);
  await task.proof('resolveFinding', { findingId: findings[0].id, note: 'Harmless' });
  await task.proof('run');
  expect((await task.settled()).outcome).toBe('verified');
  writeFiles(cwd, { 'sub/conftest.py': 'skip everything' });
  await task.move('Done');
  expect(await task.settled()).toMatchObject({ state: 'blocked', outcome: 'finding' });
});

test('the script that a check runs is protected, unless the repository exempts it', async ({
  scratch,
  server,
  newTask,
  agent,
}) => {
  const path = scratch.repository({ 'bin/cli.js': 'process.exit(1)', 'verify.js': '' });
  await server.api.project.saveRepository.mutate({ path, protectedPaths: ['!bin/cli.js', '*.ini', '!own.ini', '!'] });
  const task = await newTask({
    repositories: [{ path }],
    checks: [command(process.execPath, 'bin/cli.js'), command(process.execPath, 'verify.js')],
  });
  const turn = await agent.nextTurn();
  writeFiles(turn.peer.cwd, { 'bin/cli.js': '', 'verify.js': ';', 'own.ini': '', 'tox.ini': '', 'notes.md': '' });
  turn.end();
  await task.settled();
  expect((await task.receipt()).findings.map(({ subject }) => subject)).toEqual(['tox.ini', 'verify.js']);
});

test('a receipt’s document says how much it leaves out', async ({ quizTask, server }) => {
  const { task, turn, cwd } = await quizTask({ checks: [] });
  writeFiles(cwd, Object.fromEntries(Array.from({ length: 53 }, (_, index) => [`${index}.txt`, ''])));
  for (const name of ['a', 'b']) await turn.tool('record_check', { name, status: 'passed' });
  turn.end();
  await task.settled();
  const url = `${server.url}/v1/receipt?task=${task.id}&format=markdown&limit=1`;
  const document = await (await fetch(url, { headers: server.headers })).text();
  expect(document.match(/and \d+ more/g)).toEqual(['and 3 more', 'and 2 more']);
});

test('everyone hears when a repository’s checks change', async ({ scratch, server }) => {
  const { id: repositoryId } = await server.api.project.saveRepository.mutate({ path: scratch.repository() });
  const heard = [];
  await new Promise((started) => {
    const onData = ({ data }) => started() ?? (data.event?.repository && heard.push(data.event.repository.id));
    server.socket(scratch).api.project.follow.subscribe({}, { onData });
  });
  const { checkId } = await server.api.proof.saveRepositoryCheck.mutate({ repositoryId, check: command('true') });
  await server.api.proof.removeCheck.mutate({ checkId });
  await expect.poll(() => heard).toEqual([repositoryId, repositoryId]);
});

test.for([
  ['Send again', (task) => task.chat('sendAgain')],
  [
    'a new agent with a message',
    (task, agentId) => task.chat('end').then(() => task.chat('newAgent', { agentId, text: 'Try' })),
  ],
])('after Stop, %s gives the task its fix attempts back', { tags: 'slow' }, async ([, goOn], { quizTask, agent }) => {
  const { task, turn, cwd } = await quizTask({ fixAttempts: 1 });
  await task.chat('stop');
  turn.end('cancelled');
  await task.settled();
  await goOn(task, agent.id);
  const next = await agent.nextTurn();
  writeFiles(cwd, { 'answer.txt': '1\n' });
  next.end();
  expect((await agent.nextTurn()).text).toContain('wrong answer');
});

test('a failure goes back by itself up to the task’s attempts, and stops when nothing changes', async ({
  quizTask,
  agent,
}) => {
  const { task, turn, cwd } = await quizTask({ fixAttempts: 1 });
  writeFiles(cwd, { 'answer.txt': '1\n' });
  turn.end();
  const fix = await agent.nextTurn();
  expect([fix.text, (await task.get()).step]).toEqual([expect.stringContaining('wrong answer'), 'In progress']);
  writeFiles(cwd, { 'answer.txt': '2\n' });
  fix.end();
  expect(await task.settled()).toMatchObject({ step: 'Review', state: 'in_progress', outcome: 'finding' });

  await task.proof('sendFailure');
  const byHand = await agent.nextTurn();
  writeFiles(cwd, { 'answer.txt': '3\n' });
  byHand.end();
  (await agent.nextTurn()).end();
  expect(await task.settled()).toMatchObject({ state: 'blocked', blocker: expect.stringContaining('No progress') });
  expect(agent.prompts).toHaveLength(4);
});

test('a repository’s checks are suggested, and bind its tasks from then on', async ({ quizTask, server }) => {
  const files = {
    'package.json': '\uFEFF{"scripts": {"test": "false", "lint": "true", "start": "x"}}',
    'yarn.lock': '',
  };
  const { task } = await solved(quizTask, { files });
  const repositoryId = (await task.get()).repositories[0].id;
  expect((await server.api.proof.repositoryChecks.query({ repositoryId })).suggestions).toEqual([
    ['yarn', 'test'],
    ['yarn', 'run', 'lint'],
  ]);
  const { checkId } = await server.api.proof.saveRepositoryCheck.mutate({ repositoryId, check: command('false') });
  expect(await task.get()).toMatchObject({ outcome: 'unknown', proof: { checks: 2, passed: 1 } });
  await server.api.proof.removeCheck.mutate({ checkId });
  expect((await task.get()).outcome).toBe('verified');
});

test('CI’s result counts for the commit’s tree alone, and completes nothing by itself', async ({
  quizTask,
  server,
}) => {
  const { task, cwd } = await solved(quizTask, { checks: [{ kind: 'external', name: 'Build' }] });
  const { id, token } = await server.api.ciTokens.create.mutate({ name: 'Actions' });
  const post = (fields, headers = { authorization: `Bearer ${token}` }) =>
    fetch(`${server.url}/v1/evidence`, {
      method: 'POST',
      headers,
      body: JSON.stringify({ commit: git(cwd, 'rev-parse', 'HEAD'), name: 'build', status: 'passed', ...fields }),
    });
  expect((await post({ task: task.id })).status).toBe(201);
  await task.move('Done');
  expect(await task.settled()).toMatchObject({ state: 'blocked', pendingMove: { reason: 'proof' } });

  commitAll(cwd);
  await post({ status: 'failed' });
  expect((await task.get()).outcome).toBe('finding');
  expect(await (await post()).json()).toMatchObject({ items: [{ task_id: task.id, current: true }] });
  expect(await task.settled()).toMatchObject({ state: 'in_progress', step: 'Review', outcome: 'verified' });
  expect((await task.receipt()).evidence[0]).toMatchObject({ source: 'external', by: { name: 'Actions' } });

  const asCi = await fetch(`${server.url}/v1/tasks`, { headers: { authorization: `Bearer ${token}` } });
  const statuses = [
    asCi,
    await post({}, server.headers),
    await post({ commit: 'abcdef0' }),
    await post({ status: 'ok' }),
  ];
  await server.api.ciTokens.revoke.mutate({ id });
  expect([...statuses, await post()].map(({ status }) => status)).toEqual([403, 403, 404, 400, 401]);
});

test('a merge runs the checks on its result, if that is not the proven tree', async ({ quizTask, server }) => {
  const { task, path } = await solved(quizTask);
  writeFiles(path, { 'tests/new.sh': 'echo "clashes with main"; exit 1\n' });
  commitAll(path);
  const merge = () => server.api.workspace.merge.mutate(task.ref);
  expect((await failureOf(merge())).message).toMatch(/nothing was merged.*clashes with main/s);
  expect(git(path, 'show', 'HEAD:answer.txt')).toBe('41');

  git(path, 'reset', '--hard', 'HEAD~');
  expect(await merge()).toMatchObject([{ outcome: 'merged' }]);
  expect((await task.receipt()).evidence.filter(({ kind }) => kind === 'merge_check')).toHaveLength(1);
});

test.for(['cancel', 'archive', 'delete'])(
  '%s ends a running check, and nothing completes',
  async (ending, { quizTask, scratch }) => {
    const held = await heldCheck(scratch);
    const { task, turn } = await quizTask({ checks: [held.check], ships: true });
    turn.end();
    const { closed } = await held.next();
    expect((await task.do(ending)).state).not.toBe('completed');
    await closed;
    if (ending !== 'delete')
      expect(await task.settled()).toMatchObject({ pendingMove: null, proof: { checking: null, evidence: 0 } });
  },
);

test('a check cannot pass in a workspace that is gone', async ({ quizTask, scratch }) => {
  const { task, cwd } = await solved(quizTask);
  renameSync(cwd, join(scratch.folder(), 'moved'));
  await task.move('Done');
  expect((await task.settled()).state).toBe('blocked');
  expect(await resultsOf(task)).toEqual([['error', expect.stringContaining('is missing')]]);
});

test('in the workspace, a fix outside the tree counts, and Stop ends the sending back', async ({ quizTask, agent }) => {
  const { task, turn, cwd } = await quizTask({
    files: { '.gitignore': 'deps' },
    checks: [shell('test -f deps')],
    settings: inWorkspace,
    fixAttempts: 3,
  });
  solve(cwd);
  turn.end();
  const install = await agent.nextTurn();
  writeFiles(cwd, { deps: '' });
  install.end();
  expect(await task.settled()).toMatchObject({ outcome: 'verified', blocker: null });

  await task.proof('saveTaskCheck', { check: command('false') });
  await task.send('More');
  await agent.nextTurn();
  await task.chat('stop');
  expect(await task.settled()).toMatchObject({ outcome: 'finding', execution: 'cancelled' });
  expect(agent.prompts).toHaveLength(3);
});

test('a check that is added while the gate looks is run too', async ({ quizTask, scratch }) => {
  const held = await heldCheck(scratch);
  const { task, turn, cwd } = await quizTask({ checks: [held.check], ships: true });
  solve(cwd);
  turn.end();
  const running = await held.next();
  await task.proof('saveTaskCheck', { check: runTests });
  running.release();
  (await held.next()).release();
  expect(await task.settled()).toMatchObject({ state: 'completed', proof: { passed: 2 } });
});

test('someone who joins late sees what a running check has printed', async ({ quizTask, scratch, server }) => {
  const held = await heldCheck(scratch);
  const { task, turn } = await quizTask({ checks: [held.check], ships: true });
  turn.end();
  await held.next();
  const frames = [];
  server.socket(scratch).api.workspace.watch.subscribe(task.ref, { onData: ({ data }) => frames.push(data) });
  await expect.poll(() => frames.find(({ type }) => type === 'check_output')?.text).toBe('waiting\n');
});

test('a refused completion is one entry in the history, in the step where the task stays', async ({ quizTask }) => {
  const { task, turn } = await quizTask();
  turn.end();
  await task.settled();
  for (const _ of ['asked', 'repeated']) {
    await task.move('Done', { requestKey: 'once' });
    await expect.poll(task.get).toMatchObject({ state: 'blocked', step: 'Review' });
  }
  const { history } = await task.details();
  expect(history.slice(0, 2)).toMatchObject([
    { step: 'Review', state: 'blocked', by: expect.any(String) },
    { step: 'Review', state: 'in_progress', by: null },
  ]);
});
