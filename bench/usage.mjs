// Imports 1 GB of generated Claude Code logs through the built server, beside ccusage.
import { randomUUID } from 'node:crypto';
import { chmodSync, existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { execa } from 'execa';
import { at, claude, jsonl } from '../test/support/agent-logs.js';
import { bearer, socketClient } from '../test/support/clients.js';
import { Program } from '../test/support/program.js';
import { addPuppet } from '../test/support/puppet.js';
import { Scratch, writeFiles } from '../test/support/scratch.js';
import { figure, median, megabytesOf, range, row, time } from './measure.mjs';

const FILES = 1000;
const FILE_BYTES = 1_000_000;
const ROUNDS = 3;
const CHUNK_MS = 20;

/** Turns as a session has them: a response over two lines, then a tool's long output. Returns its tokens. */
function writeSession(home, number) {
  const id = randomUUID();
  const source = 'const label = "a line of \\"source\\" that a tool has read";\n';
  let text = '';
  let total = 0;
  for (let turn = 0; text.length < FILE_BYTES; turn++) {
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
  const agent = await addPuppet(program, scratch);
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
    const { totals } = await program.api.usage.report.query({});
    const counted = Object.values(totals).reduce((sum, count) => sum + count);
    if (counted !== expected) throw new Error(`Expected ${expected} tokens, and counted ${counted}.`);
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
    row('First import', of('first'), ['ccusage', of('theirs')], 1.5),
    row('Second import, with nothing changed', of('second'), ['ccusage', of('theirs')], 0.2),
    `| Extra memory | ${figure(of('memory'), 'MB')} | | | 300 MB${of('memory') > 300 ? ', not met' : ''} |`,
    `| Longest pause in the chat | ${figure(of('silence'))} | | | |`,
  ];
}
