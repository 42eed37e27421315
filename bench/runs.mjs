// Scheduled runs through the built server, beside the same agent driven directly.
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { resolve } from 'node:path';
import { Readable, Writable } from 'node:stream';
import * as acp from '@agentclientprotocol/sdk';
import { bearer, socketClient } from '../test/support/clients.js';
import { Program } from '../test/support/program.js';
import { inTurns, median, row, time } from './measure.mjs';

const NODES = 20;
const ROUNDS = 5;
const ENDED_RUNS = 1000;
const argv = [process.execPath, resolve('bench/instant-agent.mjs')];

async function promptDirectly(cwd) {
  const child = spawn(argv[0], argv.slice(1), { cwd });
  const { agent } = acp
    .client({ name: 'bench' })
    .onNotification('session/update', () => {})
    .connect(acp.ndJsonStream(Writable.toWeb(child.stdin), Readable.toWeb(child.stdout)));
  await agent.request('initialize', { protocolVersion: acp.PROTOCOL_VERSION });
  const { sessionId } = await agent.request('session/new', { cwd, mcpServers: [] });
  await agent.request('session/prompt', { sessionId, prompt: [{ type: 'text', text: 'Go' }] });
  child.kill();
}

export default async function measure(scratch) {
  const workspace = scratch.folder();
  const program = await (await Program.create(scratch)).serve();
  const { api } = program;
  await api.agents.save.mutate({ id: 'instant', argv });
  await api.agents.save.mutate({ id: 'absent', argv: ['no-such-agent'] });
  const socket = socketClient(program.url, bearer(program.token));
  scratch.cleanups.push(socket.close);
  let onTask = () => {};
  socket.api.project.follow.subscribe({}, { onData: ({ data }) => data.event?.task && onTask(data.event.task) });

  async function run(executorId, length, status) {
    const nodes = Array.from({ length }, (_, n) => ({
      id: `n${n}`,
      prompt: 'Go',
      executorId,
      dependsOn: n > 0 ? [`n${n - 1}`] : [],
    }));
    const name = randomUUID();
    const ended = new Promise((done) => {
      onTask = ({ title, schedule }) =>
        title === name && schedule.lastRun?.status !== 'running' && done(schedule.lastRun.status);
    });
    await api.schedules.create.mutate({
      requestKey: name,
      name,
      prompt: 'Go',
      workspace,
      nodes,
      schedule: { type: 'now' },
    });
    if ((await ended) !== status) throw new Error(`Expected the run to end as ${status}, and it is ${await ended}.`);
  }

  const [ours, direct] = await inTurns(
    ROUNDS,
    () => time(() => run('instant', NODES, 'succeeded')),
    () =>
      time(async () => {
        for (let node = 0; node < NODES; node++) await promptDirectly(workspace);
      }),
  );

  // A run whose agent cannot start is the scheduler's and the database's work alone.
  const bare = [];
  for (let count = 0; count < ENDED_RUNS + 200; count++) bare.push(await time(() => run('absent', 1, 'failed')));

  const [before, after] = [bare.slice(100, 200), bare.slice(-100)].map(median);
  return [
    row(`A chain of ${NODES} nodes`, ours, ['directly', direct], 1.5),
    row('One run, after 1,000 more have ended', after, ['before them', before], 'no growth'),
  ];
}
