import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect } from 'vitest';
import { builtInKinds } from '@/domain/agent';
import { bearer, socketClient } from '../support/clients.js';
import { TaskHandle, test } from '../support/harness.js';
import { graph, planOf, ScheduleHandle } from '../support/runs.js';
import { install } from './installs.js';
import { answerInOrder, shellCall, writeCall } from './native-calls.js';
import { callOf, MODEL_KEY } from './scripted-model.js';
import { noticesOf, SLOW, serveWithModel } from './serve-with-model.js';

const callsOf = async (task) => (await task.transcript()).messages.filter(({ body }) => body.kind === 'tool');

/** The session as a page gets it when it opens the chat. */
async function sessionOf(task) {
  const { sessionId } = await task.transcript();
  const { api, close } = socketClient(task.host.url, bearer(task.host.token));
  const first = new Promise((onData, onError) =>
    api.chat.follow.subscribe({ ...task.ref, sessionId }, { onData, onError }),
  );
  return (await first.finally(close)).data.snapshot.session;
}

/** Waits for the turn's end, and allows whatever the agent asks until then. */
async function allowUntilDone(task) {
  await expect
    .poll(async () => {
      if ((await task.get()).sessions[0]?.asking) await task.host.json('chat', 'answer', task.id, 'allow_once');
      return (await task.get()).step;
    }, SLOW)
    .toBe('Review');
}

function barrier() {
  const held = {};
  held.released = new Promise((release) => Object.assign(held, { release }));
  return held;
}

async function afterTurn(scratch, kind, ...answers) {
  const { model, program } = await serveWithModel(scratch, kind, MODEL_KEY);
  answerInOrder(model, ...answers);
  const task = await TaskHandle.create(program, scratch, kind);
  await allowUntilDone(task);
  return { model, program, task };
}

const inBackground = {
  claude: { run_in_background: true },
  codex: { yield_time_ms: 250 },
  qwen: { is_background: true },
};
const subagentTool = { claude: 'Agent', qwen: 'agent' };
const compactCommand = { claude: '/compact', codex: '/compact', qwen: '/compress' };

describe.each(process.env.AGENTS?.split(',') ?? builtInKinds)('%s', (kind) => {
  beforeAll(() => install(kind));

  test('a command’s output is shown, with its exit code where the agent gives one', async ({ scratch }) => {
    const { task } = await afterTurn(scratch, kind, { call: shellCall[kind]('echo $((6 * 7)) apples; exit 3') });
    const [{ body }] = await callsOf(task);
    expect(body.detail.output).toContain('42 apples');
    if (kind === 'claude') expect(body.detail.output).toContain('Exit code 3');
    else if (kind !== 'gemini') expect(body.exitCode).toBe(3);
  });

  test.runIf(kind === 'codex' || kind === 'opencode')(
    '2,500 lines of output do not stop a node',
    async ({ scratch }) => {
      const { model, program } = await serveWithModel(scratch, kind, MODEL_KEY);
      // With the pauses, each line is an update of its own.
      const command = 'sleep 1; for i in $(seq 2500); do echo "line $i"; sleep 0.002; done';
      answerInOrder(model, { call: shellCall[kind](command, { yield_time_ms: 30_000 }) });
      const schedule = await ScheduleHandle.create(program, planOf(scratch.folder(), graph(kind, { a: [] })));
      await program.json('task', 'wait', schedule.id);
      const { status, workTaskId, nodes } = await schedule.run();
      expect(status).toBe('succeeded');
      const { messages } = await new TaskHandle(program, workTaskId).transcript({ sessionId: nodes[0].sessionId });
      const { detail, exitCode } = messages.find(({ body }) => body.kind === 'tool').body;
      expect(exitCode).toBe(0);
      // OpenCode itself keeps only 2,000 lines.
      expect(detail.overflow.characters).toBeGreaterThan(kind === 'codex' ? 23_000 : 18_000);
      if (kind === 'codex') expect(detail.output).toMatch(/line 2499\nline 2500\n$/);
    },
  );

  test.runIf(subagentTool[kind])('a subagent’s calls go under the call that started it', async ({ scratch }) => {
    const input = {
      description: 'Count',
      prompt: 'Count it',
      subagent_type: 'general-purpose',
      run_in_background: false,
    };
    const { task } = await afterTurn(
      scratch,
      kind,
      { call: { name: subagentTool[kind], input } },
      { call: shellCall[kind]('echo counted') },
      { text: 'The subagent’s report' },
      { text: 'The reply' },
    );
    const [parent, child] = await callsOf(task);
    expect([parent.body.isParent, child.body.parentId]).toEqual([true, parent.id]);
    expect(child.body.detail.output).toContain('counted');
    expect((await task.log()).filter((line) => line.startsWith('agent:'))).toEqual(['agent: The reply']);
  });

  test.runIf(kind === 'codex')('a subagent’s session is a call with its calls under it', async ({ scratch }) => {
    const { model, program } = await serveWithModel(scratch, kind, MODEL_KEY);
    const subagentAnswers = [{ call: shellCall.codex('echo counted') }, { text: 'The subagent’s report' }];
    const answers = [{ call: { namespace: 'multi_agent_v1', name: 'spawn_agent', input: { message: 'Count it' } } }];
    const reply = barrier();
    model.script(({ history, tools }) => {
      if (tools.length === 0) return undefined;
      if (!history.includes('marzipan')) return subagentAnswers.shift();
      return answers.shift() ?? reply.released.then(() => ({ text: 'The reply' }));
    });
    const task = await TaskHandle.create(program, scratch, kind, { prompt: 'Count the marzipan' });
    await expect.poll(async () => (await callsOf(task))[0]?.body.status, SLOW).toBe('completed');
    reply.release();
    expect((await program.json('task', 'wait', task.id)).step).toBe('Review');

    const [parent, child] = await callsOf(task);
    expect(parent).toMatchObject({ text: 'Count it', body: { detail: { output: 'The subagent’s report' } } });
    expect(child.body).toMatchObject({ parentId: parent.id, detail: { output: 'counted\n' } });
    // Codex asks its model once more if the subagent ends during the turn.
    expect(new Set((await task.log()).filter((line) => line.startsWith('agent:')))).toEqual(
      new Set(['agent: The reply']),
    );
    expect(await noticesOf(task)).toEqual([]);
  });

  test.runIf(compactCommand[kind])('compaction is shown, and its turn has not failed', async ({ scratch }) => {
    const { model, program, task } = await afterTurn(scratch, kind, { text: 'A long reply. '.repeat(500) });
    // Qwen Code keeps a summary only if it has this form, and saves tokens.
    model.script(() => ({ text: '<state_snapshot>The summary</state_snapshot>' }));
    await task.send(compactCommand[kind]);
    await program.json('task', 'wait', task.id);
    expect(await noticesOf(task)).toEqual([]);
    expect(await callsOf(task)).toMatchObject([{ body: { toolKind: 'compaction', status: 'completed' } }]);
  });

  test.runIf(inBackground[kind])(
    'a command that outlives the turn is known to run, until it ends',
    async ({ scratch }) => {
      const signal = join(scratch.folder(), 'go');
      const command = `until [ -e ${signal} ]; do sleep 0.1; done; echo released`;
      const { model, task } = await afterTurn(scratch, kind, { call: shellCall[kind](command, inBackground[kind]) });
      await expect.poll(() => sessionOf(task), SLOW).toMatchObject({ hasBackgroundWork: true, worksAfterTurn: false });

      const { release, released } = barrier();
      const isWoken = ({ history }) => history.includes('task-notification>') && history.includes('completed');
      model.script((call) => isWoken(call) && released.then(() => ({ text: 'It has ended.' })));
      writeFileSync(signal, '');
      await expect.poll(async () => (await sessionOf(task)).hasBackgroundWork, SLOW).toBe(false);
      if (kind === 'codex') {
        await expect.poll(() => callsOf(task), SLOW).toMatchObject([{ body: { status: 'completed', exitCode: 0 } }]);
        return;
      }
      // It is at work while its model thinks, before it has said anything.
      await expect.poll(() => model.calls.some(isWoken), SLOW).toBe(true);
      await expect.poll(async () => (await sessionOf(task)).worksAfterTurn, SLOW).toBe(true);
      release();
      await expect
        .poll(() => sessionOf(task), SLOW)
        .toMatchObject({ state: 'waiting_for_input', worksAfterTurn: false });
      expect((await task.log()).at(-1)).toBe('agent: It has ended.');
    },
  );

  test.runIf(kind === 'gemini')(
    'trusts the workspace: it has our tools, GEMINI.md and autoEdit',
    async ({ scratch }) => {
      const { model, program } = await serveWithModel(scratch, kind, MODEL_KEY);
      await program.api.agents.save.mutate({ id: kind, mode: 'autoEdit' });
      const settingsFile = join(program.env.HOME, '.gemini/settings.json');
      const settings = readFileSync(settingsFile, 'utf8');
      const sent = [];
      const answers = [{ call: writeCall.gemini('greeting.txt') }];
      model.script(({ body }) => sent.push(JSON.stringify(body)) && answers.shift());
      const task = await TaskHandle.create(program, scratch, kind, {
        prompt: callOf('task', { action: 'comment', text: 'Through our tool.' }),
        repositories: [{ path: scratch.repository({ 'GEMINI.md': 'The code word is marzipan.\n' }) }],
      });

      const { step, workspace } = await program.json('task', 'wait', task.id);
      expect([step, await task.notices()]).toEqual(['Review', []]);
      expect(readFileSync(join(workspace.paths[0], 'greeting.txt'), 'utf8')).toBe('hello\n');
      expect(sent[0]).toContain('marzipan');
      expect(JSON.stringify(await task.receipt())).toContain('Through our tool.');
      expect((await task.log()).join()).not.toContain('MODE_UPDATE');
      expect(readFileSync(settingsFile, 'utf8')).toBe(settings);
    },
  );
});
