// Starting and resuming a real agent in the sandbox, beside the same without it. Its model is scripted, on loopback.
import { readdirSync, statSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { onlyTheModel, sandboxSettings } from '../test/agents/sandbox-settings.js';
import { MODEL_KEY, startModel } from '../test/agents/scripted-model.js';
import { bearer, socketClient } from '../test/support/clients.js';
import { Program } from '../test/support/program.js';
import { inTurns, row, time } from './measure.mjs';

const ROUNDS = Number(process.env.ROUNDS ?? 9);
const SETTLE_MS = 300;
const TARGET = 1.1;

function findInstalls() {
  const folders = readdirSync('.cache').filter((name) => name.startsWith('agents-'));
  if (folders.length === 0) throw new Error('The real agents are not installed. "npm run test:agents" installs them.');
  return folders.map((name) => resolve('.cache', name)).sort((a, b) => statSync(b).mtimeMs - statSync(a).mtimeMs)[0];
}

/** A server, with the two things to time on it. */
async function prepareSide(scratch, model, isOn) {
  const { env, profile } = sandboxSettings.claude(model.url, MODEL_KEY);
  const network = onlyTheModel(model.url);
  const program = await Program.create(scratch, { ...env, ...network.env, HOME: scratch.folder() });
  symlinkSync(findInstalls(), join(program.dataDir, 'agents'));
  const { api } = await program.serve();
  await api.sandbox.save.mutate({ ...network.sandbox, isOn });
  await api.agents.save.mutate({ id: 'claude', ...profile });
  const repositories = [{ path: scratch.repository() }];

  const socket = socketClient(program.url, bearer(program.token));
  scratch.cleanups.push(socket.close);
  let onTask = () => {};
  await new Promise((following) => {
    socket.api.project.follow.subscribe(
      {},
      {
        onData({ data }) {
          following();
          if (data.event?.task) onTask(data.event.task);
        },
      },
    );
  });

  /** Times `begin` until the agent has opened its conversation, and then ends the agent. */
  async function timeUntilReady(begin) {
    const ready = new Promise((done, fail) => {
      onTask = (task) => ['running', 'waiting_for_input'].includes(task.sessions[0]?.state) && done(task.id);
      setTimeout(fail, 60_000, new Error('Claude Code did not start.')).unref();
    });
    const ms = await time(() => Promise.all([begin(), ready]));
    const taskId = await ready;
    await api.tasks.wait.query({ taskId });
    await api.chat.end.mutate({ taskId });
    await pause(SETTLE_MS);
    return { ms, taskId };
  }

  const create = () =>
    timeUntilReady(() => api.tasks.create.mutate({ title: 'Bench', prompt: 'Hello', agentId: 'claude', repositories }));
  // The first start warms the caches, and is the chat that is resumed.
  const { taskId } = await create();
  return {
    start: async () => (await create()).ms,
    resume: async () => (await timeUntilReady(() => api.chat.resume.mutate({ taskId }))).ms,
    async close() {
      const { messages } = await api.chat.transcript.query({ taskId });
      if (messages.some(({ body }) => body.code === 'context_rebuilt')) throw new Error('It lost its conversation.');
      await socket.close();
      await program.kill('SIGTERM');
    },
  };
}

export default async function measure(scratch) {
  const model = await startModel(scratch);
  const inside = await prepareSide(scratch, model, true);
  const outside = await prepareSide(scratch, model, false);
  const starts = await inTurns(ROUNDS, inside.start, outside.start);
  const resumes = await inTurns(ROUNDS, inside.resume, outside.resume);
  await inside.close();
  await outside.close();
  return [
    row('Start Claude Code on a new task, in the sandbox', starts[0], ['without it', starts[1]], TARGET),
    row('Resume Claude Code in the sandbox', resumes[0], ['without it', resumes[1]], TARGET),
  ];
}
