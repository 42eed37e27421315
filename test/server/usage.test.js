// @module-tag postgres
import { randomUUID } from 'node:crypto';
import { appendFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sql } from 'drizzle-orm';
import { expect } from 'vitest';
import { addTokens } from '@/domain/usage';
import { at, claude, copySamples, jsonl, sampleTotals, tokens } from '../support/agent-logs.js';
import { connectTools } from '../support/clients.js';
import { FakeAgent } from '../support/fake-agent.js';
import { test as base, TaskHandle, TestServer } from '../support/harness.js';
import { Program } from '../support/program.js';
import { writeFiles } from '../support/scratch.js';
import { claimOwner, outsider } from '../support/team.js';

const REFRESH_MS = 15_000;

const test = base.extend({
  /** Writes one Claude session, imports it, and returns its task. */
  observe: ({ server }, use) =>
    use(async (input = 100, fields = {}) => {
      const id = randomUUID();
      const append = async (...lines) => {
        appendFileSync(join(server.env.HOME, claude.path(id)), jsonl(lines));
        await server.api.usage.import.mutate({});
      };
      writeFiles(server.env.HOME, { [claude.path(id)]: jsonl(claude.reply(id, id, input, 10, fields)) });
      await append({ aiTitle: `Title ${id}` });
      const { items } = await server.api.tasks.list.query({ search: id });
      return Object.assign(new TaskHandle(server, items[0].id), { providerId: id, append });
    }),
});

const rowsOf = (server, query) => server.services.db.execute(sql.raw(query));
const tokensOf = async (task) => (await task.get()).usage.tokens;

test('reads nothing until asked, then each sample once, and stores no message', async ({ scratch }) => {
  const server = await TestServer.start(scratch);
  const { api, clock } = server;
  copySamples(server.env.HOME);
  clock.jump(REFRESH_MS);
  expect(await api.usage.status.query()).toMatchObject({ isOn: false, sessions: 0, sources: [] });

  expect(await api.usage.import.mutate({})).toMatchObject({ isOn: true, sessions: 3, malformedLines: 0 });
  expect(await api.usage.import.mutate({})).toMatchObject({ read: 0, sessions: 3 });
  const report = await api.usage.report.query({});
  expect(report).toMatchObject({
    totals: Object.values(sampleTotals).reduce(addTokens),
    basis: 'logs',
    costBasis: 'mixed',
    unpricedTokens: 20_200,
    unattributedTokens: 50_500,
    tasks: 3,
  });
  expect(report.byModel.map(({ key, costBasis, cost }) => [key, costBasis, cost?.amount.toFixed(5)])).toEqual([
    ['claude-opus-5-5', 'client', '0.31056'],
    ['mock-model', 'unpriced', undefined],
    ['gemini-2.5-pro', 'estimate', '0.01182'],
  ]);
  expect((await api.usage.report.query({ to: '2026-12-23' })).byDay).toEqual([]);

  const { items } = await (await fetch(`${server.url}/v1/tasks`, { headers: server.headers })).json();
  const task = items.find(({ agentId }) => agentId === 'claude');
  expect(task).toMatchObject({
    observed: true,
    title: expect.stringMatching(/^project, 2026-12-2\d /),
    execution: null,
  });
  expect((await api.proof.receipt.query({ taskId: task.id })).usage.tokens).toEqual(sampleTotals.claude);
  for (const { tablename } of await rowsOf(server, "select tablename from pg_tables where schemaname = 'public'"))
    expect(JSON.stringify(await rowsOf(server, `select * from ${tablename}`))).not.toContain('PRIVATE-TEXT');

  // It keeps reading by itself, until it is turned off.
  const id = randomUUID();
  writeFiles(server.env.HOME, { [claude.path(id)]: jsonl(claude.reply(id, id, 1, 1)) });
  await expect.poll(async () => clock.jump(REFRESH_MS) ?? (await api.usage.status.query()).sessions).toBe(4);
  expect(await api.usage.turnOff.mutate()).toMatchObject({ isOn: false, sessions: 4 });

  // After a restart, what was counted is still known, although its log is gone.
  await server.close();
  rmSync(join(server.env.HOME, claude.path(id)));
  const copy = randomUUID();
  writeFiles(server.env.HOME, { [claude.path(copy)]: jsonl(claude.reply(copy, id, 1, 1)) });
  const again = await TestServer.start({ ...scratch, storage: () => ({ dataDir: server.dataDir, env: server.env }) });
  expect(await again.api.usage.import.mutate({})).toMatchObject({ read: 1, sessions: 4 });
  expect((await again.api.usage.report.query({})).totals).toEqual(addTokens(report.totals, tokens(1, 1)));
});

test('after a restart in another time zone, days and titles follow it, and a log goes on where it ended', async ({
  scratch,
}) => {
  const program = await (await Program.create(scratch, { TZ: 'UTC' })).serve();
  const [gone, kept] = [randomUUID(), randomUUID()];
  const fileOf = (id) => join(program.env.HOME, claude.path(id));
  const reply = (id, input) => claude.reply(id, randomUUID(), input, 0, { timestamp: '2026-03-10T18:20:00Z' });
  const padding = { type: 'user', text: 'x'.repeat(5000) };
  const start = jsonl(padding, reply(kept, 10), padding);
  writeFiles(program.env.HOME, { [claude.path(gone)]: jsonl(reply(gone, 1)), [claude.path(kept)]: start });
  const days = async () => {
    await program.api.usage.import.mutate({});
    return (await program.api.usage.report.query({})).byDay.map(({ key, tokens }) => [key, tokens.input]);
  };
  expect(await days()).toEqual([['2026-03-10', 11]]);

  await program.kill();
  rmSync(fileOf(gone));
  // Only a reading from the start would see the changed count.
  const changed = start.replace('"input_tokens":10', '"input_tokens":90');
  writeFileSync(fileOf(kept), changed + jsonl(reply(kept, 100), { aiTitle: 'Named' }));
  program.env.TZ = 'Asia/Kathmandu';
  await program.serve();
  expect(await days()).toEqual([['2026-03-11', 111]]);
  expect((await program.api.tasks.list.query({ search: 'Named' })).items).toHaveLength(1);
});

test('an announced price applies from its day on', async ({ observe }) => {
  const costOn = async (day) => {
    const task = await observe(1e6, {
      model: 'gemini-3.8-flash',
      timestamp: `${day}T12:00:00Z`,
      usage: { output_tokens: 0 },
    });
    return (await task.get()).usage.cost.amount;
  };
  expect([await costOn('2026-12-30'), await costOn('2027-01-02')]).toEqual([0.75, 1.5]);
});

test('hundreds of sessions stay off the board, the event stream and the limits', async ({ scratch }) => {
  const server = await TestServer.start(scratch);
  const { api } = server;
  const ids = Array.from({ length: 250 }, () => randomUUID());
  writeFiles(
    server.env.HOME,
    Object.fromEntries(ids.map((id) => [claude.path(id), jsonl(claude.reply(id, id, 1, 1))])),
  );
  await api.usage.import.mutate({});
  expect((await rowsOf(server, "select * from events where payload->>'type' <> 'workflow.put'")).length).toBeLessThan(
    8,
  );

  const [task] = (await api.tasks.list.query({ observed: true })).items;
  const snapshot = await new Promise((done) =>
    server.socket(scratch).api.project.follow.subscribe({}, { onData: ({ data }) => done(data.snapshot) }),
  );
  expect([snapshot.tasks, snapshot.attention.total]).toEqual([[], 0]);
  expect((await api.tasks.list.query({ stepId: task.stepId })).items).toEqual([]);

  const [{ id: workflowId, revision, steps }] = snapshot.workflows;
  await api.workflows.update.mutate({ workflowId, revision, steps: steps.map((step) => ({ ...step, wipLimit: 1 })) });
  const ours = await TaskHandle.create(server, scratch, 'demo', { repositories: [] });
  expect((await ours.get()).awaitsSlot).toBe(false);
  await ours.do('delete');
  const other = await api.workflows.duplicate.mutate({ workflowId });
  await api.workflows.delete.mutate({ workflowId });
  expect((await api.tasks.get.query({ taskId: task.id })).workflowId).toBe(other.id);
  expect(server.loggedErrors).toEqual([]);
});

test('logs that are read on several threads count each response once, for its first session', async ({ scratch }) => {
  const { api, env } = await TestServer.start(scratch);
  const ids = Array.from({ length: 120 }, () => randomUUID());
  const own = (n) => claude.reply(ids[n], `msg_${n}`, n + 1, 0, { timestamp: at(n) });
  // Long enough that the other threads start before the first is done.
  const filler = `${JSON.stringify({ input_tokens: 0 })}\n`.repeat(5000);
  // Each odd one is a fork of the one before it.
  const logOf = (n) => (n % 2 ? jsonl(own(n - 1), own(n)) : jsonl(own(n))) + filler;
  writeFiles(env.HOME, Object.fromEntries(ids.map((id, n) => [claude.path(id), logOf(n)])));
  expect(await api.usage.import.mutate({})).toMatchObject({ read: 120, sessions: 120, malformedLines: 0 });
  const { items } = await api.tasks.list.query({ observed: true, limit: 200 });
  expect(items.map(({ usage }) => usage.tokens.input).sort((a, b) => a - b)).toEqual(ids.map((_, n) => n + 1));
});

test('an observed task cannot be moved, written to, opened or built on', async ({ observe, server, newTask }) => {
  const task = await observe();
  for (const attempt of [
    () => task.move('Done'),
    () => task.send('Hello'),
    () => task.do('cancel'),
    () => server.api.workspace.restore.mutate(task.ref),
    () => newTask({ parentId: task.id }),
    () => newTask({ after: [task.id] }),
  ])
    await expect(attempt()).rejects.toThrow('only seen in a log');
});

test('the client’s title is followed until a person renames the task; a deleted task stays deleted', async ({
  observe,
  server,
}) => {
  const task = await observe();
  await task.append({ customTitle: 'From the client' });
  expect((await task.get()).title).toBe('From the client');
  await server.api.tasks.edit.mutate({ ...task.ref, title: 'Mine' });
  await task.append({ customTitle: 'Again' });
  expect((await task.get()).title).toBe('Mine');

  const before = await server.api.usage.report.query({});
  await task.do('delete');
  await task.append(claude.reply(task.providerId, randomUUID(), 5, 5));
  const after = await server.api.usage.report.query({});
  expect(after.byTask.find(({ key }) => key === '').tokens).toEqual(tokens(105, 15));
  expect(after.totals).toEqual(addTokens(before.totals, tokens(5, 5)));
});

test('a continuation is linked and unlinked', async ({ observe, server: { api } }) => {
  const [first, second] = [await observe(100), await observe(50)];
  await expect(api.observed.link.mutate({ ...first.ref, toTaskId: first.id })).rejects.toThrow('itself');
  await api.observed.link.mutate({ ...second.ref, toTaskId: first.id });
  await second.append(claude.reply(second.providerId, randomUUID(), 1, 1));
  expect([await tokensOf(first), (await second.get()).archived]).toEqual([tokens(151, 21), true]);
  await expect(api.observed.link.mutate({ ...first.ref, toTaskId: second.id })).rejects.toThrow('archived');

  const linked = (await api.observed.list.query(first.ref)).find(({ tie }) => tie === 'linked');
  const back = await api.observed.unlink.mutate({ ...first.ref, observedId: linked.id });
  expect([back.id, back.archived, back.usage.tokens]).toEqual([second.id, false, tokens(51, 11)]);
  expect(await tokensOf(first)).toEqual(tokens(100, 10));

  await api.observed.link.mutate({ ...second.ref, toTaskId: first.id });
  await second.do('delete');
  const anew = await api.observed.unlink.mutate({ ...first.ref, observedId: linked.id });
  expect([anew.observed, anew.usage.tokens]).toEqual([true, tokens(51, 11)]);
});

test('Continue here resumes the session in its folder, and its usage counts once', async ({
  observe,
  server,
  scratch,
}) => {
  const agent = await FakeAgent.start(scratch);
  await server.api.agents.save.mutate({ id: 'claude', argv: agent.argv });
  await expect(server.api.observed.continueHere.mutate((await observe()).ref)).rejects.toThrow('/shop is gone');

  const cwd = scratch.repository();
  const task = await observe(100, { cwd });
  await Promise.all([1, 2].map(() => server.api.observed.continueHere.mutate(task.ref)));
  expect(await task.settled()).toMatchObject({ observed: false, sessions: [{ state: 'waiting_for_input' }] });
  expect(agent.paramsOf('session/resume')).toMatchObject([{ sessionId: task.providerId, cwd }]);
  expect(agent.prompts).toEqual([]);

  await task.send('Go on');
  (await agent.nextTurn()).say('Done').end();
  expect((await task.settled()).step).toBe('Review');
  await task.append(claude.reply(task.providerId, randomUUID(), 1, 1));
  expect((await task.get()).usage).toMatchObject({ tokens: tokens(101, 11), basis: 'logs', sessionsWithoutFigures: 0 });
  await task.do('archive');
});

async function chatWithFigures({ server, agent, newTask }, fields) {
  const task = await newTask(fields);
  const turn = await agent.nextTurn();
  turn.end();
  await task.settled();
  const usage = JSON.stringify({ tokens: tokens(7, 7), cost: null });
  await rowsOf(server, `update sessions set usage = '${usage}' where task_id = '${task.id}'`);
  const log = () =>
    writeFiles(server.env.HOME, {
      [claude.path(turn.sessionId)]: jsonl(claude.reply(turn.sessionId, turn.sessionId, 1e6, 0)),
    });
  return { task, log };
}

test('our own chat joins its log and counts once; until then the agent’s figures stand in', async ({
  server,
  agent,
  newTask,
}) => {
  const { api } = server;
  const before = await api.usage.report.query({});
  const { task, log } = await chatWithFigures(
    { server, agent, newTask },
    { checks: [{ kind: 'command', argv: ['true'] }] },
  );
  expect((await task.get()).usage).toMatchObject({ tokens: tokens(7, 7), basis: 'agent_reported', cost: null });
  await task.move('Done');
  await task.settled();
  expect((await api.usage.report.query({})).verified).toMatchObject({ tasks: 1, priced: 0, costPerTask: null });

  log();
  await api.usage.import.mutate({});
  expect((await task.receipt()).usage).toMatchObject({ tokens: tokens(1e6, 0), basis: 'logs', costBasis: 'estimate' });
  const after = await api.usage.report.query({});
  expect([after.tasks, after.totals]).toEqual([before.tasks + 1, addTokens(before.totals, tokens(1e6, 0))]);
  expect(after.verified).toEqual({ tasks: 1, priced: 1, costPerTask: 4, costBasis: 'estimate' });
});

test('another project’s chat does not become an observed task', async ({ server, agent, newTask }) => {
  const { log } = await chatWithFigures({ server, agent, newTask });
  const { api } = await claimOwner(server).then(() => outsider(server, 'Neighbour'));
  const count = async () => (await api.usage.import.mutate({}).then(() => api.tasks.list.query({}))).items.length;
  const before = await count();
  log();
  expect(await count()).toBe(before);
  await api.usage.turnOff.mutate();
  await server.api.usage.import.mutate({});
});

test('a log that two chats could have written counts for neither, and once in the total', async ({
  server,
  agent,
  newTask,
}) => {
  const usual = agent.handlers['session/new'];
  const sessionId = randomUUID();
  agent.handlers['session/new'] = () => ({ ...usual(), sessionId });
  const before = await server.api.usage.report.query({});
  const first = await chatWithFigures({ server, agent, newTask });
  first.log();
  await server.api.usage.import.mutate({});
  const second = await chatWithFigures({ server, agent, newTask });
  for (const { task } of [first, second]) expect((await task.get()).usage.basis).toBe('agent_reported');
  expect((await server.api.usage.report.query({})).totals).toEqual(addTokens(before.totals, tokens(1e6, 0)));
});

test('an unknown model is unpriced until the owner prices it, and the CSV keeps text as text', async ({
  observe,
  server,
}) => {
  const model = '=HYPERLINK("x")';
  const task = await observe(2e6, { model, timestamp: at(0, 20) });
  expect((await task.get()).usage).toMatchObject({ cost: null, costBasis: 'unpriced', unpricedTokens: 2_000_010 });
  await server.api.usage.savePrice.mutate({ model, price: tokens(3, 0) });
  expect((await task.get()).usage).toMatchObject({ cost: { amount: 6 }, costBasis: 'estimate', unpricedTokens: 0 });

  await task.append({ customTitle: '@SUM(A1), "b"' });
  const reply = await fetch(`${server.url}/v1/usage.csv?from=2026-03-19&to=2026-03-21`, { headers: server.headers });
  expect((await reply.text()).split('\n')[1].slice(11)).toBe(
    `${task.id},"'@SUM(A1), ""b""",Claude Code,"'=HYPERLINK(""x"")",2000000,0,0,10,6.000000,USD,estimate,logs,false,false,,`,
  );
  await server.api.usage.savePrice.mutate({ model, price: null });
  expect((await task.get()).usage.cost).toBeNull();
});

test('a cache that lasts an hour has its own price', async ({ observe }) => {
  const usage = {
    output_tokens: 0,
    cache_creation_input_tokens: 3e6,
    cache_creation: { ephemeral_1h_input_tokens: 1e6 },
  };
  expect((await (await observe(0, { usage })).get()).usage.cost.amount).toBe(2 * 5 + 8);
});

test('an outside session records through MCP, as a claim that moves nothing', async ({ observe, server }) => {
  const task = await observe();
  const headers = [{ name: 'authorization', value: server.headers.authorization }];
  const tools = await connectTools({ url: `${server.url}/mcp`, headers });
  const call = async (name, fields) =>
    (await tools.callTool({ name, arguments: { client: 'claude', session: task.providerId, ...fields } }))
      .structuredContent;
  await call('record_section', { status: 'blocked', summary: 'Stuck', next_step: 'Get a key', owner: 'Ada' });
  expect(await call('record_check', { name: 'tests', status: 'passed' })).toMatchObject({ data: { taskId: task.id } });
  expect(await call('record_check', { name: 'tests', status: 'passed', session: '' })).toMatchObject({
    code: 'validation',
  });
  await tools.close();
  expect(await task.receipt()).toMatchObject({
    state: 'in_progress',
    axes: { outcome: 'reported' },
    next_step: { owner: 'Ada' },
    evidence: [{ source: 'claimed', by: { name: 'Claude Code' } }, { kind: 'section' }],
  });
});

test('a contract takes an observed task over, in the workspace that it names', async ({
  observe,
  server: { api },
  scratch,
}) => {
  const task = await observe();
  await api.agents.save.mutate({ id: 'plain', argv: ['true'] });
  const terms = { ...task.ref, objective: 'Look', agentId: 'plain', envelope: { mutation_mode: 'read_only' } };
  await expect(api.control.plan.mutate(terms)).rejects.toThrow('no workspace of its own');
  await api.control.registerWorkspace.mutate({ workspaceId: 'shop', root: scratch.repository() });
  await api.control.plan.mutate({ ...terms, workspaceId: 'shop' });
  expect(await task.get()).toMatchObject({ observed: false, usage: { tokens: tokens(100, 10) } });
});
