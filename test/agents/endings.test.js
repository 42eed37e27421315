import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect } from 'vitest';
import { builtInKinds } from '@/domain/agent';
import { TaskHandle, test } from '../support/harness.js';
import { install } from './installs.js';
import { answerInOrder, shellCall, writeCall } from './native-calls.js';
import { BAD_REQUEST, badRequest, spentQuota, withSubscription } from './provider-errors.js';
import { MODEL_KEY } from './scripted-model.js';
import { SLOW, serveWithModel } from './serve-with-model.js';

const HOUR_MS = 3_600_000;

/** Runs a first turn in which the model always answers so. */
async function firstTurn(scratch, kind, answer, variables) {
  const { model, program } = await serveWithModel(scratch, kind, MODEL_KEY, variables);
  model.script(() => answer);
  const task = await TaskHandle.create(program, scratch, kind);
  const { step } = await program.json('task', 'wait', task.id);
  return { model, program, task, step, notice: (await task.notices()).at(-1) };
}

async function openRequest(task) {
  await expect.poll(async () => (await task.get()).sessions[0]?.asking, SLOW).toBe(true);
  return (await task.transcript()).messages.findLast(({ body }) => body.kind === 'permission');
}

describe.each(process.env.AGENTS?.split(',') ?? builtInKinds)('%s', (kind) => {
  beforeAll(() => install(kind));

  test('a provider’s error fails the turn in the provider’s words, and the next turn can finish', async ({
    scratch,
  }) => {
    const { model, program, task, step, notice } = await firstTurn(scratch, kind, { error: badRequest });
    expect([step, notice]).toEqual(['In progress', ['turn_failed', expect.stringMatching(`^[^{]*${BAD_REQUEST}$`)]]);

    model.script(() => ({ text: 'I raised the usage limit, since the quota was exceeded.' }));
    await task.send('Again');
    expect((await program.json('task', 'wait', task.id)).step).toBe('Review');
  });

  test('a spent quota is a usage limit, with its end where the provider names it', async ({ scratch }) => {
    const resetsAt = new Date((Math.floor(Date.now() / HOUR_MS) + 3) * HOUR_MS);
    const variables = kind === 'claude' ? withSubscription(MODEL_KEY) : {};
    const { task, step, notice } = await firstTurn(scratch, kind, { error: spentQuota[kind](resetsAt) }, variables);
    expect([step, notice]).toEqual(['In progress', ['limit_reached', expect.stringMatching(/limit|quota/)]]);
    const [{ limitWait }] = (await task.get()).sessions;
    expect(limitWait.resetsAt).toBe(kind === 'gemini' ? null : resetsAt.toISOString());
  });

  test('an empty reply fails the turn', async ({ scratch }) => {
    const { step, notice } = await firstTurn(scratch, kind, { text: '' });
    expect([step, notice]).toEqual(['In progress', ['turn_failed', expect.stringMatching(/no (usable )?reply|empty/)]]);
  });

  test('a rejected edit moves the task on only if the agent goes on', async ({ scratch }) => {
    const { model, program, task } = await firstTurn(scratch, kind, { error: badRequest });
    const file = join((await task.get()).workspace.paths[0], 'greeting.txt');
    answerInOrder(model, { call: writeCall[kind](file) });
    await task.send('Write it');
    await openRequest(task);
    await program.json('chat', 'answer', task.id, 'reject_once');
    const { step } = await program.json('task', 'wait', task.id);
    const goesOn = kind === 'claude' || kind === 'gemini';
    expect([step, (await task.log()).at(-1)]).toEqual(
      goesOn
        ? ['Review', expect.stringMatching(/^agent: REPLY/)]
        : ['In progress', expect.stringContaining('its request was refused')],
    );
    expect(existsSync(file)).toBe(false);
  });

  test.runIf(kind === 'codex')('a passing rate limit fails the turn, and is no reply', async ({ scratch }) => {
    const error = { status: 429, body: { error: { code: 'rate_limit_exceeded', message: 'Rate limit reached.' } } };
    const { task, step, notice } = await firstTurn(scratch, kind, { error });
    expect([step, notice]).toEqual(['In progress', ['turn_failed', expect.stringContaining('429')]]);
    expect((await task.log()).filter((line) => line.startsWith('agent:'))).toEqual([]);
  });

  test.runIf(kind === 'gemini').for([
    ['SAFETY', 'SAFETY_BLOCKED'],
    ['MALFORMED_FUNCTION_CALL', 'MALFORMED_FUNCTION_CALL'],
  ])('a reply that ends in %s fails the turn, also after a tool call', async ([finishReason, cause], { scratch }) => {
    const { model, program } = await serveWithModel(scratch, kind, MODEL_KEY);
    const answers = [{ call: shellCall.gemini('echo hello') }];
    model.script(() => answers.shift() ?? { text: '', finishReason });
    const task = await TaskHandle.create(program, scratch, kind);
    expect((await program.json('task', 'wait', task.id)).step).toBe('In progress');
    expect(await task.notices()).toEqual([['turn_failed', expect.stringContaining(cause)]]);
  });

  test.runIf(kind === 'claude')('an empty balance is a usage limit with no end', async ({ scratch }) => {
    const message = 'Your credit balance is too low to access the Anthropic API.';
    const error = { status: 400, body: { type: 'error', error: { type: 'invalid_request_error', message } } };
    const { notice } = await firstTurn(scratch, kind, { error });
    expect(notice).toEqual(['limit_reached', 'Credit balance is too low']);
  });

  test.runIf(kind === 'claude')(
    'a plan cannot be approved into a new context, and declining it is no error',
    async ({ scratch }) => {
      const { model, program, task } = await firstTurn(scratch, kind, { error: badRequest });
      await task.chat('configure', { setting: 'mode', value: 'plan' });
      const answers = [];
      // It offers to clear its context only for a plan that it has written to the file that it names.
      model.script(({ history, tools }) => {
        const [planFile] = history.match(/\/[\w./-]+\/plans\/[\w-]+\.md/) ?? [];
        if (tools.length === 0 || !planFile) return undefined;
        const calls = [writeCall.claude(planFile), { name: 'ExitPlanMode', input: {} }];
        return { call: calls[answers.push(planFile) - 1] };
      });
      await task.send('Plan it');
      const { options, plan } = (await openRequest(task)).body;
      expect(plan).toBe('hello');
      expect(options.map(({ optionId }) => optionId)).toEqual(['exit-plan-default', 'exit-plan-auto', 'reject']);

      await program.json('chat', 'answer', task.id, 'reject_once');
      expect((await program.json('task', 'wait', task.id)).step).toBe('In progress');
      expect((await task.notices()).at(-1)).toEqual(['plan_declined', '']);
    },
  );
});
