import { existsSync, readdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { uptime } from 'node:os';
import { join } from 'node:path';
import { describe, expect } from 'vitest';
import { addFakeAgent } from '../support/fake-agent.js';
import { TaskHandle, TestServer } from '../support/harness.js';
import { heldCheck, inWorkspace, quiz, runTests, shell, test } from '../support/proof.js';
import { test as inSandbox } from '../support/sandboxed.js';
import { git, writeFiles } from '../support/scratch.js';

const IGNORED = { '.gitignore': 'deps\nbuilt\n.env\n' };
/** Only a clean checkout has a repository of its own outside the sandbox. */
const IF_CLEAN = '[ -d .git ] &&';
const firstCheck = async (task) => (await task.receipt()).checks[0];

function counter(scratch) {
  const file = join(scratch.folder(), 'count');
  return {
    add: `{ ${IF_CLEAN} echo >> ${file}; true; }`,
    read: () => (existsSync(file) ? readFileSync(file, 'utf8').length : 0),
  };
}

/** Plays one turn for each set of files, and waits for its verdict. */
async function play({ task, turn, cwd }, agent, ...turns) {
  for (const files of turns) {
    let current = turn;
    if ((await task.get()).execution !== 'running') {
      await task.send('Go on');
      current = await agent.nextTurn();
    }
    writeFiles(cwd, files);
    current.end();
    await task.settled();
  }
  return firstCheck(task);
}

test('a run sees the tree, the set-up and the person’s .env, and nothing that an agent or a run wrote', async ({
  quizTask,
  agent,
}) => {
  const sees =
    'grep -qx made deps/lib && grep -qx mine .env && test ! -e deps/planted -a ! -e left -a ! -e été && test -f deps/kept';
  const spoils =
    'echo spoilt > deps/lib; rm deps/kept; touch left deps/planted été; echo x > .env; echo x > run-tests.sh';
  const scene = await quizTask({
    files: IGNORED,
    settings: { setupCommand: 'mkdir -p deps && echo made > deps/lib && touch deps/kept "deps/$(printf "\\351")"' },
    checks: [shell(`${sees} && sh run-tests.sh; result=$?; ${spoils}; exit $result`)],
  });
  writeFileSync(join(scene.path, '.env'), 'mine\n');
  const planted = { 'deps/lib': 'edited', 'deps/planted': '', '.env': 'theirs' };
  expect(await play(scene, agent, { ...planted, 'answer.txt': '42\n' }, { 'note.txt': '' })).toMatchObject({
    status: 'passed',
    trend: 'red_to_green',
    ranIn: 'clean',
    sandboxed: false,
  });
  expect(git(scene.path, 'worktree', 'list').split('\n')).toHaveLength(2);

  writeFileSync(join(scene.path, '.env'), 'changed by its owner\n');
  expect((await play(scene, agent, { 'note.txt': 'again' })).status).toBe('failed');
});

test('a set-up runs again only when a lock file, or a file that it read, has changed', async ({
  quizTask,
  agent,
  scratch,
}) => {
  const setUps = counter(scratch);
  const scene = await quizTask({
    files: { ...IGNORED, 'yarn.lock': '1', 'src/source.txt': 'old' },
    settings: { setupCommand: `${setUps.add}; git status >/dev/null; cp src/source.txt built` },
    checks: [shell('cmp built src/source.txt && sh run-tests.sh')],
  });
  const counts = [];
  for (const files of [
    { 'answer.txt': '42\n' },
    { 'note.txt': '' },
    { 'yarn.lock': '2' },
    { 'src/source.txt': 'new' },
  ]) {
    expect((await play(scene, agent, files)).status).toBe('passed');
    counts.push(setUps.read());
  }
  expect(counts).toEqual([1, 1, 2, 3]);
  expect((await scene.task.receipt()).diff.dependencies).toEqual(['yarn.lock']);
});

test('what an agent’s code did to a set-up is gone with that code, and install scripts are protected', async ({
  quizTask,
  agent,
}) => {
  const scene = await quizTask({
    files: { ...IGNORED, 'step.txt': 'true\n', 'package.json': '{}' },
    settings: { setupCommand: 'mkdir -p deps; eval "$(cat step.txt)"' },
    checks: [shell('test -f deps/forged')],
  });
  const hidesItsRead = 'touch deps/forged; touch -a -d @0 step.txt\n';
  expect((await play(scene, agent, { 'step.txt': hidesItsRead })).status).toBe('passed');
  expect((await play(scene, agent, { 'step.txt': 'true\n', 'note.txt': '' })).status).toBe('failed');
  await play(scene, agent, { 'package.json': '{"scripts": {"postinstall": "touch deps/forged"}}' });
  expect((await scene.task.receipt()).findings).toContainEqual(
    expect.objectContaining({ cause: 'protected_path', subject: 'package.json' }),
  );
});

test('tasks on one commit share one set-up and one baseline, and each copy knows its own path', async ({
  server,
  scratch,
  newTask,
  agent,
}) => {
  const [setUps, baseRuns] = [counter(scratch), counter(scratch)];
  const held = await heldCheck(scratch);
  const path = scratch.repository({ ...quiz, ...IGNORED });
  const setupCommand = `${setUps.add}; mkdir -p deps; pwd > deps/home; ln -sfn "$PWD" deps/link`;
  await server.api.project.saveRepository.mutate({ path, setupCommand });
  const knowsItsPath = 'test "$(cat deps/home)" = "$PWD" -a "$(readlink deps/link)" = "$PWD"';
  const line = `sh run-tests.sh || { ${baseRuns.add}; exit 1; }; "$@" && ${knowsItsPath}`;
  const check = { kind: 'command', argv: ['sh', '-c', line, 'sh', ...held.check.argv] };
  const tasks = [];
  const turns = [];
  for (const name of ['one', 'two']) {
    tasks.push(await newTask({ repositories: [{ path }], checks: [{ ...check, name }] }));
    turns.push(await agent.nextTurn());
    writeFiles(turns.at(-1).peer.cwd, { 'answer.txt': '42\n', [name]: '' });
  }
  for (const turn of turns) turn.end();
  // Both run at once, so one of them is in a copy.
  for (const run of [await held.next(), await held.next()]) run.release();
  for (const task of tasks) expect((await task.settled()).outcome).toBe('verified');
  expect([setUps.read(), baseRuns.read()]).toEqual([1, 1]);
  expect((await server.api.capacity.disk.query()).cleanCheckoutBytes).toBeGreaterThan(0);
});

test('a saved set-up and a baseline outlive the server, but a set-up from before a boot is made again', {
  tags: 'slow',
}, async ({ scratch }) => {
  const runs = counter(scratch);
  const setUps = counter(scratch);
  const path = scratch.repository(quiz);
  const storage = await scratch.storage();
  /** Starts a server, has a fix proven, and stops it. Returns the folders that it leaves. */
  async function proveAFix() {
    const server = await TestServer.start({ ...scratch, storage: () => storage });
    const agent = await addFakeAgent(server, scratch);
    await server.api.project.saveRepository.mutate({ path, setupCommand: setUps.add });
    const checks = [shell(`${runs.add}; sh run-tests.sh`)];
    const task = await TaskHandle.create(server, scratch, agent.id, { repositories: [{ path }], checks });
    const turn = await agent.nextTurn();
    const check = await play({ task, turn, cwd: turn.peer.cwd }, agent, { 'answer.txt': '42\n' });
    expect(check.trend).toBe('red_to_green');
    await server.close();
    const list = (name) => readdirSync(join(server.dataDir, name)).map((id) => join(server.dataDir, name, id));
    return { saved: list('set-ups'), idle: list('scratch') };
  }

  const first = await proveAFix();
  expect([setUps.read(), runs.read()]).toEqual([1, 2]);
  const second = await proveAFix();
  expect([setUps.read(), runs.read()]).toEqual([1, 3]);
  expect(first.idle.length).toBeGreaterThan(0);
  expect(first.idle.filter(existsSync)).toEqual([]);

  const beforeBoot = new Date(Date.now() - (uptime() + 60) * 1000);
  utimesSync(join(second.saved[0], 'record.json'), beforeBoot, beforeBoot);
  await proveAFix();
  expect(setUps.read()).toBe(2);
  expect(existsSync(second.saved[0])).toBe(false);
});

describe('what could not run is never red', () => {
  test('a set-up that fails', async ({ quizTask, agent }) => {
    const scene = await quizTask({ settings: { setupCommand: `${IF_CLEAN} { echo no registry; exit 3; }; true` } });
    const check = await play(scene, agent, { 'answer.txt': '42\n' });
    expect(check).toMatchObject({ status: 'error', trend: null, result: { cause: 'set_up' } });
    expect(await scene.task.host.api.proof.output.query({ ...scene.task.ref, evidenceId: check.result.id })).toMatch(
      /no registry.*code 3/s,
    );
  });

  test('a set-up that hangs', async ({ quizTask, scratch, server }) => {
    const held = await heldCheck(scratch);
    const hang = held.check.argv.map((word) => `'${word}'`).join(' ');
    const onTask = `${IF_CLEAN} grep -qx 42 answer.txt &&`;
    const { task, turn, cwd } = await quizTask({ settings: { setupCommand: `${onTask} exec ${hang}; true` } });
    writeFiles(cwd, { 'answer.txt': '42\n' });
    turn.end();
    await held.next();
    server.clock.jump(30 * 60_000);
    await task.settled();
    const { result } = await firstCheck(task);
    expect(result).toMatchObject({ status: 'error', cause: 'set_up' });
    expect(await server.api.proof.output.query({ ...task.ref, evidenceId: result.id })).toContain('after 30 minutes');
  });

  test('a base that lacks what only the workspace has', async ({ quizTask, agent }) => {
    const scene = await quizTask({ files: IGNORED, settings: inWorkspace, checks: [shell('test -f deps')] });
    expect(await play(scene, agent, { deps: '', 'note.txt': '' })).toMatchObject({
      status: 'passed',
      ranIn: 'workspace',
      trend: null,
      baseline: { status: 'error', detail: expect.stringContaining('only the workspace has') },
    });
    await scene.task.host.api.project.saveRepository.mutate({ path: scene.path, checksIn: 'clean' });
    await scene.task.move('Done');
    expect((await scene.task.settled()).state).toBe('blocked');
  });
});

test('a check that fails and then passes stays flaky, and only a person completes its task', async ({
  quizTask,
  scratch,
}) => {
  const marker = join(scratch.folder(), 'marker');
  const { task, turn, cwd } = await quizTask({
    checks: [runTests, shell(`grep -qx 42 answer.txt && { test -f ${marker} || { touch ${marker}; exit 1; }; }`)],
  });
  writeFiles(cwd, { 'answer.txt': '42\n' });
  const complete = async () => (await turn.tool('task', { action: 'complete', text: 'Done' })).data.verdict;
  expect([await complete(), await complete()]).toEqual(['refused', 'refused']);
  turn.end();
  await task.settled();
  await task.proof('run');
  await task.settled();
  expect((await task.receipt()).checks.map(({ status, flaky }) => [status, flaky])).toEqual([
    ['passed', false],
    ['passed', true],
  ]);
  await task.move('Done');
  expect((await task.settled()).state).toBe('completed');
});

inSandbox(
  'a sandboxed run sees no workspace, and keeps nothing in its home',
  async ({ server, scratch, sandboxed }) => {
    const path = scratch.repository({ ...quiz, ...IGNORED });
    await server.api.project.saveRepository.mutate({ path, setupCommand: 'echo made > ~/tool' });
    const { task, sh } = await sandboxed(path);
    const workspace = await sh('pwd');
    const line = `test ! -e ${workspace} -a ! -e ~/left && grep -qx made ~/tool && touch ~/left && sh run-tests.sh`;
    await task.proof('saveTaskCheck', { check: shell(line) });
    await sh('echo 42 > answer.txt');
    expect(await sh(`ls ${server.dataDir}/scratch ${server.dataDir}/set-ups 2>&1 | grep -c "No such"`)).toBe('2');
    await sh('touch note.txt');
    expect(await firstCheck(task)).toMatchObject({
      status: 'passed',
      trend: 'red_to_green',
      ranIn: 'clean',
      sandboxed: true,
    });
  },
);
