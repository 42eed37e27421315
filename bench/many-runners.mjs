// The server's CPU for each event with 200 runners and 1,000 open chats, beside that with 10 runners and 50 chats.
import assert from 'node:assert/strict';
import { resolve } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { build } from 'esbuild';
import { execa } from 'execa';
import { bearer, socketClient } from '../test/support/clients.js';
import { startCluster } from '../test/support/cluster.js';
import { Program } from '../test/support/program.js';
import { git } from '../test/support/scratch.js';
import { clockMs, cpuMsOf, figure, inTurns, megabytesOf, range, row, time } from './measure.mjs';

const MANY_RUNNERS = Number(process.env.RUNNERS ?? 200);
const FEW_RUNNERS = 10;
const CHATS_PER_RUNNER = 5;
const VIEWERS = 20;
const AT_ONCE = 8;
/** Both servers get the same stream of events. It comes from as many chats, which on the large one are spread widely. */
const STREAMING_CHATS = FEW_RUNNERS * CHATS_PER_RUNNER;
const TURN = { chunks: 200, perSecond: 20 };
const ROUNDS = 3;
const IDLE_SECONDS = 10;
const BUNDLE = resolve('.cache', 'bench-simulated-runners.mjs');

async function eachAtOnce(items, work) {
  const waiting = [...items];
  const worker = async () => {
    while (waiting.length > 0) await work(waiting.shift());
  };
  await Promise.all(range(AT_ONCE).map(worker));
}

async function connectRunners(program, scratch, count, path) {
  const { api, url: serverUrl } = program;
  const tokens = [];
  for (const index of range(count)) tokens.push((await api.runners.add.mutate({ name: `Runner ${index}` })).token);
  const [head, tree] = git(path, 'rev-parse', 'HEAD', 'HEAD^{tree}').split('\n');
  const SIMULATION = JSON.stringify({ serverUrl, tokens, head, tree, agents: CHATS_PER_RUNNER });
  const simulation = execa(process.execPath, [BUNDLE], { env: { SIMULATION }, stderr: 'inherit', reject: false });
  scratch.cleanups.push(() => simulation.kill());
  while ((await api.runners.list.query()).runners.some(({ status }) => status !== 'connected')) await pause(200);
}

/** A server whose runners each hold their share of chats, every one with a running agent and a viewer. */
async function prepareSide(scratch, postgresUrl, runners) {
  const program = await (await Program.create(scratch, {}, { postgresUrl })).serve('--idle-minutes', '120');
  const { api } = program;
  const path = scratch.repository();
  await api.project.saveRepository.mutate({ path, runsOn: { kind: 'runner' } });
  await api.agents.save.mutate({ id: 'simulated', argv: ['simulated'] });
  await connectRunners(program, scratch, runners, path);

  // Each has a token of its own, since the server limits and paces every caller.
  const viewers = [];
  for (const index of range(VIEWERS)) {
    const { token } = await api.personalTokens.create.mutate({ name: `Viewer ${index}` });
    viewers.push(socketClient(program.url, bearer(token)));
  }
  const clientFor = (index) => viewers[index % VIEWERS].api;
  scratch.cleanups.push(() => Promise.all(viewers.map((viewer) => viewer.close())));
  const chats = [];
  const opening = await time(() =>
    eachAtOnce(range(runners * CHATS_PER_RUNNER), async (index) => {
      const prompt = JSON.stringify({ chunks: 1, perSecond: 1 });
      const task = { title: `Chat ${index}`, prompt, agentId: 'simulated', repositories: [{ path }] };
      const { id: taskId } = await clientFor(index).tasks.create.mutate(task);
      const [{ id: sessionId, state }] = (await api.tasks.wait.query({ taskId })).sessions;
      assert.equal(state, 'waiting_for_input');
      clientFor(index).chat.follow.subscribe({ taskId, sessionId }, { onData() {}, onError: assert.ifError });
      chats.push({ taskId, sessionId });
    }),
  );
  const loads = (await api.runners.list.query()).runners.map(({ load }) => load.agents.busy);
  assert.deepEqual([...new Set(loads)], [CHATS_PER_RUNNER]);

  const cpuDuring = async (work) => {
    const before = cpuMsOf(program.server.pid);
    await work();
    return cpuMsOf(program.server.pid) - before;
  };
  let round = 0;
  async function streamTurns() {
    const step = chats.length / STREAMING_CHATS;
    const chosen = range(STREAMING_CHATS).map((index) => chats[index * step + (round % step)]);
    round++;
    await Promise.all(
      chosen.map(async (address, index) => {
        await pause(index * 40);
        await clientFor(index).chat.send.mutate({
          ...address,
          text: JSON.stringify({ ...TURN, startAt: clockMs() + 500 }),
        });
        // Waiting is left until the turn is nearly over, since each wait is read anew whenever a task changes.
        await pause((1000 * TURN.chunks) / TURN.perSecond + 500);
        await api.tasks.wait.query({ taskId: address.taskId });
      }),
    );
    const { messages } = await api.chat.transcript.query(chosen[0]);
    assert.equal(messages.at(-1).text, `${range(TURN.chunks).join(' ')} `);
  }
  return {
    msPerOpening: opening / chats.length,
    microsecondsPerEvent: async () => (1000 * (await cpuDuring(streamTurns))) / (STREAMING_CHATS * TURN.chunks),
    idleCpu: async () => (await cpuDuring(() => pause(IDLE_SECONDS * 1000))) / IDLE_SECONDS,
    megabytes: () => megabytesOf(program.server.pid),
  };
}

export default async function measure(scratch) {
  const bundling = { bundle: true, packages: 'external', platform: 'node', format: 'esm', alias: { '@': './src' } };
  await build({ ...bundling, entryPoints: ['bench/simulated-runners.mjs'], outfile: BUNDLE });
  const { url } = await startCluster(scratch);
  const few = await prepareSide(scratch, url, FEW_RUNNERS);
  const many = await prepareSide(scratch, url, MANY_RUNNERS);

  await inTurns(1, few.microsecondsPerEvent, many.microsecondsPerEvent);
  const [withFew, withMany] = await inTurns(ROUNDS, few.microsecondsPerEvent, many.microsecondsPerEvent);
  const [idleFew, idleMany] = await Promise.all([few.idleCpu(), many.idleCpu()]);
  const beside = `with ${FEW_RUNNERS}`;
  return [
    row(`Server CPU for each event, with ${MANY_RUNNERS} runners`, withMany, [beside, withFew], 1.5, 'µs'),
    row('Opening a chat, 8 at a time', many.msPerOpening, [beside, few.msPerOpening], 'none'),
    row('Memory', many.megabytes(), [beside, few.megabytes()], 'none', 'MB'),
    `| Server CPU in an idle second | ${figure(idleMany)} | ${beside}, ${figure(idleFew)} | | none |`,
  ];
}
