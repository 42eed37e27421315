// Many agents streaming to many viewers through the built server, beside a bare relay of the same streams.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as pause } from 'node:timers/promises';
import { WebSocket } from 'ws';
import { bearer } from '../test/support/clients.js';
import { clockMs, cpuMsOf, percentile, range, row } from './measure.mjs';
import { openChat, serveStreamer, streamerArgv } from './streamer.mjs';

const AGENTS = 20;
const VIEWERS = 10;
const PER_SECOND = 50;
const LEAD_MS = 3000;
const WARM_UP_MS = 5000;
const MEASURED_MS = 10_000;
const CHUNKS = ((WARM_UP_MS + MEASURED_MS) / 1000 + 1) * PER_SECOND;

/** A socket that notes when each chunk came, and fails on one that is out of its turn. */
class Viewer {
  arrivals = [];

  static async open(url, headers, textIn) {
    const viewer = new Viewer();
    viewer.socket = new WebSocket(url, { headers });
    viewer.done = new Promise((resolve, reject) => {
      viewer.socket.on('close', () => reject(new Error(`A viewer got only ${viewer.arrivals.length} chunks.`)));
      viewer.socket.on('message', (data) => {
        const at = clockMs();
        for (const [, index, sentAt] of textIn(data).matchAll(/(\d+)@([\d.]+) /g)) {
          if (Number(index) !== viewer.arrivals.length) reject(new Error(`Chunk ${index} came out of its turn.`));
          if (viewer.arrivals.push({ sentAt: Number(sentAt), at }) === CHUNKS) resolve();
        }
      });
    });
    await once(viewer.socket, 'open');
    return viewer;
  }
}

/** `ask` has agent N stream. The agents' chunks are spread evenly over each 20 ms. */
async function watch(pid, viewers, ask) {
  const start = clockMs() + LEAD_MS;
  const [from, to] = [start + WARM_UP_MS, start + WARM_UP_MS + MEASURED_MS];
  const turnOf = (n) => ({ chunks: CHUNKS, perSecond: PER_SECOND, startAt: start + (n * 1000) / PER_SECOND / AGENTS });
  const cpuAt = (moment) => pause(moment - clockMs()).then(() => cpuMsOf(pid));
  const hangUp = () => viewers.map(({ socket }) => socket.terminate());
  const deadline = setTimeout(hangUp, to - clockMs() + 30_000);
  const [before, after] = await Promise.all([
    cpuAt(from),
    cpuAt(to),
    ...range(AGENTS).map((n) => ask(n, turnOf(n))),
    ...viewers.map(({ done }) => done),
  ]).finally(() => clearTimeout(deadline) ?? hangUp());
  const delays = viewers
    .flatMap(({ arrivals }) => arrivals)
    .flatMap(({ sentAt, at }) => (sentAt >= from && sentAt < to ? at - sentAt : []));
  return { p95: percentile(delays, 0.95), cpu: after - before };
}

/** What each frame adds to the reply, whether it comes as it is spoken or as it is stored. */
function newText() {
  let length = 0;
  return (data) => {
    if (data.length === 4) return '';
    const { span, spans, event } = JSON.parse(data).result.data?.data ?? {};
    const stored = event?.message?.body.kind === 'agent' && { offset: 0, text: event.message.text };
    const { offset, text } = span ?? spans?.[0] ?? event?.span ?? (stored || { offset: 0, text: '' });
    const added = text.slice(Math.max(0, length - offset));
    length += added.length;
    return added;
  };
}

async function throughOurs(scratch) {
  const program = await serveStreamer(scratch, '--max-agents', String(AGENTS));
  const chats = await Promise.all(range(AGENTS).map(() => openChat(program)));
  const viewers = await Promise.all(
    range(AGENTS * VIEWERS).map(async (n) => {
      const viewer = await Viewer.open(`${program.url.replace('http', 'ws')}/trpc`, bearer(program.token), newText());
      const params = { path: 'chat.follow', input: chats[n % AGENTS].address };
      viewer.socket.send(JSON.stringify({ id: 1, method: 'subscription', params }));
      await once(viewer.socket, 'message');
      return viewer;
    }),
  );
  const figures = await watch(program.server.pid, viewers, (n, turn) => chats[n].stream(turn));
  await program.kill('SIGTERM');
  return figures;
}

async function throughRelay(scratch) {
  const relay = spawn(process.execPath, ['bench/bare-relay.mjs', AGENTS, ...streamerArgv]);
  scratch.cleanups.push(() => relay.kill());
  const port = Number((await once(relay.stdout, 'data'))[0]);
  const textIn = (data) => JSON.parse(data).params?.update.content.text ?? '';
  const viewers = await Promise.all(
    range(AGENTS * VIEWERS).map((n) => Viewer.open(`ws://127.0.0.1:${port}/${n % AGENTS}`, {}, textIn)),
  );
  return watch(relay.pid, viewers, (n, turn) => {
    const params = { sessionId: `${n}`, prompt: [{ type: 'text', text: JSON.stringify(turn) }] };
    viewers[n].socket.send(JSON.stringify({ id: 1, method: 'session/prompt', params }));
  });
}

export default async function measure(scratch) {
  const ours = await throughOurs(scratch);
  const bare = await throughRelay(scratch);
  return [
    row('From agent to viewer, p95', ours.p95, ['bare relay', bare.p95], 4),
    row('Server CPU in 10 s', ours.cpu, ['bare relay', bare.cpu], 2),
  ];
}
