import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { beforeAll, describe, expect } from 'vitest';
import { builtInKinds } from '@/domain/agent';
import { catalogue } from '@/server/agents/catalogue';
import { listPrice, PRICES_DATED } from '@/server/usage/prices';
import { tokens } from '../support/agent-logs.js';
import { addFakeAgent } from '../support/fake-agent.js';
import { TaskHandle, test } from '../support/harness.js';
import { graph, planOf, ScheduleHandle } from '../support/runs.js';
import { writeFiles } from '../support/scratch.js';
import { install, installs } from './installs.js';
import { INPUT, OUTPUT } from './model-dialects.js';
import { modelLists } from './model-lists.js';
import { callOf, MODEL_KEY } from './scripted-model.js';
import { noticesOf, SLOW, serveWithModel } from './serve-with-model.js';

/** One prompt from a person's own terminal, and whether the client's log has the calls that it makes on the side. */
const terminals = {
  claude: { argv: ['claude-agent-acp', '--cli', '--allowedTools=Bash', '--print'], logsSideCalls: true },
  codex: { argv: ['codex', 'exec'], hasNoExitCodes: true },
  gemini: { argv: ['gemini', '--yolo', '--model=gemini-2.5-pro', '--prompt'] },
  opencode: { argv: ['opencode', 'run'] },
};

describe.each(process.env.AGENTS?.split(',') ?? builtInKinds)('%s', (kind) => {
  beforeAll(() => install(kind));

  test('asks, writes, is completed, and remembers after the server is killed', { tags: 'smoke' }, async ({
    scratch,
  }) => {
    const { model, program } = await serveWithModel(scratch, kind, MODEL_KEY);
    const task = await TaskHandle.create(program, scratch, kind, { prompt: 'The code word is marzipan.' });
    const { workspace } = await program.json('task', 'wait', task.id);
    expect(await noticesOf(task)).toEqual([]);
    const firstReply = (await task.log()).at(-1).match(/REPLY-\d+/)[0];

    const file = join(workspace.paths[0], 'greeting.txt');
    await task.send(`WRITE ${file}`);
    await expect.poll(async () => (await task.get()).sessions[0].asking, SLOW).toBe(true);
    expect(existsSync(file)).toBe(false);
    await program.json('chat', 'answer', task.id, 'allow_once');
    expect((await program.json('task', 'wait', task.id)).step).toBe('Review');
    expect(readFileSync(file, 'utf8')).toBe('hello\n');

    const { sessions } = await task.move('Done');
    const before = await task.log();
    await program.kill();
    await program.serve();
    expect(await task.states()).toEqual(['completed']);

    await task.chat('resume');
    expect((await program.json('task', 'wait', task.id)).sessions).toEqual(sessions);
    expect(await task.log()).toEqual(before);

    await task.send('What was the code word?');
    expect(await program.json('task', 'wait', task.id)).toMatchObject({ state: 'completed', step: 'Done', sessions });
    const { history } = model.calls.find((call) => call.hasTools && call.history.includes('What was the code word?'));
    expect([
      history.includes('marzipan'),
      history.includes(firstReply),
      history.includes('<earlier-conversation>'),
    ]).toEqual([true, true, false]);
    expect((await task.log()).slice(0, before.length)).toEqual(before);
    expect((await task.log()).slice(before.length).filter((line) => !line.includes('Model metadata for'))).toEqual([
      'user: What was the code word?',
      expect.stringMatching(/^agent: .*REPLY-\d+$/s),
    ]);
  });

  test('calls the task tool without asking, and its claim needs a sign-off', async ({ scratch }) => {
    const { model, program } = await serveWithModel(scratch, kind, MODEL_KEY);
    const prompt = callOf('task', { action: 'complete', text: 'All done.' });
    const task = await TaskHandle.create(program, scratch, kind, { prompt, repositories: [] });
    expect(await task.settled()).toMatchObject({ state: 'blocked', pendingMove: { reason: 'sign_off' } });
    expect((await task.receipt()).evidence).toMatchObject([
      { source: 'claimed', text: 'All done.', by: { agentId: kind } },
    ]);
    expect(model.calls.findLast((call) => call.hasTools).history).toContain('needs your sign-off');
  });

  test('coordinates a run', async ({ scratch }) => {
    const { program } = await serveWithModel(scratch, kind, MODEL_KEY);
    const worker = await addFakeAgent(program, scratch);
    const prompt = [
      callOf('inspect_run', {}),
      callOf('converse', { nodeId: 'a' }),
      callOf('read_turn', { nodeId: 'a' }),
      callOf('accept_delivery', { nodeId: 'a', turn: 1, result: 'Two faults', reason: 'It is an audit' }),
      callOf('finish_run', { summary: 'Audited' }),
    ].join(' ');
    const task = await ScheduleHandle.create(
      program,
      planOf(scratch.folder(), graph(worker.id, { a: [] }), { prompt, coordinator: kind }),
    );
    await expect.poll(() => worker.turns.length, SLOW).toBe(1);
    (await worker.nextTurn()).say('I found Two faults.').end();
    await program.json('task', 'wait', task.id);
    expect(await task.run()).toMatchObject({
      status: 'succeeded',
      summary: 'Audited',
      steps: 5,
      nodes: [{ result: 'Two faults' }],
    });
  });

  test.runIf(terminals[kind])(
    'its logs add up, from a terminal, continued here and started here',
    async ({ scratch }) => {
      const { argv, logsSideCalls, hasNoExitCodes } = terminals[kind];
      const { model, program } = await serveWithModel(scratch, kind, MODEL_KEY);
      const cwd = scratch.repository({ 'package.json': '{"scripts": {"test": "exit 3"}}', [`.${kind}/.keep`]: '' });
      Object.assign(program, { cwd });
      // Gemini asks a person about their own folder once, and keeps the answer here.
      writeFiles(program.env.HOME, { '.gemini/trustedFolders.json': JSON.stringify({ [cwd]: 'TRUST_FOLDER' }) });
      await program.json('onboard');
      const prompt = 'The code word is marzipan. RUN-TESTS';
      const options = { cwd, env: { ...program.env, PWD: cwd }, extendEnv: false, stdin: 'ignore' };
      await execa(join(installs, kind, 'node_modules/.bin', argv[0]), [...argv.slice(1), prompt], options);

      await program.json('usage', 'import');
      const { items } = await program.json('task', 'list');
      expect(items).toMatchObject([{ observed: true, agentId: kind }]);
      const observed = new TaskHandle(program, items[0].id);
      const receipt = await observed.receipt();
      expect(receipt.evidence).toMatchObject(hasNoExitCodes ? [] : [{ source: 'hook', detail: 'Exit code 3.' }]);
      expect(JSON.stringify([items, receipt])).not.toContain('marzipan');

      await program.json('usage', 'continue', observed.id);
      await observed.send('What was the code word?');
      await observed.settled();
      expect(model.calls.findLast((call) => call.hasTools).history).toMatch(/marzipan.*What was the code word/);
      const ours = await TaskHandle.create(program, scratch, kind);
      await ours.settled();
      // Claude Code writes its running total as it ends.
      for (const task of [observed, ours]) await task.do('archive');

      const { totals, sessions, basis, byTask } = await program.json('usage', 'import');
      const logged = model.calls.filter((call) => logsSideCalls || call.hasTools).length;
      expect({ totals, sessions, basis }).toEqual({
        totals: tokens(logged * INPUT, logged * OUTPUT),
        sessions: 2,
        basis: 'logs',
      });
      expect(byTask.map(({ key }) => key).sort()).toEqual([observed.id, ours.id].sort());
    },
  );

  test.runIf(modelLists[kind])(
    'every model that it offers has a price, or is known to have none',
    async ({ scratch }) => {
      const { read, unpriced } = modelLists[kind];
      const options = { env: { HOME: scratch.folder(), PATH: process.env.PATH }, extendEnv: false };
      const models = await read(join(installs, kind, 'node_modules'), options);
      expect(models.length).toBeGreaterThan(unpriced.length);
      expect(models.filter((model) => !listPrice(model, PRICES_DATED)).sort()).toEqual(unpriced);
    },
  );

  test('says how to sign in when it is signed out, and keeps the prompt', async ({ scratch }) => {
    const { program } = await serveWithModel(scratch, kind, undefined);
    const task = await TaskHandle.create(program, scratch, kind);
    expect((await program.json('task', 'wait', task.id)).step).toBe('In progress');
    expect((await task.notices()).at(-1)[1]).toMatch(new RegExp(`run: \\S+/${catalogue[kind].argv[0]}`));
    expect([...(await task.queue()), ...(await task.log())].join()).toContain('Do it');
  });
});
