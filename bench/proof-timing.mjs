// What a verdict costs: its time in a large repository, and how often checks and set-ups run.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { appendFileSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { quote } from 'shlex';
import { bearer, socketClient } from '../test/support/clients.js';
import { addFakeAgent } from '../test/support/fake-agent.js';
import { Program } from '../test/support/program.js';
import { settled } from '../test/support/proof-cases/play.js';
import { git, writeFiles } from '../test/support/scratch.js';
import { countRow, figure, median, range, row, time } from './measure.mjs';

const FILES = 20_000;
const PACKAGES = 1_000;
const FILES_PER_PACKAGE = 30;
const ROUNDS = 9;
const WARM_UP_ROUNDS = 2;
const TASKS = 40;

const CHECK = ['node', '--test', 'test/answer.test.js'];

/** A project whose test passes once the answer is 42. Its set-up makes `packages` folders of ignored files. */
const projectFiles = (packages) => ({
  '.gitignore': 'node_modules\n',
  'install.js': `
    const fs = require('node:fs');
    for (let n = 0; n < ${packages}; n++) {
      fs.mkdirSync('node_modules/package-' + n, { recursive: true });
      for (let m = 0; m < ${FILES_PER_PACKAGE}; m++) fs.writeFileSync('node_modules/package-' + n + '/' + m + '.js', 'exports.n = ' + m);
    }`,
  'answer.js': 'exports.answer = 41;\n',
  'test/answer.test.js': `
    require('node:test')('answers', () => {
      require('node:assert').equal(require('../answer.js').answer, 42 * require('../node_modules/package-0/1.js').n);
    });`,
});

/**
 * Registers a repository whose set-up and check note each of their runs, so that no count rests on the server's word.
 * The set-up notes its folder, and the check the answer that it found.
 */
async function addCountingRepository(api, scratch, path) {
  const log = join(scratch.folder(), 'runs');
  writeFileSync(log, '');
  const noted = (kind, fact, line) => `echo "${kind}|${fact}" >> ${quote(log)}; ${line}`;
  const { id: repositoryId } = await api.project.saveRepository.mutate({
    path,
    setupCommand: noted('set-up', '$PWD', 'node install.js'),
  });
  const check = {
    kind: 'command',
    name: 'tests',
    argv: ['sh', '-c', noted('check', '$(head -n 1 answer.js)', CHECK.join(' '))],
  };
  await api.proof.saveRepositoryCheck.mutate({ repositoryId, check });
  return {
    runsOf: (wanted) =>
      readFileSync(log, 'utf8')
        .split('\n')
        .map((line) => line.split('|'))
        .filter(([kind]) => kind === wanted)
        .map(([, fact]) => fact),
  };
}

const createTask = (api, agent, path) =>
  api.tasks.create.mutate({ title: 'Bench', prompt: 'Go', agentId: agent.id, repositories: [{ path }] });

/** The large set-up can outlast one wait for a turn. */
async function firstTurn(agent, waitsLeft = 10) {
  try {
    return await agent.nextTurn();
  } catch (error) {
    if (waitsLeft === 0) throw error;
    return firstTurn(agent, waitsLeft - 1);
  }
}

/** `next` resolves at the first event that shows a task's checks to have ended. */
function followVerdicts(program, scratch) {
  let onTask = () => {};
  const socket = socketClient(program.url, bearer(program.token));
  scratch.cleanups.push(socket.close);
  socket.api.project.follow.subscribe({}, { onData: ({ data }) => data.event?.task && onTask(data.event.task) });
  return {
    next: () =>
      new Promise((resolve) => {
        let hasBegun = false;
        onTask = (task) => {
          if (task.proof.checking === 'tree') hasBegun = true;
          else if (hasBegun) resolve(task);
        };
      }),
  };
}

const sourceFile = (n) => [`src/${n % 40}/${n % 1000}/file-${n}.ts`, `export const value${n} = ${n};\n`.repeat(30)];

async function timeVerdicts(scratch) {
  const path = scratch.repository({ ...Object.fromEntries(range(FILES).map(sourceFile)), ...projectFiles(PACKAGES) });
  git(path, 'gc', '--quiet');
  const program = await (await Program.create(scratch)).serve();
  const { api } = program;
  const { runsOf } = await addCountingRepository(api, scratch, path);
  const verdicts = followVerdicts(program, scratch);
  const agent = await addFakeAgent(program, scratch);
  const { id: taskId } = await createTask(api, agent, path);

  const rounds = [];
  for (const round of range(WARM_UP_ROUNDS + ROUNDS)) {
    if (round > 0) await api.chat.send.mutate({ taskId, text: 'Go on' });
    const turn = await firstTurn(agent);
    const { cwd } = turn.peer;
    assert.equal(readdirSync(join(cwd, 'node_modules')).length, PACKAGES);
    // The disk settles, and git comes to trust the files' dates, so that neither side pays for the other's writes.
    execFileSync('sync');
    await pause(1100);
    git(cwd, 'status');

    if (round === 0) writeFiles(cwd, { 'answer.js': 'exports.answer = 42;\n' });
    appendFileSync(join(cwd, sourceFile(7)[0]), `// edit ${round}\n`);
    const status = await time(() => git(cwd, 'status'));
    const check = await time(() => execFileSync(CHECK[0], CHECK.slice(1), { cwd }));
    const runsBefore = runsOf('check').length;
    const verdict = await time(async () => {
      const next = verdicts.next();
      turn.end();
      assert.equal((await next).outcome, 'verified');
    });
    await settled(api, taskId);
    rounds.push({ status, check, verdict, runs: runsOf('check').length - runsBefore });
  }
  const [{ ranIn }] = (await api.proof.receipt.query({ taskId })).checks;
  assert.equal(ranIn, 'clean', 'The check did not run in a clean checkout.');
  await api.tasks.delete.mutate({ taskId });

  const measured = rounds.slice(WARM_UP_ROUNDS);
  const typical = (name) => median(measured.map((each) => each[name]));
  const allowance = `the check (${figure(typical('check'))}) and 4× \`git status\` (${figure(typical('status'))})`;
  return [
    row(
      'From a turn’s end to its verdict',
      typical('verdict'),
      [allowance, typical('check') + 4 * typical('status')],
      1,
    ),
    countRow('Most runs for a turn that changes no test', Math.max(...measured.map(({ runs }) => runs)), 1),
  ];
}

async function countSharedRuns(scratch) {
  const program = await (await Program.create(scratch)).serve();
  const { api } = program;
  const path = scratch.repository(projectFiles(1));
  const { runsOf } = await addCountingRepository(api, scratch, path);
  const agent = await addFakeAgent(program, scratch);
  const tasks = [];
  for (const _ of range(TASKS)) tasks.push(await createTask(api, agent, path));

  const workspaces = new Set();
  for (const index of range(TASKS)) {
    const turn = await firstTurn(agent);
    workspaces.add(turn.peer.cwd);
    writeFiles(turn.peer.cwd, { 'answer.js': `exports.answer = 42;\n// Task ${index}\n` });
    turn.end();
  }
  for (const { id } of tasks) assert.equal((await settled(api, id)).outcome, 'verified');
  await program.kill('SIGTERM');

  const cleanSetUps = runsOf('set-up').filter((folder) => !workspaces.has(folder));
  const baselines = runsOf('check').filter((answer) => answer.includes('41'));
  return [
    countRow(`Baselines for ${TASKS} tasks on one commit`, baselines.length, 1),
    countRow('Set-ups outside their workspaces', cleanSetUps.length, 1),
    countRow('Runs on their changes', runsOf('check').length - baselines.length, TASKS),
  ];
}

export async function measureTiming(scratch) {
  return [...(await countSharedRuns(scratch)), ...(await timeVerdicts(scratch))];
}
