// Each of these prepares a flood, and returns the function that lets it loose.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { bearer, failureOf } from '../test/support/clients.js';
import { RawSocket } from '../test/support/raw-socket.js';
import { git } from '../test/support/scratch.js';
import { post } from '../test/support/team.js';
import { range } from './measure.mjs';
import { withDatabase } from './seed.mjs';

const MB = 2 ** 20;

/** `tasks.wait` answers within a minute, busy or not. */
async function untilAtRest(program, taskId) {
  const task = await program.api.tasks.wait.query({ taskId });
  return task.execution === 'running' || task.proof.checking ? untilAtRest(program, taskId) : task;
}

async function startTask({ program, agent }, fields = {}) {
  const { id: taskId } = await program.api.tasks.create.mutate({
    title: 'Flood',
    prompt: 'Go',
    agentId: agent.id,
    ...fields,
  });
  const turn = await agent.nextTurn();
  async function endTurn() {
    turn.end();
    const { step, blocker } = await untilAtRest(program, taskId);
    if (step !== 'Review') throw new Error(`The turn left the task in ${step}. ${blocker ?? ''}`);
  }
  return { taskId, turn, endTurn };
}

async function refused(call) {
  if (!(await failureOf(call))) throw new Error('The flood was not refused.');
}

const nestedJson =
  (path, isSignedIn) =>
  ({ program }) => {
    const headers = { 'content-type': 'application/json', ...(isSignedIn && bearer(program.token)) };
    const body = Buffer.alloc(15_000_000, '[');
    // The server may answer, and hang up, before all of it is sent.
    return () => fetch(program.url + path, { method: 'POST', headers, body }).catch(() => {});
  };

export const floods = {
  '100 wrong sign-ins at once': ({ program }) => {
    const guess = (n) => post(program, '/auth/sign-in', { email: `${n}@example.com`, password: 'wrong' });
    return () => Promise.all(range(100).map(guess));
  },

  '15 MB of `[[[…` to sign-in': nestedJson('/auth/sign-in', false),
  '15 MB of `[[[…` from a member': nestedJson('/trpc/tasks.create', true),

  'A 1 MiB workflow file that is one list': ({ program }) => {
    const text = `[${'a,'.repeat(MB / 2 - 2)}a]`;
    return () => refused(program.api.workflowFiles.preview.mutate({ text }));
  },

  '10,000 subscriptions on a socket that then closes': async ({ program, scratch }) => {
    const raw = await RawSocket.open(scratch, program.url, bearer(program.token));
    return async () => {
      for (const _ of range(10_000)) raw.call('subscription', 'project.follow');
      await pause(3000);
      raw.socket.terminate();
      await pause(3000);
    };
  },

  'A paused socket asks 60 times for a 12 MB chat': async (parts) => {
    const { program, scratch } = parts;
    const { taskId, turn, endTurn } = await startTask(parts);
    for (const _ of range(60)) turn.say('text '.repeat(40_000));
    await endTurn();
    const [{ id: sessionId }] = (await program.api.tasks.get.query({ taskId })).sessions;
    const raw = await RawSocket.open(scratch, program.url, bearer(program.token));
    return () => {
      raw.socket.pause();
      for (const _ of range(30)) {
        raw.call('subscription', 'chat.follow', { taskId, sessionId });
        raw.call('query', 'chat.transcript', { taskId });
      }
    };
  },

  'An agent sends 5,000 tool calls': async (parts) => {
    const { turn, endTurn } = await startTask(parts);
    return () => {
      for (const n of range(5000))
        turn.update('tool_call', { toolCallId: `${n}`, title: `Read ${n}`, status: 'completed' });
      return endTurn();
    };
  },

  'An agent sends 50 MB of text': async (parts) => {
    const { turn, endTurn } = await startTask(parts);
    return () => {
      for (const _ of range(5000)) turn.say('text '.repeat(2000));
      return endTurn();
    };
  },

  'A schedule of every minute, after 30 days down': async ({ program, agent, scratch }) => {
    await program.api.schedules.create.mutate({
      requestKey: 'flood',
      name: 'Flood',
      prompt: 'Go',
      workspace: scratch.folder(),
      nodes: [{ id: 'only', prompt: 'Go', executorId: agent.id }],
      schedule: { type: 'cron', expression: '* * * * *', timezone: 'Europe/Berlin' },
    });
    // The scheduler looks at it a few seconds into the watch that is measured.
    await withDatabase(program, (db) =>
      db.query(`update schedules set next_at = date_trunc('minute', now() - interval '30 days'), wake_at = $1`, [
        new Date(Date.now() + 20_000),
      ]),
    );
    const isCaughtUp = async () => (await program.api.runs.list.query({})).items.length > 0;
    if (await isCaughtUp()) throw new Error('The schedule caught up before it was watched.');
    return async () => {
      while (!(await isCaughtUp())) await pause(500);
    };
  },

  'A check’s pattern is `^(a+)+$`': async (parts) => {
    const checks = [{ kind: 'file', path: 'text', pattern: '^(a+)+$' }];
    const { turn, endTurn } = await startTask(parts, { checks, repositories: [{ path: parts.scratch.repository() }] });
    writeFileSync(join(turn.peer.cwd, 'text'), `${'a'.repeat(60)}!`);
    return endTurn;
  },

  'Set-up is `sleep 777`, and the task is cancelled': async ({ program: { api }, agent, scratch }) => {
    const path = scratch.repository();
    await api.project.saveRepository.mutate({ path, setupCommand: 'sleep 777' });
    return async () => {
      const task = { title: 'Flood', prompt: 'Go', agentId: agent.id, repositories: [{ path }] };
      const { id: taskId } = await api.tasks.create.mutate(task);
      await pause(2000);
      await api.tasks.cancel.mutate({ taskId });
    };
  },

  'A verified task of 100,000 files is read 20 times': async (parts) => {
    const { program, scratch } = parts;
    const path = scratch.repository(Object.fromEntries(range(100_000).map((n) => [`${n % 1000}/${n}.txt`, `${n}\n`])));
    git(path, 'gc', '--quiet');
    // That blocked for so long that the server has closed this client's connections. Let it notice.
    await pause(100);
    const checks = [{ kind: 'command', argv: ['test', '-f', 'fix'] }];
    const { taskId, turn, endTurn } = await startTask(parts, { checks, repositories: [{ path }] });
    writeFileSync(join(turn.peer.cwd, 'fix'), '');
    await endTurn();
    return async () => {
      for (const _ of range(20)) await program.api.proof.receipt.query({ taskId });
    };
  },

  '350 turns': async (parts) => {
    const { program, agent, scratch } = parts;
    const { taskId, endTurn } = await startTask(parts, { repositories: [{ path: scratch.repository() }] });
    await endTurn();
    return async () => {
      for (const n of range(350)) {
        await program.api.chat.send.mutate({ taskId, text: 'Go on' });
        const turn = await agent.nextTurn();
        writeFileSync(join(turn.peer.cwd, 'count'), `${n}`);
        turn.end();
        await program.api.tasks.wait.query({ taskId });
      }
    };
  },
};
