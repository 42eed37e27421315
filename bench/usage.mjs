// Imports 1 GB of generated Claude Code logs through the built server, beside ccusage.
import { randomUUID } from 'node:crypto';
import { appendFileSync, chmodSync, existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { execa } from 'execa';
import { at, claude, jsonl } from '../test/support/agent-logs.js';
import { bearer, socketClient } from '../test/support/clients.js';
import { addFakeAgent } from '../test/support/fake-agent.js';
import { Program } from '../test/support/program.js';
import { Scratch, writeFiles } from '../test/support/scratch.js';
import { figure, median, megabytesOf, range, row, time } from './measure.mjs';

const FILES = 1000;
const FILE_BYTES = 1_000_000;
const LONG_FILE_BYTES = 200_000_000;
const ROUNDS = 3;
const CHUNK_MS = 20;

/** Turns as a session has them: a response over two lines, then a tool's long output. Returns its tokens. */
function writeSession(home, number, id = randomUUID(), bytes = FILE_BYTES) {
  const source = 'const label = "a line of \\"source\\" that a tool has read";\n';
  let text = '';
  let total = 0;
  for (let turn = 0; text.length < bytes; turn++) {
    const timestamp = at(turn * 20, 1 + (number % 28));
    const usage = { cache_creation_input_tokens: 300, cache_read_input_tokens: 20_000 + turn };
    const reply = (output, lines) => {
      const record = claude.reply(id, `msg_${number}_${turn}`, 5, output, { timestamp, usage, version: '2.1.0' });
      return { ...record, message: { ...record.message, content: [{ type: 'text', text: source.repeat(lines) }] } };
    };
    const content = [{ type: 'tool_result', content: source.repeat(20 + (turn % 9) * 20) }];
    text += jsonl(reply(10, 4), reply(200, 10), {
      type: 'user',
      sessionId: id,
      timestamp,
      message: { role: 'user', content },
    });
    total += 5 + 300 + 20_000 + turn + 200;
  }
  writeFiles(home, { [claude.path(id)]: text });
  return total;
}

async function installCcusage() {
  const folder = resolve('.cache/ccusage-20.0.24');
  const program = join(folder, `node_modules/@ccusage/ccusage-${process.platform}-${process.arch}/bin/ccusage`);
  if (!existsSync(program)) await execa('npm', ['install', '--prefix', folder, 'ccusage@20.0.24']);
  chmodSync(program, 0o755);
  return program;
}

/** A chat that streams until `stop`, which returns the longest silence that its reader saw. */
async function streamChat(program, scratch) {
  const agent = await addFakeAgent(program, scratch);
  const { id: taskId, sessions } = await program.api.tasks.create.mutate({
    title: 'Bench',
    prompt: 'Go',
    agentId: agent.id,
  });
  const turn = await agent.nextTurn();
  const socket = socketClient(program.url, bearer(program.token));
  const heard = [];
  await new Promise((ready) =>
    socket.api.chat.follow.subscribe(
      { taskId, sessionId: sessions[0].id },
      { onData: () => ready(heard.push(performance.now())) },
    ),
  );
  const timer = setInterval(() => turn.say('word '), CHUNK_MS);
  return {
    async stop() {
      clearInterval(timer);
      const times = [...heard, performance.now()];
      await socket.close();
      turn.end();
      await program.api.tasks.wait.query({ taskId });
      return Math.max(...times.slice(1).map((moment, index) => moment - times[index]));
    },
  };
}

async function checkTotal(program, expected) {
  const { totals } = await program.api.usage.report.query({});
  const counted = Object.values(totals).reduce((sum, count) => sum + count);
  if (counted !== expected) throw new Error(`Expected ${expected} tokens, and counted ${counted}.`);
}

/** By all its threads, from files and sockets alike. */
const megabytesReadBy = (pid) => Number(/rchar: (\d+)/.exec(readFileSync(`/proc/${pid}/io`, 'utf8'))[1]) / 1e6;

/** Imports one long log, and again each time that it has grown by a reply. */
async function growLog() {
  const scratch = new Scratch();
  try {
    const [home, id] = [scratch.folder(), randomUUID()];
    const expected = writeSession(home, 0, id, LONG_FILE_BYTES);
    const program = await (await Program.create(scratch, { HOME: home })).serve();
    const importLog = async (change) => {
      const before = megabytesReadBy(program.server.pid);
      change?.();
      const ms = await time(() => program.api.usage.import.mutate({}));
      return { ms, megabytes: megabytesReadBy(program.server.pid) - before };
    };
    const whole = await importLog();
    const rounds = [];
    for (const round of range(ROUNDS)) {
      const line = jsonl(claude.reply(id, `msg_late_${round}`, 1, 0));
      rounds.push(await importLog(() => appendFileSync(join(home, claude.path(id)), line)));
    }
    await checkTotal(program, expected + ROUNDS);
    const of = (name) => median(rounds.map((round) => round[name]));
    return [
      row('A 200 MB log that grew by a reply', of('ms'), ['its first import', whole.ms], 0.5),
      row('Read for that', of('megabytes'), ['its first import', whole.megabytes], 0.05, 'MB'),
    ];
  } finally {
    await scratch.remove();
  }
}

async function runOurs(home, expected) {
  const scratch = new Scratch();
  try {
    const program = await (await Program.create(scratch, { HOME: home })).serve();
    const chat = await streamChat(program, scratch);
    const before = megabytesOf(program.server.pid);
    let most = before;
    const sampler = setInterval(() => {
      most = Math.max(most, megabytesOf(program.server.pid));
    }, CHUNK_MS);
    const first = await time(() => program.api.usage.import.mutate({}));
    clearInterval(sampler);
    const silence = await chat.stop();
    const second = await time(() => program.api.usage.import.mutate({}));
    await checkTotal(program, expected);
    return { first, second, memory: most - before, silence };
  } finally {
    await scratch.remove();
  }
}

export default async function measure(logs) {
  const ccusage = await installCcusage();
  const home = logs.folder();
  const expected = range(FILES)
    .map((number) => writeSession(home, number))
    .reduce((a, b) => a + b);
  await execa('sync');
  const rounds = [];
  for (let round = 0; round < ROUNDS; round++) {
    const options = { env: { HOME: home }, extendEnv: false, cwd: home };
    const theirs = await time(async () => {
      const { stdout } = await execa(ccusage, ['claude', 'daily', '--offline', '--json'], options);
      if (!(JSON.parse(stdout).totals.totalTokens > 0)) throw new Error('ccusage read nothing.');
    });
    rounds.push({ theirs, ...(await runOurs(home, expected)) });
  }
  const of = (name) => median(rounds.map((round) => round[name]));
  return [
    row('First import', of('first'), ['ccusage', of('theirs')], 1.3),
    row('Second import, with nothing changed', of('second'), ['ccusage', of('theirs')], 0.2),
    ...(await growLog()),
    `| Extra memory | ${figure(of('memory'), 'MB')} | | | 300 MB${of('memory') > 300 ? ', not met' : ''} |`,
    `| Longest pause in the chat | ${figure(of('silence'))} | | | |`,
  ];
}
