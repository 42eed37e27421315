// The server's memory and its database after one usual load, and after ten.
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { bearer, socketClient } from '../test/support/clients.js';
import { median, megabytesOf, range, row } from './measure.mjs';
import { withDatabase } from './seed.mjs';
import { openChat, serveStreamer } from './streamer.mjs';

const LOADS = 10;
const TASKS = 20;
const AT_ONCE = 5;
const TURN = { chunks: 500, perSecond: 1000, prose: true, toolEvery: 25 };
/** Longer than the gap between two rounds of the database's upkeep. */
const REST_SECONDS = 11;

const megabytesIn = (folder) =>
  readdirSync(folder, { recursive: true }).reduce(
    (sum, name) => sum + (statSync(join(folder, name), { throwIfNoEntry: false })?.size ?? 0) / 2 ** 20,
    0,
  );

/** Tasks that are worked on for two turns while somebody watches, and are then archived. */
async function applyLoad(program) {
  const socket = socketClient(program.url, bearer(program.token));
  socket.api.project.follow.subscribe({}, { onData() {} });
  async function work() {
    const { address, stream } = await openChat(program, TURN);
    const viewer = socket.api.chat.follow.subscribe(address, { onData() {} });
    await stream(TURN);
    viewer.unsubscribe();
    await program.api.tasks.archive.mutate({ taskId: address.taskId });
  }
  await Promise.all(
    range(AT_ONCE).map(async () => {
      for (const _ of range(TASKS / AT_ONCE)) await work();
    }),
  ).finally(socket.close);
}

async function sizesAtRest({ server, dataDir }) {
  const memory = [];
  for (const _ of range(REST_SECONDS)) memory.push(await pause(1000).then(() => megabytesOf(server.pid)));
  const [tables, log] = ['base', 'pg_wal'].map((name) => megabytesIn(join(dataDir, 'database', name)));
  return { memory: median(memory), tables, log };
}

/** PGlite forgets its statistics when it stops, so the dead rows are those that a further vacuum reports. */
async function countRows(db) {
  const { rows } = await db.query('select count(*)::int as kept, max(ordinal)::int as written from events');
  const counts = { ...rows[0], dead: 0, live: 0 };
  function onNotice({ message }) {
    const [, removed = 0, remaining = 0] =
      /finished vacuuming "postgres\.public\..*tuples: (\d+) removed, (\d+) remain/s.exec(message) ?? [];
    counts.dead += Number(removed);
    counts.live += Number(remaining);
  }
  await db.exec('vacuum (verbose, disable_page_skipping)', { onNotice });
  if (counts.live === 0) throw new Error('The vacuum reported no rows.');
  return counts;
}

export default async function measure(scratch) {
  const program = await serveStreamer(scratch, '--max-agents', String(AT_ONCE));
  await applyLoad(program);
  const one = await sizesAtRest(program);
  for (const _ of range(LOADS - 1)) await applyLoad(program);
  const ten = await sizesAtRest(program);
  const { kept, written, dead, live } = await withDatabase(program, countRows);
  return [
    row('Memory after ten loads', ten.memory, ['after one', one.memory], 1.3, 'MB'),
    row('Tables and indexes', ten.tables, ['after one', one.tables], 'none', 'MB'),
    row('Write-ahead log', ten.log, ['after one', one.log], 'none', 'MB'),
    row('Events kept', kept, ['written', written], 'pruned', ''),
    row('Dead rows', dead, ['live', live], 'vacuumed', ''),
  ];
}
