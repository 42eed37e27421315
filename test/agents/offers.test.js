import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect } from 'vitest';
import { builtInKinds } from '@/domain/agent';
import { catalogue } from '@/server/agents/catalogue';
import { bearer, socketClient } from '../support/clients.js';
import { TaskHandle, test } from '../support/harness.js';
import { writeFiles } from '../support/scratch.js';
import { agentSettings } from './agent-settings.js';
import { startDeviceLogin } from './device-login.js';
import { install } from './installs.js';
import { MODEL_KEY } from './scripted-model.js';
import { SLOW, serveWithModel } from './serve-with-model.js';

const kinds = process.env.AGENTS?.split(',') ?? builtInKinds;

const settle = (program, task) => program.json('task', 'wait', task.id);
const profileOf = async (program, kind) => (await program.api.agents.list.query()).find(({ id }) => id === kind);

/** Has the model make one call of a native tool, the first time that it is offered it. */
function callOnce(model, name, input) {
  let wasCalled = false;
  model.script(({ tools }) => {
    if (wasCalled || !tools.includes(name)) return undefined;
    wasCalled = true;
    return { call: { name, input } };
  });
}

async function openForm(program) {
  await expect.poll(() => program.api.attention.requests.query(), SLOW).toHaveLength(1);
  return (await program.api.attention.requests.query())[0].message;
}

async function startSignIn(program, scratch, kind) {
  const [method] = await program.api.agents.signInMethods.mutate({ id: kind });
  const address = { holder: 'server', agentId: kind };
  await program.api.agents.startSignIn.mutate({ ...address, methodId: method.id });
  const socket = socketClient(program.url, bearer(program.token));
  scratch.cleanups.push(socket.close);
  const frames = [];
  socket.api.agents.followSignIn.subscribe(address, { onData: ({ data }) => frames.push(data) });
  return { frames, end: () => program.api.agents.endSignIn.mutate(address) };
}

const choices = [
  { label: 'Postgres', description: 'A server' },
  { label: 'SQLite', description: 'A file' },
];
const question = { question: 'Which database?', header: 'Database', options: choices };

const effortOptions = {
  claude: { id: 'effort', sent: (body) => body.output_config?.effort },
  codex: { id: 'reasoning_effort', sent: (body) => body.reasoning?.effort },
};

describe.each(kinds)('%s', (kind) => {
  beforeAll(() => install(kind));

  test('a check learns what it offers', async ({ scratch }) => {
    const { program } = await serveWithModel(scratch, kind, MODEL_KEY);
    const { controls } = await program.json('agent', 'check', kind);
    expect(controls.mode.choices.length).toBeGreaterThan(1);
    expect(controls.mode.current).toBe(catalogue[kind].askingMode ?? controls.mode.choices[0].id);
    expect(controls.model.choices.length).toBeGreaterThan(0);
    expect(controls.commands.length).toBeGreaterThan(0);
    expect(controls.options.filter(({ type }) => type === 'unknown')).toEqual([]);
  });

  test.runIf(effortOptions[kind])('the chosen effort reaches the model, after a restart too', async ({ scratch }) => {
    const { id: optionId, sent } = effortOptions[kind];
    const { model, program } = await serveWithModel(scratch, kind, MODEL_KEY);
    const efforts = [];
    model.script(({ body }) => void efforts.push(sent(body)));
    const { controls } = await program.json('agent', 'check', kind);
    await program.json('agent', 'add', kind, '--model', controls.model.choices[1].id, '--option', `${optionId}=xhigh`);
    const task = await TaskHandle.create(program, scratch, kind);
    await settle(program, task);
    expect(efforts).toContain('xhigh');

    await task.chat('setOption', { optionId, value: 'low' });
    await program.kill();
    await program.serve();
    efforts.length = 0;
    await task.send('Again');
    await settle(program, task);
    expect([efforts.includes('low'), efforts.includes('xhigh')]).toEqual([true, false]);
    expect((await task.notices()).filter(([code]) => code === 'setting_refused')).toEqual([]);
  });

  test.runIf(kind === 'claude')('AskUserQuestion is a form, whose answer reaches the model', async ({ scratch }) => {
    const { model, program } = await serveWithModel(scratch, kind, MODEL_KEY);
    callOnce(model, 'AskUserQuestion', { questions: [{ ...question, multiSelect: false }] });
    const task = await TaskHandle.create(program, scratch, kind);
    expect(await openForm(program)).toMatchObject({
      text: 'Which database?',
      body: { fields: [{ type: 'one', label: 'Database', choices }, { type: 'text' }] },
    });
    await program.json('chat', 'fill', task.id, 'question_0=SQLite', 'question_0_custom=with marzipan');
    expect((await settle(program, task)).step).toBe('Review');
    expect(model.calls.findLast(({ hasTools }) => hasTools).history).toMatch(/Which database\?\W+SQLite.*marzipan/);
  });

  test.runIf(kind === 'claude')('a declined question lets its turn go on, and Stop ends one', async ({ scratch }) => {
    const { model, program } = await serveWithModel(scratch, kind, MODEL_KEY);
    const ask = () => callOnce(model, 'AskUserQuestion', { questions: [{ ...question, multiSelect: true }] });
    ask();
    const task = await TaskHandle.create(program, scratch, kind);
    expect((await openForm(program)).body.fields[0].type).toBe('many');
    await task.chat('declineForm');
    await settle(program, task);
    expect((await task.log()).at(-1)).toMatch(/REPLY-\d+/);

    ask();
    await task.send('Ask again');
    await openForm(program);
    await task.chat('stop');
    await settle(program, task);
    expect(await task.notices()).toEqual([['stopped', '']]);
  });

  test.runIf(kind === 'codex')('in its plan mode it asks by form, and gets the answer', async ({ scratch }) => {
    const { model, program } = await serveWithModel(scratch, kind, MODEL_KEY);
    await program.json('agent', 'add', kind, '--option', 'collaboration_mode=plan');
    callOnce(model, 'request_user_input', { questions: [{ id: 'database', ...question }] });
    const task = await TaskHandle.create(program, scratch, kind);
    const { body } = await openForm(program);
    expect(body.fields[0]).toMatchObject({ id: 'database', label: 'Which database?', required: true });
    await program.json('chat', 'fill', task.id, 'database=SQLite');
    await settle(program, task);
    expect(model.calls.findLast(({ hasTools }) => hasTools).history).toMatch(/answers\W+SQLite/);
  });

  test.runIf(kind === 'codex')('its warning about an unknown model stays out of the reply', async ({ scratch }) => {
    const { program } = await serveWithModel(scratch, kind, MODEL_KEY);
    const task = await TaskHandle.create(program, scratch, kind);
    expect((await settle(program, task)).step).toBe('Review');
    await task.send('Again');
    await settle(program, task);
    expect(await task.notices()).toContainEqual(['agent_warning', expect.stringContaining('mock-model')]);
    expect((await task.log()).at(-1)).toMatch(/^agent: REPLY-\d+$/);
  });

  test.runIf(kind === 'codex')('it signs in with a device code', async ({ scratch }) => {
    const login = await startDeviceLogin(scratch);
    const { program } = await serveWithModel(scratch, kind, undefined, { CODEX_APP_SERVER_LOGIN_ISSUER: login.url });
    writeFiles(program.env.HOME, agentSettings.codex(login.url).files);
    expect((await program.api.agents.check.mutate({ id: kind })).state).toBe('needs_sign_in');

    const { frames, end } = await startSignIn(program, scratch, kind);
    await expect.poll(() => frames.at(-1)?.link ?? frames.at(-1)?.outcome, SLOW).toBeTruthy();
    expect(frames.at(-1)).toMatchObject({
      link: { message: expect.stringContaining('ABCD-1234'), url: `${login.url}/codex/device` },
    });
    login.approve();
    await expect.poll(() => frames.at(-1).outcome, SLOW).not.toBeNull();
    expect(frames.at(-1).outcome.cause).toBeUndefined();
    expect(await end()).toEqual({ isSignedIn: true });
    expect(existsSync(join(program.env.HOME, '.codex/auth.json'))).toBe(true);
    expect((await profileOf(program, kind)).state).toBe('ready');
  });

  const savedSignIns = {
    claude: {
      '.claude/.credentials.json': JSON.stringify({
        claudeAiOauth: { accessToken: 'made-up', refreshToken: 'made-up', expiresAt: 4e12, scopes: ['user:inference'] },
      }),
    },
    opencode: { '.local/share/opencode/auth.json': JSON.stringify({ mock: { type: 'api', key: MODEL_KEY } }) },
  };
  const firstWords = { claude: /https:\/\/\S+oauth/, gemini: /API key/i, opencode: /provider/i, qwen: /provider/i };
  test.runIf(firstWords[kind])(
    'its login command starts in a terminal, and counts only if it saves a sign-in',
    async ({ scratch }) => {
      const { program } = await serveWithModel(scratch, kind, undefined);
      const { frames, end } = await startSignIn(program, scratch, kind);
      await expect.poll(() => frames.map(({ text }) => text).join(''), SLOW).toMatch(firstWords[kind]);
      expect(await end()).toEqual({ isSignedIn: false });
      if (!savedSignIns[kind]) return;

      // What the command would have saved, had it been finished.
      writeFiles(program.env.HOME, savedSignIns[kind]);
      expect([await end(), (await profileOf(program, kind)).detail]).toEqual([{ isSignedIn: true }, null]);
    },
  );
});
