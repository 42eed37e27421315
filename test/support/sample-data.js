import { setTimeout as pause } from 'node:timers/promises';
import { bearer } from './clients.js';

export const owner = { email: 'ada@example.com', password: 'a sample password' };
export const PICTURE = Buffer.from(Array.from({ length: 256 }, (_, byte) => byte));
export const AWKWARD = 'Tab\t, line\n, \\N, "quotes", \'; drop table tasks; --, null, 日本語 🙂';

export const post = (host, path, body) => fetch(host.url + path, { method: 'POST', body: JSON.stringify(body) });

/** For code that also runs outside the test runner, whose polling it cannot use. */
export async function waitUntil(condition) {
  const deadline = AbortSignal.timeout(60_000);
  while (!(await condition())) await pause(20, undefined, { signal: deadline });
}

export async function runDemo({ api }) {
  const { id: taskId } = await api.project.startDemo.mutate({});
  for (const deadline = Date.now() + 80_000; ; await pause(50)) {
    const task = await api.tasks.wait.query({ taskId });
    if ((task.outcome === 'verified' && task.step === 'Review') || Date.now() > deadline) return task;
  }
}

/** Gives a new server an owner, a proven task with a picture in its chat, a subtask, a finished run and an attempt. */
export async function fill(program, scratch) {
  const { api } = program;
  await post(program, '/auth/claim', { token: new URL(program.ownerLink).hash.slice(1), name: 'Ada', ...owner });
  const { id: taskId } = await runDemo(program);
  const upload = await fetch(`${program.url}/files?taskId=${taskId}&name=bytes.png`, {
    method: 'POST',
    headers: { ...bearer(program.token), 'content-type': 'image/png' },
    body: PICTURE,
  });
  const { id: pictureId } = await upload.json();
  await api.chat.send.mutate({ taskId, text: AWKWARD, attachmentIds: [pictureId], requestKey: 'sample' });
  await api.tasks.wait.query({ taskId });
  await api.tasks.move.mutate({ taskId, step: 'Done' });
  await api.tasks.wait.query({ taskId });

  const waiting = { prompt: AWKWARD, agentId: 'demo', step: 'Backlog' };
  const parent = await api.tasks.create.mutate({ ...waiting, title: 'Parent', after: [taskId] });
  await api.tasks.create.mutate({ ...waiting, title: 'Subtask', parentId: parent.id });

  const schedule = await api.schedules.create.mutate({
    requestKey: 'sample',
    name: 'Nightly',
    prompt: 'The goal',
    schedule: { type: 'now' },
    workspace: scratch.folder(),
    nodes: [{ id: 'look', prompt: 'Look', executorId: 'demo', dependsOn: [] }],
  });
  await waitUntil(async () => (await api.runs.list.query({ taskId: schedule.id })).items[0]?.endedAt);
  await api.tasks.wait.query({ taskId: schedule.id });

  await api.control.registerWorkspace.mutate({ root: scratch.folder(), workspaceId: 'site' });
  await api.control.registerAgent.mutate({ agentId: 'echo', argv: ['echo', 'Looked'] });
  const attempt = await api.control.plan.mutate({ objective: 'Look around', agentId: 'echo', workspaceId: 'site' });
  await api.control.launch.mutate({ id: attempt.id });
  await api.tasks.wait.query({ taskId: attempt.taskId });
  return { taskId, pictureId };
}

/** What a person would miss, in fields that the CLI and the API promise to keep. */
export async function summarise(program) {
  const { items } = await program.api.tasks.list.query({});
  const summaries = items.map(async ({ id, title, state, step, execution, sessions }) => ({
    id,
    title,
    state,
    step,
    execution,
    evidence: (await program.api.proof.receipt.query({ taskId: id })).evidence.length,
    chats: await Promise.all(
      sessions.map(async (session) => {
        const { messages } = await program.api.chat.transcript.query({ taskId: id, sessionId: session.id });
        return messages.map(({ text }) => text);
      }),
    ),
  }));
  return (await Promise.all(summaries)).sort((a, b) => (a.id < b.id ? -1 : 1));
}
