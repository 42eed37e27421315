// What the distance to a runner adds to a turn, a restoration and a verdict.
import assert from 'node:assert/strict';
import { setTimeout as pause } from 'node:timers/promises';
import { bearer, socketClient } from '../test/support/clients.js';
import { addFakeAgent } from '../test/support/fake-agent.js';
import { Line } from '../test/support/line.js';
import { Program } from '../test/support/program.js';
import { RunnerProgram } from '../test/support/runner-program.js';
import { writeFiles } from '../test/support/scratch.js';
import { figure, inTurns, range, time } from './measure.mjs';

const ROUND_TRIP_MS = 20;
/** So long that the time which it adds, divided by it, is a count of round trips whatever else the machine does. */
const COUNTING_TRIP_MS = 1000;
const ROUNDS = Number(process.env.ROUNDS ?? 15);
const COUNTING_ROUNDS = 3;
const MOST_ROUND_TRIPS = 6;
/** Long enough for a clean checkout to be reset. */
const SETTLE_MS = 600;

const FILES = {
  ...Object.fromEntries(range(1000).map((n) => [`src/${n % 40}/file-${n}.ts`, `export const value${n} = ${n};\n`])),
  'answer.txt': '0\n',
  'tests/answer.sh': 'grep -qx 0 answer.txt\n',
  'tests/other.sh': 'true\n',
};
const CHECK = { kind: 'command', name: 'tests', argv: ['sh', '-c', 'sh tests/answer.sh && sh tests/other.sh'] };

async function addRunner(program, scratch) {
  const line = await Line.to(program.url, scratch);
  const added = await program.api.runners.add.mutate({ name: 'Far', labels: ['far'] });
  new RunnerProgram(scratch, line.url, added).start();
  while ((await program.api.runners.list.query()).runners[0].status !== 'connected') await pause(100);
  return line;
}

/** `until` resolves at the first event about a task that satisfies a condition. */
function followTasks(program, scratch) {
  let onTask = () => {};
  const socket = socketClient(program.url, bearer(program.token));
  scratch.cleanups.push(socket.close);
  socket.api.project.follow.subscribe({}, { onData: ({ data }) => data.event?.task && onTask(data.event.task) });
  return (taskId, holds) =>
    new Promise((resolve) => {
      onTask = (task) => task.id === taskId && holds(task) && resolve(task);
    });
}

/** The things to time, on the server or with `runnerLabel` on the runner. Each returns its milliseconds. */
async function prepareSide({ api }, agent, until, path, runnerLabel) {
  async function begin(checks) {
    const task = { title: 'Bench', prompt: 'Go', agentId: agent.id, repositories: [{ path }], checks, runnerLabel };
    const { id: taskId } = await api.tasks.create.mutate(task);
    const turn = await agent.nextTurn();
    writeFiles(turn.peer.cwd, { 'notes.txt': 'begun\n' });
    turn.end();
    await api.tasks.wait.query({ taskId });
    return taskId;
  }
  const [chat, archived, checked] = [await begin([]), await begin([]), await begin([CHECK])];
  let edits = 0;

  async function verdict(changes) {
    await api.chat.send.mutate({ taskId: checked, text: 'Go on' });
    const turn = await agent.nextTurn();
    writeFiles(turn.peer.cwd, changes);
    let hasBegun = false;
    const ended = until(checked, ({ proof }) => {
      hasBegun ||= proof.checking === 'tree';
      return hasBegun && proof.checking !== 'tree';
    });
    const ms = await time(() => Promise.all([turn.end(), ended]));
    assert.equal((await api.proof.receipt.query({ taskId: checked })).checks[0].status, 'passed');
    return ms;
  }

  return {
    'A turn that edits a file': () =>
      time(async () => {
        await api.chat.send.mutate({ taskId: chat, text: 'Go on' });
        const turn = await agent.nextTurn();
        const ended = until(chat, ({ sessions }) => sessions[0].state === 'waiting_for_input');
        writeFiles(turn.peer.cwd, { 'notes.txt': `${++edits}\n` });
        turn.say('Done').end();
        await ended;
      }),
    async 'A restoration that makes the checkout again'() {
      await api.tasks.archive.mutate({ taskId: archived });
      return time(async () => {
        await api.tasks.unarchive.mutate({ taskId: archived });
        assert.equal((await api.workspace.restore.mutate({ taskId: archived })).status, 'ready');
      });
    },
    'A verdict on changed code': () =>
      verdict({ 'notes.txt': `${++edits}\n`, 'tests/other.sh': FILES['tests/other.sh'] }),
    'A verdict on changed code and tests': () =>
      verdict({ 'notes.txt': `${++edits}\n`, 'tests/other.sh': `test -f notes.txt # ${edits}\n` }),
  };
}

export default async function measure(scratch) {
  const program = await (await Program.create(scratch)).serve();
  const line = await addRunner(program, scratch);
  const agent = await addFakeAgent(program, scratch);
  const until = followTasks(program, scratch);
  const path = scratch.repository(FILES);
  const local = await prepareSide(program, agent, until, path);
  const remote = await prepareSide(program, agent, until, path, 'far');

  const afterRest = (work, roundTripMs) => async () => {
    await pause(SETTLE_MS + 4 * line.delayMs);
    line.delayMs = roundTripMs / 2;
    return work();
  };
  const rows = [];
  for (const name of Object.keys(local)) {
    await inTurns(1, afterRest(local[name], 0), afterRest(remote[name], 0));
    const [here, far] = await inTurns(ROUNDS, afterRest(local[name], 0), afterRest(remote[name], ROUND_TRIP_MS));
    const [slow] = await inTurns(COUNTING_ROUNDS, afterRest(remote[name], COUNTING_TRIP_MS));
    const counted = Math.round(((slow - far) / (COUNTING_TRIP_MS - ROUND_TRIP_MS)) * 2) / 2;
    const added = (far - here) / ROUND_TRIP_MS;
    const target = `${MOST_ROUND_TRIPS}${added > MOST_ROUND_TRIPS ? ', not met' : ''}`;
    const adds = `${added.toFixed(1)} round trips (${counted} on the line)`;
    rows.push(`| ${name} | ${figure(far)} | on the server, ${figure(here)} | ${adds} | ${target} |`);
    if (process.env.ROUNDS) console.error(rows.at(-1));
  }
  return rows;
}
