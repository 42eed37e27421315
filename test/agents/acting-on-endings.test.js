import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect } from 'vitest';
import { builtInKinds } from '@/domain/agent';
import { failureOf } from '../support/clients.js';
import { RegisteredFolder } from '../support/contracts.js';
import { TaskHandle, test } from '../support/harness.js';
import { install, installs } from './installs.js';
import { answerInOrder, shellCall, writeCall } from './native-calls.js';
import { badRequest } from './provider-errors.js';
import { MODEL_KEY } from './scripted-model.js';
import { SLOW, serveWithModel } from './serve-with-model.js';

const asks = (task) => expect.poll(async () => (await task.get()).sessions[0]?.asking, SLOW).toBe(true);

describe.each(process.env.AGENTS?.split(',') ?? builtInKinds)('%s', (kind) => {
  beforeAll(() => install(kind));

  test('a question in prose is in Needs you, and its answer finishes the step', async ({ scratch }) => {
    const { model, program } = await serveWithModel(scratch, kind, MODEL_KEY);
    answerInOrder(model, { text: 'I see two ways.\n\nWhich database do you use?' });
    const task = await TaskHandle.create(program, scratch, kind);
    await asks(task);
    expect((await program.json('task', 'wait', task.id)).step).toBe('In progress');
    const [{ message }] = await program.api.attention.requests.query();
    expect(message.text).toBe('Which database do you use?');

    await task.chat('reply', { messageId: message.id, text: 'PostgreSQL' });
    await expect.poll(async () => (await task.get()).step, SLOW).toBe('Review');
  });

  test('a read-only turn goes on after its edit is refused', async ({ scratch }) => {
    const { model, program } = await serveWithModel(scratch, kind, MODEL_KEY);
    const folder = await RegisteredFolder.register(program, scratch.repository());
    const file = join(folder.root, 'new.txt');
    answerInOrder(model, { call: writeCall[kind](file) }, { text: 'I could only read.' });
    const attempt = await folder.launch(await folder.plan(kind));
    expect((await folder.ended(attempt)).ending).toBe('succeeded');
    expect(existsSync(file)).toBe(false);
    expect(await new TaskHandle(program, attempt.taskId).log()).toContain('agent: I could only read.');
  });

  test.runIf(kind === 'codex')('after a provider’s error the queue waits, until Continue', async ({ scratch }) => {
    const { model, program } = await serveWithModel(scratch, kind, MODEL_KEY);
    let release;
    const released = new Promise((resolve) => {
      release = resolve;
    });
    model.script(() => released.then(() => ({ error: badRequest })));
    const task = await TaskHandle.create(program, scratch, kind);
    await expect.poll(task.states, SLOW).toEqual(['running']);
    await task.send('Next');
    release();
    expect(await program.json('task', 'wait', task.id)).toMatchObject({ step: 'In progress', failure: { of: 'chat' } });
    expect(await task.queue()).toEqual(['Next']);

    model.script(() => undefined);
    await task.chat('resume');
    await expect.poll(async () => (await task.get()).step, SLOW).toBe('Review');
  });

  test.runIf(kind === 'claude')('a wrapper that prints around its messages costs none', async ({ scratch }) => {
    const { program } = await serveWithModel(scratch, kind, MODEL_KEY);
    const script = `printf 'Welcome {back}… '; "$0" | sed -u 's/^/[log] /; s/$/ ok\\r/'`;
    const argv = ['sh', '-c', script, join(installs, kind, 'node_modules/.bin/claude-agent-acp')];
    await program.api.agents.save.mutate({ id: kind, argv });
    const task = await TaskHandle.create(program, scratch, kind);
    expect((await program.json('task', 'wait', task.id)).step).toBe('Review');
    expect(await task.log()).toEqual(['user: Do it', expect.stringMatching(/^agent: REPLY-\d+$/)]);
  });

  test.runIf(kind === 'claude' || kind === 'codex')('a /compact turn moves no step', async ({ scratch }) => {
    const { program } = await serveWithModel(scratch, kind, MODEL_KEY);
    const task = await TaskHandle.create(program, scratch, kind);
    await program.json('task', 'wait', task.id);
    const steps = await task.steps();
    await task.send('/compact');
    expect(await program.json('task', 'wait', task.id)).toMatchObject({ step: 'Review', failure: null });
    expect(await task.steps()).toEqual(steps);
  });

  test.runIf(kind === 'claude')('an edit after the turn is guarded, snapshotted and checked', async ({ scratch }) => {
    const { model, program } = await serveWithModel(scratch, kind, MODEL_KEY);
    const barrier = join(scratch.folder(), 'go');
    const call = shellCall.claude(`until [ -e ${barrier} ]; do sleep 0.1; done`, { run_in_background: true });
    answerInOrder(model, { call }, { text: 'It runs in the background.' });
    const task = await TaskHandle.create(program, scratch, kind);
    await expect.poll(async () => (await task.get()).step, SLOW).toBe('Review');
    await task.proof('saveTaskCheck', { check: { kind: 'file', path: 'late.txt' } });
    const { workspace, repositories } = await task.settled();

    answerInOrder(model, { call: writeCall.claude(join(workspace.paths[0], 'late.txt')) }, { text: 'Written.' });
    writeFileSync(barrier, '');
    await asks(task);
    expect(await task.states()).toEqual(['running']);
    const merge = program.api.workspace.merge.mutate({ ...task.ref, repositoryId: repositories[0].id });
    expect((await failureOf(merge)).message).toContain('is working in this workspace');
    await task.chat('answer', { kind: 'allow_once' });

    await expect.poll(async () => (await task.get()).proof, SLOW).toMatchObject({ passed: 1, failed: 0 });
    expect((await program.api.workspace.snapshots.query(task.ref))[0]).toMatchObject({ changed: true });
    expect(await task.log()).toEqual(expect.arrayContaining(['agent: It runs in the background.', 'agent: Written.']));
  });
});
