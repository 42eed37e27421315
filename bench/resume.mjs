// Resuming a finished chat of a real agent, beside that agent's own start and load. Its model is scripted, on loopback.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, statSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { Readable, Writable } from 'node:stream';
import { setTimeout as pause } from 'node:timers/promises';
import * as acp from '@agentclientprotocol/sdk';
import { agentSettings } from '../test/agents/agent-settings.js';
import { MODEL_KEY, startModel } from '../test/agents/scripted-model.js';
import { bearer, socketClient } from '../test/support/clients.js';
import { Program } from '../test/support/program.js';
import { writeFiles } from '../test/support/scratch.js';
import { inTurns, row, time } from './measure.mjs';

const ROUNDS = 5;
const REPLAY_QUIET_MS = 250;
const SETTLE_MS = 300;
const PROMPT = 'The code word is marzipan.';
const AGENTS = [
  { kind: 'claude', name: 'Claude Code', argv: ['claude-agent-acp'], target: 1.15 },
  { kind: 'gemini', name: 'Gemini CLI', argv: ['gemini', '--acp'], target: 1.2 },
];

function findInstalls() {
  const folders = readdirSync('.cache').filter((name) => name.startsWith('agents-'));
  if (folders.length === 0) throw new Error('The real agents are not installed. "npm run test:agents" installs them.');
  return folders.map((name) => resolve('.cache', name)).sort((a, b) => statSync(b).mtimeMs - statSync(a).mtimeMs)[0];
}

/** Starts the agent as any ACP client would, and times that with `work`. */
async function driveDirectly({ command, args, cwd, env }, work) {
  const start = performance.now();
  const child = spawn(command, args, { cwd, env, detached: true, stdio: ['pipe', 'pipe', 'ignore'] });
  const exited = once(child, 'exit');
  try {
    const { agent } = acp
      .client({ name: 'bench' })
      .onNotification('session/update', () => {})
      .connect(acp.ndJsonStream(Writable.toWeb(child.stdin), Readable.toWeb(child.stdout)));
    const { agentCapabilities } = await agent.request('initialize', { protocolVersion: acp.PROTOCOL_VERSION });
    const result = await work(agent, agentCapabilities);
    const ms = performance.now() - start;
    await pause(SETTLE_MS);
    return { result, ms };
  } finally {
    process.kill(-child.pid, 'SIGKILL');
    await exited;
  }
}

async function measureAgent(scratch, installs, { kind, name, target, argv: [command, ...args] }) {
  const model = await startModel(scratch);
  const { env, files = {}, profile } = agentSettings[kind](model.url, MODEL_KEY);
  const proxy = { HTTP_PROXY: model.url, HTTPS_PROXY: model.url, NO_PROXY: '127.0.0.1,localhost' };
  const program = await Program.create(scratch, { ...env, ...proxy });
  symlinkSync(installs, join(program.dataDir, 'agents'));
  writeFiles(program.env.HOME, files);
  const { api } = await program.serve();
  await api.agents.save.mutate({ id: kind, ...profile });

  const repositories = [{ path: scratch.repository() }];
  const { id: taskId } = await api.tasks.create.mutate({ title: 'Bench', prompt: PROMPT, agentId: kind, repositories });
  const address = { taskId, sessionId: (await api.tasks.wait.query({ taskId })).sessions[0].id };
  const socket = socketClient(program.url, bearer(program.token));
  scratch.cleanups.push(socket.close);
  let onReady = () => {};
  socket.api.chat.follow.subscribe(address, {
    onData: ({ data }) => data.event?.session?.state === 'waiting_for_input' && onReady(),
  });
  const finish = () => api.chat.end.mutate(address).then(() => pause(SETTLE_MS));
  await finish();

  const place = { cwd: scratch.repository(), mcpServers: [] };
  const launch = {
    command: join(installs, kind, 'node_modules/.bin', command),
    args,
    cwd: place.cwd,
    env: program.env,
  };
  const {
    result: { sessionId, method },
  } = await driveDirectly(launch, async (agent, can) => {
    const { sessionId } = await agent.request('session/new', place);
    if (profile.model) await agent.request('session/set_model', { sessionId, modelId: profile.model });
    await agent.request('session/prompt', { sessionId, prompt: [{ type: 'text', text: PROMPT }] });
    return { sessionId, method: can.sessionCapabilities?.resume ? 'session/resume' : 'session/load' };
  });

  async function resume() {
    const ready = new Promise((done, fail) => {
      onReady = done;
      setTimeout(fail, 60_000, new Error(`${name} did not resume.`)).unref();
    });
    const ms = await time(() => Promise.all([api.chat.resume.mutate(address), ready]));
    await pause(SETTLE_MS);
    await finish();
    return method === 'session/load' ? ms - REPLAY_QUIET_MS : ms;
  }
  const reopen = async () =>
    (await driveDirectly(launch, (agent) => agent.request(method, { ...place, sessionId }))).ms;
  const [ours, own] = await inTurns(ROUNDS, resume, reopen);

  const { messages } = await api.chat.transcript.query(address);
  if (messages.some(({ body }) => body.code === 'context_rebuilt')) throw new Error(`${name} lost its conversation.`);
  await socket.close();
  await program.kill('SIGTERM');
  return row(`Resume ${name}`, ours, [`its own start and \`${method}\``, own], target);
}

export default async function measure(scratch) {
  const installs = findInstalls();
  const rows = [];
  for (const agent of AGENTS) rows.push(await measureAgent(scratch, installs, agent));
  return rows;
}
