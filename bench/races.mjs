// What a race of four costs beside one task, with agents and checks that take next to no time of their own.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { quote } from 'shlex';
import { addFakeAgent } from '../test/support/fake-agent.js';
import { Program } from '../test/support/program.js';
import { settled } from '../test/support/proof-cases/play.js';
import { commitAll, writeFiles } from '../test/support/scratch.js';
import { countRow, cpuMsOf, median, range, row, time } from './measure.mjs';

const ENTRANTS = 4;
const FILES = 1_000;
const ROUNDS = 7;

/** Each file in `tests/` holds an answer, and passes if `answers.txt` lists it. */
const RUN_TESTS = `echo "1..$(ls tests | wc -l)"; status=0
for test in tests/*; do
  if grep -qxf "$test" answers.txt; then echo "ok - $test"; else echo "not ok - $test"; status=1; fi
done
exit $status
`;

/** Each entrant passes its own new test and those of the entrants before it, so the last one wins. */
const workOf = (round, entrant) => ({
  'answers.txt': ['old', ...range(entrant + 1).map((each) => `new ${each}`), `round ${round}\n`].join('\n'),
  [`tests/new-${entrant}`]: `new ${entrant}\n`,
});

async function start(scratch) {
  const sources = range(FILES).map((n) => [`src/${n % 40}/file-${n}.js`, `export const value = ${n};\n`]);
  const files = { 'run-tests.sh': RUN_TESTS, 'answers.txt': 'old\n', 'tests/old': 'old\n', '.gitignore': 'made\n' };
  const path = scratch.repository({ ...Object.fromEntries(sources), ...files });
  const program = await (await Program.create(scratch)).serve('--max-agents', `${ENTRANTS}`);
  const agents = [];
  for (const _ of range(ENTRANTS)) agents.push(await addFakeAgent(program, scratch));
  return { path, program, agents, log: join(scratch.folder(), 'runs') };
}

/** With a new base commit and a new set-up command, so that no round gains from the one before. */
async function play({ path, program, agents, log }, round, entrants) {
  const { api, server } = program;
  writeFiles(path, { 'round.txt': `${round} ${entrants}\n` });
  commitAll(path, 'Another round');
  writeFileSync(log, '');
  const noted = (fact) => `echo "${fact}" >> ${quote(log)}`;
  await api.project.saveRepository.mutate({
    path,
    setupCommand: `${noted('set-up|$PWD')}; echo ${round} ${entrants} > made`,
  });
  const contents = '$(tail -n 1 answers.txt)|$(cat answers.txt tests/* | cksum)';
  const check = {
    kind: 'command',
    name: 'tests',
    argv: ['sh', '-c', `${noted(`check|${contents}`)}; sh run-tests.sh`],
  };
  const [first, ...rivals] = agents.slice(0, entrants);
  const race = rivals.length > 0 ? { rivals: rivals.map(({ id }) => ({ agentId: id })), pick: 'best' } : undefined;
  const input = { title: 'Bench', prompt: 'Go', agentId: first.id, repositories: [{ path }], checks: [check], race };

  const workspaces = [];
  async function answer(agent, index) {
    const turn = await agent.nextTurn();
    workspaces.push(turn.peer.cwd);
    writeFiles(turn.peer.cwd, workOf(round, index));
    turn.end();
  }
  const cpuBefore = cpuMsOf(server.pid);
  let task;
  const ms = await time(async () => {
    const { id } = await api.tasks.create.mutate(input);
    await Promise.all([first, ...rivals].map(answer));
    task = await settled(api, id);
  });
  const cpu = cpuMsOf(server.pid) - cpuBefore;
  assert.deepEqual([task.verdict, task.agentId], ['proven', agents[entrants - 1].id]);

  // Deleting waits for the folders to go, which would otherwise slow the next round.
  await api.tasks.delete.mutate({ taskId: task.id });

  const lines = readFileSync(log, 'utf8').trim().split('\n');
  const checks = lines.filter((line) => line.startsWith('check|'));
  const setUps = lines.filter((line) => line.startsWith('set-up|')).map((line) => line.slice('set-up|'.length));
  return { ms, cpu, checks, cleanSetUps: setUps.filter((folder) => !workspaces.includes(folder)).length };
}

export default async function measure(scratch) {
  const bench = await start(scratch);
  const [alone, raced] = [[], []];
  // The first round warms the server up.
  for (const round of range(ROUNDS + 1)) {
    alone.push(await play(bench, round, 1));
    raced.push(await play(bench, round, ENTRANTS));
  }
  const typical = (rounds, name) => median(rounds.slice(1).map((each) => each[name]));
  const most = (count) => Math.max(...raced.map(count));
  const { checks } = raced[0];
  // The base's code is run once with its own tests, and once with each entrant's.
  const baselines = (each) => each.checks.filter((line) => line.startsWith('check|old|')).length - ENTRANTS;
  return [
    row('From New task to the winner', typical(raced, 'ms'), ['One task', typical(alone, 'ms')], ENTRANTS),
    row('Server CPU', typical(raced, 'cpu'), ['One task', typical(alone, 'cpu')], 'none'),
    countRow('Baselines', most(baselines), 1),
    countRow(
      'Set-ups outside the entrants’ workspaces',
      most(({ cleanSetUps }) => cleanSetUps),
      1,
    ),
    countRow(
      `Of ${checks.length} runs, those of a pair of code and tests that had run before`,
      most((each) => each.checks.length - new Set(each.checks).size),
      0,
    ),
  ];
}
