// Imports 1 GB of generated Claude Code logs through the built server, beside ccusage. docs/performance.md has the method.
import { randomUUID } from 'node:crypto';
import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { execa } from 'execa';
import { at, claude, jsonl } from '../test/support/agent-logs.js';
import { bearer, socketClient } from '../test/support/clients.js';
import { Program } from '../test/support/program.js';
import { addPuppet } from '../test/support/puppet.js';
import { Scratch, writeFiles } from '../test/support/scratch.js';

const FILES = 1000;
const FILE_BYTES = 1_000_000;
const ROUNDS = 3;
const CHUNK_MS = 20;

const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

async function time(work) {
  const start = performance.now();
  const result = await work();
  return { result, ms: performance.now() - start };
}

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

const megabytesOf = (pid) => Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) / 1024;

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
    return { first: first.ms, second: second.ms, memory: most - before, silence };
  } finally {
    await scratch.remove();
  }
}

const logs = new Scratch();
try {
  const ccusage = await installCcusage();
  const home = logs.folder();
  const expected = Array.from({ length: FILES }, (_, number) => writeSession(home, number)).reduce((a, b) => a + b);
  await execa('sync');
  const rounds = [];
  for (let round = 0; round < ROUNDS; round++) {
    const options = { env: { HOME: home }, extendEnv: false, cwd: home };
    const { result, ms } = await time(() => execa(ccusage, ['claude', 'daily', '--offline', '--json'], options));
    if (!(JSON.parse(result.stdout).totals.totalTokens > 0)) throw new Error('ccusage read nothing.');
    rounds.push({ theirs: ms, ...(await runOurs(home, expected)) });
  }
  const of = (name) => Math.round(median(rounds.map((round) => round[name])));
  const row = (work, name, target) => {
    const ratio = Number((of(name) / of('theirs')).toFixed(2));
    return { work, 'ours, ms': of(name), 'ccusage, ms': of('theirs'), ratio, target, met: ratio <= target };
  };
  console.table([row('First import', 'first', 1.5), row('Second import', 'second', 0.2)]);
  console.log(
    `Extra memory: ${of('memory')} MB (target: 300). Longest pause in a streaming chat: ${of('silence')} ms.`,
  );
} finally {
  await logs.remove();
}
