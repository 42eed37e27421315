import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect } from 'vitest';
import { builtInKinds } from '@/domain/agent';
import { TaskHandle, test } from '../support/harness.js';
import { command } from '../support/proof.js';
import { writeFiles } from '../support/scratch.js';
import { agentSettings } from './agent-settings.js';
import { install, programWithInstalls } from './installs.js';
import { writeCall } from './native-calls.js';
import { spentQuota, withSubscription } from './provider-errors.js';
import { MODEL_KEY, startModel } from './scripted-model.js';
import { SLOW, serveWithModel } from './serve-with-model.js';

const MINUTE_MS = 60_000;
const GO_ON = 'do not repeat finished work';
const kinds = process.env.AGENTS?.split(',') ?? builtInKinds;

/** On a full minute, as agents give it. */
const inMinutes = (minutes) => new Date((Math.ceil(Date.now() / MINUTE_MS) + minutes) * MINUTE_MS);
const variablesOf = (kind) => (kind === 'claude' ? withSubscription(MODEL_KEY) : {});
const lastHistory = (model) => model.calls.findLast(({ hasTools }) => hasTools).history;

/** A task whose agent writes a file, and then finds its quota spent. */
async function writeUntilLimit({ model, program }, scratch, kind, fields) {
  let task;
  let hasWritten = false;
  const fileOf = async () => join((await task.get()).workspace.paths[0], 'greeting.txt');
  model.script(async ({ tools, history }) => {
    if (tools.length === 0 || history.includes(GO_ON)) return undefined;
    if (hasWritten) return { error: spentQuota[kind](inMinutes(180)) };
    hasWritten = true;
    return { call: writeCall[kind](await fileOf()) };
  });
  task = await TaskHandle.create(program, scratch, kind, { prompt: 'Greet the visitors', ...fields });
  await expect.poll(async () => (await task.log()).join('\n'), SLOW).toMatch(/Permission: .*\(open\)/s);
  await task.chat('answer', { kind: 'allow_once' });
  const settled = await program.json('task', 'wait', task.id);
  expect(existsSync(await fileOf())).toBe(true);
  return { task, settled };
}

describe.each(kinds)('%s', (kind) => {
  beforeAll(() => install(kind));

  test('it goes on after its limit, and remembers what it had done', async ({ scratch }) => {
    const served = await serveWithModel(scratch, kind, MODEL_KEY, variablesOf(kind));
    const { model, program } = served;
    const { task, settled } = await writeUntilLimit(served, scratch, kind);
    expect(settled).toMatchObject({ step: 'In progress', sessions: [{ limitWait: { status: 'offered' } }] });

    await program.json('limit', 'continue', task.id, '--now');
    expect((await program.json('task', 'wait', task.id)).step).toBe('Review');
    expect(lastHistory(model)).toMatch(new RegExp(`Greet the visitors.*greeting\\.txt.*${GO_ON}`));
  });
});

describe.runIf(kinds.includes('codex'))('codex', () => {
  beforeAll(() => install('codex'));

  test('it continues at the reset, after a restart, and so does a task that waited', async ({ scratch }) => {
    const { model, program } = await serveWithModel(scratch, 'codex', MODEL_KEY);
    const resetsAt = inMinutes(2);
    model.script(() => (Date.now() < resetsAt ? { error: spentQuota.codex(resetsAt) } : undefined));
    const first = await TaskHandle.create(program, scratch, 'codex', { prompt: 'The first task' });
    expect((await program.run(['task', 'wait', first.id])).stdout).toMatch(/Limit reached, resets at .*waits for you/);
    expect((await program.run(['limit', 'continue', first.id])).stdout).toContain('It goes on by itself at');
    const second = await TaskHandle.create(program, scratch, 'codex', { prompt: 'The second task' });
    expect((await program.json('task', 'wait', second.id)).sessions[0].limitWait).toMatchObject({
      status: 'held',
      resetsAt: resetsAt.toISOString(),
    });

    await program.kill();
    await program.serve();
    expect(JSON.stringify(model.calls)).not.toContain('The second task');
    for (const task of [first, second])
      await expect.poll(async () => (await task.get()).step, { timeout: 6 * MINUTE_MS, interval: 1000 }).toBe('Review');
    const turns = model.calls.filter(({ hasTools, history }) => hasTools && history.includes('The first task'));
    expect(turns).toHaveLength(2);
    const limitsOf = async (task) => (await task.notices()).filter(([code]) => code === 'limit_reached').length;
    expect([await limitsOf(first), await limitsOf(second)]).toEqual([1, 0]);
  });
});

async function serveWithTwoAgents(scratch, both) {
  const model = await startModel(scratch);
  const settings = both.map((kind) => ({ kind, ...agentSettings[kind](model.url, MODEL_KEY) }));
  const proxy = { HTTP_PROXY: model.url, HTTPS_PROXY: model.url, NO_PROXY: '127.0.0.1,localhost' };
  const variables = settings.map(({ kind, env }) => ({ ...env, ...variablesOf(kind) }));
  const program = await programWithInstalls(scratch, Object.assign({}, ...variables, proxy));
  for (const { files = {} } of settings) writeFiles(program.env.HOME, files);
  await program.serve();
  for (const { kind, profile } of settings) await program.api.agents.save.mutate({ id: kind, ...profile });
  return { model, program };
}

describe.runIf(kinds.includes('claude') && kinds.includes('codex'))('claude and codex', () => {
  beforeAll(() => install('claude').then(() => install('codex')));
  const checks = [command('test', '-e', 'greeting.txt')];
  const story = /<goal>\\nGreet the visitors.*<earlier-conversation>.*tool: .*<checks>.*test -e greeting\.txt/;

  test('a person has Claude continue for Codex, and it is told the story', async ({ scratch }) => {
    const served = await serveWithTwoAgents(scratch, ['codex', 'claude']);
    const { task } = await writeUntilLimit(served, scratch, 'codex', { checks });
    await served.program.json('limit', 'switch', task.id, 'claude');
    const { step, sessions } = await served.program.json('task', 'wait', task.id);
    expect([step, sessions.at(-1)]).toMatchObject(['Review', { agentId: 'claude', primary: true }]);
    expect(lastHistory(served.model)).toMatch(story);
  });

  test('Codex, as Claude’s fallback, takes over without asking', async ({ scratch }) => {
    const served = await serveWithTwoAgents(scratch, ['claude', 'codex']);
    await served.program.api.agents.save.mutate({ id: 'claude', fallbackAgentId: 'codex' });
    const { settled } = await writeUntilLimit(served, scratch, 'claude', { checks });
    expect([settled.step, settled.sessions.at(-1)]).toMatchObject(['Review', { agentId: 'codex', primary: true }]);
    expect(lastHistory(served.model)).toMatch(story);
  });
});
