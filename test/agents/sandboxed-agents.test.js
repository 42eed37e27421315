import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { beforeAll, describe, expect } from 'vitest';
import { builtInKinds } from '@/domain/agent';
import { TaskHandle, test } from '../support/harness.js';
import { writeFiles } from '../support/scratch.js';
import { install, programWithInstalls } from './installs.js';
import { INPUT } from './model-dialects.js';
import { handToOrdinaryUser } from './ordinary-user.js';
import { onlyTheModel, sandboxSettings, savedSignIns } from './sandbox-settings.js';
import { callOf, MODEL_KEY, startModel } from './scripted-model.js';
import { noticesOf } from './serve-with-model.js';

/** Looks at the variables and arguments of every process that it can see. The brackets keep it from finding itself. */
const finds = (pattern) =>
  `$(cat /proc/[0-9]*/environ /proc/[0-9]*/cmdline | grep -aq '${pattern}' && echo yes || echo no)`;
const REPORT = `echo home=$HOME key=${finds(MODEL_KEY.replace(/.$/, '[$&]'))} placeholder=${finds('placeholder-fo[r]')}`;

async function serveSandboxed(scratch, kind, key) {
  const model = await startModel(scratch);
  const { env, profile } = sandboxSettings[kind](model.url, key);
  const network = onlyTheModel(model.url);
  const program = await programWithInstalls(scratch, { ...env, ...network.env });
  const repositories = [
    { path: scratch.repository({ 'package.json': JSON.stringify({ scripts: { test: REPORT } }) }) },
  ];
  handToOrdinaryUser(program, scratch);
  const { api } = await program.serve();
  await api.sandbox.save.mutate(network.sandbox);
  await api.agents.save.mutate({ id: kind, ...profile });
  return { model, program, repositories };
}

const problemsOf = async (task) => (await noticesOf(task)).filter(([code]) => code !== 'host_refused');

describe.each(process.env.AGENTS?.split(',') ?? builtInKinds)('%s in the sandbox', (kind) => {
  beforeAll(() => install(kind));

  test('works without holding its key, remembers after the server is killed, and counts in Usage', {
    tags: kind === 'claude' ? ['smoke'] : [],
  }, async ({ scratch }) => {
    const { model, program, repositories } = await serveSandboxed(scratch, kind, MODEL_KEY);
    const note = callOf('task', { action: 'comment', text: 'From the sandbox.' });
    const prompt = `The code word is marzipan. RUN-TESTS ${note}`;
    const task = await TaskHandle.create(program, scratch, kind, { prompt, repositories });
    const { workspace } = await program.json('task', 'wait', task.id);
    expect(await problemsOf(task)).toEqual([]);
    const [folder] = workspace.paths;
    expect(JSON.stringify(await task.receipt())).toContain('From the sandbox.');
    expect(model.calls.map(({ history }) => history).join()).toContain('home=/taskproof/home key=no placeholder=yes');

    await task.send(`WRITE ${join(folder, 'greeting.txt')}`);
    await program.json('task', 'wait', task.id);
    expect(readFileSync(join(folder, 'greeting.txt'), 'utf8')).toBe('hello\n');
    expect(statSync(join(folder, 'greeting.txt')).uid).toBe(Number(process.env.SERVER_USER ?? process.getuid()));

    await program.kill();
    await program.serve();
    await task.send('What was the code word?');
    await program.json('task', 'wait', task.id);
    const { history } = model.calls.find((call) => call.hasTools && call.history.includes('What was the code word?'));
    expect([history.includes('marzipan'), history.includes('<earlier-conversation>')]).toEqual([true, false]);

    // The model answers only a request that has the key.
    const written = [folder, join(program.dataDir, 'sandboxes')];
    expect(await execa('grep', ['-rlF', MODEL_KEY, ...written], { reject: false })).toMatchObject({ stdout: '' });

    if (kind === 'qwen') return;
    await task.do('archive');
    const { totals, basis, byTask } = await program.json('usage', 'import');
    expect({ basis, tasks: byTask.map(({ key }) => key) }).toEqual({ basis: 'logs', tasks: [task.id] });
    expect(totals.input).toBeGreaterThanOrEqual(model.calls.filter((call) => call.hasTools).length * INPUT);
    expect(totals.input).toBeLessThanOrEqual(model.calls.length * INPUT);
  });

  test.runIf(savedSignIns[kind])(
    'points to Settings while signed out, and then uses an account',
    async ({ scratch }) => {
      const { model, program, repositories } = await serveSandboxed(scratch, kind, undefined);
      await program.api.sandbox.allow.mutate({ host: new URL(model.url).host });
      const task = await TaskHandle.create(program, scratch, kind, { repositories });
      await program.json('task', 'wait', task.id);
      expect((await problemsOf(task)).at(-1)[1]).toContain('Settings, Sandbox');

      const { project } = await program.api.project.me.query();
      const account = join(program.dataDir, 'accounts', project.id, 'project', kind);
      writeFiles(account, savedSignIns[kind](model.url, MODEL_KEY));
      handToOrdinaryUser(program, scratch);
      // Some agents find out as they start, and others at the first prompt.
      await ((await task.states()).includes('failed') ? task.chat('restart') : task.send('And now?'));
      await program.json('task', 'wait', task.id);
      expect((await task.log()).join()).toMatch(/REPLY-\d+/);
    },
  );
});
