import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { beforeAll, describe, expect, vi } from 'vitest';
import { builtInKinds } from '@/domain/agent';
import { PLAN_APPROVAL } from '@/domain/plan-first';
import { attachedPaths, PNG, uploadAll } from '../support/attachments.js';
import { TaskHandle, test } from '../support/harness.js';
import { writeFiles } from '../support/scratch.js';
import { install, programWithInstalls } from './installs.js';
import { onlyTheModel, sandboxSettings } from './sandbox-settings.js';
import { MODEL_KEY, startModel } from './scripted-model.js';
import { SLOW, serveWithModel } from './serve-with-model.js';

const PLAN = `# The plan\n\n${'- Take one more careful step.\n'.repeat(400)}- Write the greeting.`;

const files = {
  'notes.txt': 'The code word is marzipan.',
  'long log.txt': `The long word is nougat.\n${'Nothing more to see on this line of the log.\n'.repeat(1600)}`,
  'data.bin': Buffer.from([0, 0xca, 0xfe, 0xba, 0xbe]),
  'shot.png': PNG,
  'fake.png': 'This is praline, and no picture.',
  'report.pdf': '%PDF-1.4\n%%EOF\n',
};

const seeing = { models: { m1: { modalities: { input: ['text', 'image'], output: ['text'] } } } };

/** These two send an image only to a model that they know to take one. */
const projectSettings = {
  'opencode.json': JSON.stringify({ provider: { mock: seeing, anthropic: seeing } }),
  '.qwen/settings.json': JSON.stringify({ model: { generationConfig: { modalities: { image: true } } } }),
};

async function serveSandboxed(scratch, kind) {
  const model = await startModel(scratch);
  const { env, profile } = sandboxSettings[kind](model.url, MODEL_KEY);
  const network = onlyTheModel(model.url);
  const program = await (await programWithInstalls(scratch, { ...env, ...network.env })).serve();
  await program.api.sandbox.save.mutate(network.sandbox);
  await program.api.agents.save.mutate({ id: kind, ...profile });
  return { model, program };
}

/** A call of whichever of these tools the agent has. */
function callAny(tools, inputs) {
  const name = tools.find((tool) => tool in inputs);
  return { call: { name, input: inputs[name] } };
}

const shell = (tools, command) =>
  callAny(tools, {
    Bash: { command },
    bash: { command, description: 'Look' },
    run_shell_command: { command, description: 'Look', is_background: false },
    exec_command: { cmd: command },
  });

const read = (tools, path) =>
  callAny(tools, {
    Read: { file_path: path, limit: 1 },
    read: { filePath: path, limit: 1 },
    read_file: { file_path: path },
    exec_command: { cmd: `head -1 ${path}` },
  });

const write = (tools, path, content = 'hello\n') =>
  callAny(tools, {
    Write: { file_path: path, content },
    write: { filePath: path, content },
    write_file: { file_path: path, content },
    exec_command: { cmd: `apply_patch <<'END'\n*** Begin Patch\n*** Add File: ${path}\n+hello\n*** End Patch\nEND` },
  });

/** Has the model answer its next calls with these steps, and then as usual. Side calls, which have no tools, are left out. */
function play(model, steps) {
  model.script((call) => (call.tools.length > 0 ? steps.shift()?.(call) : undefined));
}

const openRequest = async (program) => (await program.api.attention.requests.query())[0]?.message;

/** Allows what the agent asks for, until the task is in Review. */
async function allowUntilReview(program, task) {
  await expect
    .poll(async () => {
      const request = await openRequest(program);
      if (request?.body.kind === 'permission') await task.chat('answer', { messageId: request.id, kind: 'allow_once' });
      return (await task.get()).step;
    }, SLOW)
    .toBe('Review');
}

/** How each agent's model hands in a plan, and what in its prompt shows that it is in its own plan mode. */
const planning = {
  claude: {
    mark: /Plan mode is active/i,
    steps: () => [
      ({ tools, body }) => write(tools, JSON.stringify(body).match(/\/[\w./-]+\/plans\/[\w-]+\.md/)[0], PLAN),
      () => ({ call: { name: 'ExitPlanMode', input: {} } }),
    ],
  },
  codex: { mark: /proposed_plan/, steps: () => [() => ({ text: `<proposed_plan>\n${PLAN}\n</proposed_plan>` })] },
  gemini: {
    mark: /Active Approval Mode: Plan/,
    steps: (round) => [
      ({ tools, body }) => write(tools, `${JSON.stringify(body).match(/\/[\w./-]+\/plans\b/)[0]}/${round}.md`, PLAN),
      () => ({ call: { name: 'exit_plan_mode', input: { plan_filename: `${round}.md` } } }),
    ],
  },
  opencode: { mark: /Plan mode/i, steps: () => [() => ({ text: PLAN })] },
  qwen: {
    mark: /Plan mode is active/i,
    steps: () => [() => ({ call: { name: 'exit_plan_mode', input: { plan: PLAN } } })],
  },
};

describe.each(process.env.AGENTS?.split(',') ?? builtInKinds)('%s', (kind) => {
  beforeAll(() => install(kind));

  test.for(['on the server', 'in the sandbox'])('reads attached files %s', async (where, { scratch }) => {
    const serve = where === 'in the sandbox' ? serveSandboxed : serveWithModel;
    const { model, program } = await serve(scratch, kind, MODEL_KEY);
    const repositories = [{ path: scratch.repository(projectSettings) }];
    const task = await TaskHandle.create(program, scratch, kind, { repositories });
    const { workspace } = await program.json('task', 'wait', task.id);
    expect((await task.log()).join()).toMatch(/REPLY-\d+/);

    // The agent is running already, so its sandbox must see files that come later.
    play(model, [
      ({ tools, history }) => read(tools, attachedPaths(history)[1]),
      ({ tools, history }) => shell(tools, `od -An -tx1 ${attachedPaths(history)[2]}`),
    ]);
    await task.send('Look at these.', { attachmentIds: await uploadAll(program, files) });
    await allowUntilReview(program, task);

    const { history } = model.calls.findLast((call) => call.hasTools);
    for (const words of ['marzipan', 'nougat', 'praline', '00 ca fe ba be']) expect(history).toContain(words);
    expect(history).toContain(PNG.toString('base64'));
    expect(readFileSync(attachedPaths(history)[3])).toEqual(PNG);
    expect((await execa('git', ['ls-files', '--others'], { cwd: workspace.paths[0] })).stdout).toBe('');
  });

  test('plans first, keeps planning on a message, and works once the plan is approved', async ({ scratch }) => {
    const { model, program } = await serveWithModel(scratch, kind, MODEL_KEY);
    const { mark, steps } = planning[kind];
    const folder = scratch.folder();
    writeFiles(folder, { 'wish.txt': 'The code word is marzipan.' });
    let firstCall;
    const greeting = async () => join((await task.get()).workspace.paths[0], 'greeting.txt');
    const writeGreeting = async ({ tools }) => write(tools, await greeting());
    play(model, [
      (call) => {
        firstCall = JSON.stringify(call.body);
        return writeGreeting(call);
      },
      ...steps('first'),
    ]);
    const { id } = await program.json(
      ...['task', 'create', '--title', 'Greet', '--prompt', 'Greet', '--agent', kind],
      ...['--repo', scratch.repository(), '--plan-first', '--attach', join(folder, 'wish.txt')],
    );
    const task = new TaskHandle(program, id);

    async function nextPlan(earlier) {
      let request;
      await vi.waitFor(
        async () => {
          request = (await openRequest(program)) ?? earlier;
          expect(request?.id, (await task.log()).join('\n')).not.toBe(earlier?.id);
        },
        { ...SLOW, interval: 500 },
      );
      expect((request.body.kind === 'question' ? request.text : request.body.plan)?.trim()).toBe(PLAN);
      expect([existsSync(await greeting()), (await task.get()).step]).toEqual([false, 'In progress']);
      return request;
    }
    const first = await nextPlan();
    expect(firstCall).toMatch(mark);
    expect(firstCall).toContain('marzipan');

    const revising = steps('second');
    model.script((call) =>
      call.tools.length > 0 && call.history.includes('Be bolder') ? revising.shift()?.(call) : undefined,
    );
    await task.send('Be bolder');
    const second = await nextPlan(first);

    play(model, [writeGreeting]);
    if (second.body.kind === 'question') await task.chat('reply', { messageId: second.id, text: PLAN_APPROVAL });
    await allowUntilReview(program, task);
    expect(readFileSync(await greeting(), 'utf8')).toBe('hello\n');
  });
});
