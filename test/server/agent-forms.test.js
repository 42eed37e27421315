import { sql } from 'drizzle-orm';
import { expect } from 'vitest';
import { addFakeAgent } from '../support/fake-agent.js';
import { IDLE_MS, TaskHandle } from '../support/harness.js';
import { askForm, request } from '../support/offering-agent.js';
import { Program } from '../support/program.js';
import { test } from '../support/runs.js';

const isAsking = async (task) => (await task.get()).sessions[0].asking;
const untilAsking = (task, value = true) => expect.poll(() => isAsking(task)).toBe(value);
const answersOf = async (task) => (await task.transcript()).messages.flatMap(({ body }) => body.answer ?? []);

test('a form is validated, settled once, and its secret is stored nowhere', async ({ server, agent, newTask }) => {
  const task = await newTask();
  const turn = await agent.nextTurn();
  const { reply } = askForm(turn);
  await untilAsking(task);
  expect(await server.api.attention.requests.query()).toMatchObject([{ message: { body: { kind: 'form' } } }]);

  const answer = (values, requestKey) => task.chat('answerForm', { values, requestKey });
  await expect(answer({ pool: 21, colour: 'red' })).rejects.toThrow(
    'The form has no field "colour". "Database" needs an answer. "Connections" must be at most 20.',
  );
  const values = { database: 'pg', extras: ['replica'], pool: 5, password: 'hunter2-secret' };
  const results = await Promise.allSettled([answer(values, 'one'), answer(values, 'one'), answer(values, 'two')]);
  expect(results[0].status).toBe(results[1].status);
  expect(results[0].status).not.toBe(results[2].status);
  expect(await reply).toEqual({ action: 'accept', content: values });
  await expect(task.chat('declineForm')).rejects.toThrow('No such question is open');

  turn.say('Did it').end();
  expect((await task.settled()).step).toBe('Review');
  expect(await answersOf(task)).toMatchObject([{ status: 'answered', values: { ...values, password: null } }]);
  const { db } = server.services.log;
  for (const { tablename } of await db.execute(sql`select tablename from pg_tables where schemaname = 'public'`)) {
    const rows = await db.execute(sql`select 1 from ${sql.identifier(tablename)} t where t::text like '%hunter2%'`);
    expect([tablename, rows.length]).toEqual([tablename, 0]);
  }
});

test('a form can be declined, and expires with Stop or with its turn', async ({ agent, newTask }) => {
  const task = await newTask();
  const turn = await agent.nextTurn();
  const declined = askForm(turn);
  await untilAsking(task);
  await task.chat('declineForm');
  expect(await declined.reply).toEqual({ action: 'decline' });

  const stopped = askForm(turn);
  await untilAsking(task);
  await task.chat('stop');
  expect(await stopped.reply).toEqual({ action: 'cancel' });

  await task.send('Go on');
  const next = await agent.nextTurn();
  const left = askForm(next);
  await untilAsking(task);
  next.end();
  expect(await left.reply).toEqual({ action: 'cancel' });
  // What was left unanswered stays open as a question, for the next message.
  expect((await answersOf(task)).map(({ status }) => status)).toEqual(['declined', 'expired', 'expired', 'open']);
});

test('an agent can withdraw a form or a permission request', async ({ agent, newTask }) => {
  const task = await newTask();
  const turn = await agent.nextTurn();
  const form = askForm(turn);
  const options = [{ optionId: 'yes', name: 'Yes', kind: 'allow_once' }];
  const permission = request(turn, 'session/request_permission', { toolCall: { toolCallId: 'write' }, options });
  permission.withdraw();
  expect(await permission.reply).toEqual({ outcome: { outcome: 'cancelled' } });
  await untilAsking(task);
  form.withdraw();
  expect(await form.reply).toEqual({ action: 'cancel' });
  expect(await isAsking(task)).toBe(false);
  await expect(task.chat('answerForm', { values: { database: 'pg' } })).rejects.toThrow('withdrawn');
});

test('a form that comes between turns keeps its agent from being released', async ({ server, agent, reviewed }) => {
  const { reply } = askForm(agent.turns[0]);
  await untilAsking(reviewed);
  server.clock.jump(2 * IDLE_MS);
  await server.services.runtimes.drain();
  await reviewed.chat('answerForm', { values: { database: 'lite' } });
  expect(await reply).toEqual({ action: 'accept', content: { database: 'lite' } });
});

test('what cannot be shown as a form is said plainly, and not accepted', async ({ agent, newTask }) => {
  const task = await newTask();
  const turn = await agent.nextTurn();
  const link = { mode: 'url', message: 'Pay here', url: 'https://pay.invalid/', elicitationId: 'pay' };
  expect(await askForm(turn, link).reply).toEqual({ action: 'cancel' });
  const huge = { message: 'x'.repeat(100_001), requestedSchema: { properties: {} } };
  expect(await askForm(turn, huge).reply).toEqual({ action: 'cancel' });
  askForm(turn, {
    message: 'Pick',
    requestedSchema: { required: ['tint'], properties: { tint: { type: '_colour' } } },
  });
  await untilAsking(task);
  await expect(task.chat('answerForm', { values: { tint: 'red' } })).rejects.toThrow('cannot fill in');
  expect(await task.notices()).toEqual([
    ['question_unshown', 'Its mode, "url", is not a form.\nPay here'],
    ['question_unshown', expect.stringContaining('longer than 100,000')],
  ]);
});

test('a scheduled run declines a form, even if its profile allows everything', async ({ server, agent, schedule }) => {
  await server.api.agents.save.mutate({ id: agent.id, allowsUnattended: true });
  await schedule({ audit: [] });
  expect(await askForm(await agent.nextTurn()).reply).toEqual({ action: 'decline' });
});

test('the CLI shows a form, fills it in, and declines one', { tags: 'slow' }, async ({ scratch }) => {
  const program = await (await Program.create(scratch)).serve();
  const agent = await addFakeAgent(program, scratch);
  const task = await TaskHandle.create(program, scratch, agent.id);
  const turn = await agent.nextTurn();
  const [filled, declined] = [askForm(turn), askForm(turn)];
  await expect.poll(() => answersOf(task)).toHaveLength(2);
  expect((await task.log())[1]).toContain('- database (pg | lite) Database');

  const fill = program.run(['chat', 'fill', task.id, 'database=pg', 'extras=backups', 'pool=3', '--stdin', 'password']);
  fill.stdin.end('a=secret\n');
  expect((await fill).stderr).toBe('');
  expect((await filled.reply).content).toEqual({ database: 'pg', extras: ['backups'], pool: 3, password: 'a=secret' });
  await program.json('chat', 'decline', task.id);
  expect(await declined.reply).toEqual({ action: 'decline' });
  expect((await task.log())[1]).toMatch(/Database: PostgreSQL\n.*Password: \[secret]$/s);

  const options = ['--option', 'effort=high', '--option', 'fast=true', '--fallback', 'demo'];
  expect(await program.json('agent', 'add', agent.id, ...options)).toMatchObject({
    options: { effort: 'high', fast: true },
    fallbackAgentId: 'demo',
  });
  const cleared = await program.json('agent', 'add', agent.id, '--no-option', '--no-fallback');
  expect([cleared.options, cleared.fallbackAgentId]).toEqual([{}, null]);
});
