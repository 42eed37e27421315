import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { connectTools } from '../support/clients.js';
import { programPath } from '../support/program.js';
import { DIAMOND, graph, planOf, test } from '../support/runs.js';

async function operator(server, scratch, transport, cwd) {
  const { token } = await server.api.personalTokens.create.mutate({ name: 'My agent' });
  const client = await connectTools(
    transport === 'http'
      ? { url: `${server.url}/mcp`, headers: [{ name: 'authorization', value: `Bearer ${token}` }] }
      : { command: process.execPath, args: [programPath, 'mcp', '--data-dir', server.dataDir], env: [], cwd },
  );
  scratch.cleanups.push(() => client.close());
  async function call(name, input) {
    const { structuredContent: reply, content, isError } = await client.callTool({ name, arguments: input });
    expect([JSON.parse(content[0].text), isError]).toEqual([reply, !reply.ok]);
    return reply;
  }
  return { client, call };
}

test.for(['http', 'stdio'])(
  'over %s, a diamond runs its middle together, asks, takes one reply and succeeds',
  { tags: 'postgres' },
  async (transport, { server, scratch, agent, boss }) => {
    const workspace = scratch.repository();
    const { call } = await operator(server, scratch, transport, workspace);
    const plan = planOf(transport === 'http' ? workspace : undefined, graph(agent.id, DIAMOND), {
      coordinator: boss.id,
    });
    const { data: task } = await call('task_create', plan);
    expect(task).toMatchObject({ workspace, status: 'completed' });
    const [{ id: runId }] = (await call('task_run_list', { taskId: task.id })).data.items;

    const first = await boss.nextTurn();
    const accept = async (coordinator, nodeId) => {
      const { turn, output } = (await coordinator.tool('read_turn', { nodeId })).data;
      return coordinator.tool('accept_delivery', { nodeId, turn, result: output, reason: 'Good' });
    };
    expect((await first.tool('converse', { nodeId: 'fix' })).code).toBe('precondition');
    await first.tool('converse', { nodeId: 'audit' });
    (await agent.nextTurn()).say('Two faults').end();
    const { resultFile } = (await accept(first, 'audit')).data;
    for (const nodeId of ['fix', 'document']) await first.tool('converse', { nodeId });
    const middle = [await agent.nextTurn(), await agent.nextTurn()];
    expect((await call('service_status')).data).toMatchObject({
      activeTaskRunIds: [runId],
      activeNodeRunIds: [expect.any(String), expect.any(String)],
    });
    expect((await first.tool('request_input', { question: 'Too early?' })).code).toBe('precondition');
    for (const turn of middle) {
      expect(turn.prompt).toEqual([{ type: 'text', text: expect.stringContaining(resultFile) }]);
      expect(turn.peer.cwd).not.toBe(workspace);
      turn.say('Done').end();
    }
    for (const nodeId of ['fix', 'document']) await accept(first, nodeId);
    const { id: questionId } = (await first.tool('request_input', { question: 'Long or short?' })).data;
    first.end();

    expect((await call('task_run_get', { id: runId })).data).toMatchObject({
      status: 'waiting_input',
      questions: [{ id: questionId, sessionExpiresAt: null }],
    });
    const reply = (answer, requestKey = 'key') => call('task_run_reply', { runId, questionId, requestKey, answer });
    expect((await Promise.all([reply('Short'), reply(' Short\n')])).map(({ ok }) => ok)).toEqual([true, true]);
    expect([(await reply('Long')).code, (await reply('Short', 'other')).code]).toEqual(['conflict', 'conflict']);

    const second = await boss.nextTurn();
    expect([second.text.includes('Short'), (await first.tool('inspect_run', {})).code]).toEqual([true, 'conflict']);
    await second.tool('converse', { nodeId: 'summarise' });
    (await agent.nextTurn()).say('All well').end();
    await accept(second, 'summarise');
    await second.tool('finish_run', { summary: 'Fixed and documented' });
    second.end();

    const { data: run } = await reply('Short');
    expect(run).toMatchObject({ status: 'succeeded', summary: 'Fixed and documented', skippedCount: 0 });
    expect(run.nodes.map((node) => readFileSync(node.resultFile, 'utf8'))).toEqual([
      'Two faults',
      'Done',
      'Done',
      'All well',
    ]);
    expect([boss.turns.length, agent.turns.length]).toEqual([2, 4]);
    expect((await call('task_create', plan)).data.id).toBe(task.id);
    expect((await call('task_run_cancel', { id: runId })).data.status).toBe('succeeded');
    expect(await server.api.tasks.wait.query({ taskId: task.id })).toMatchObject({
      state: 'blocked',
      pendingMove: { reason: 'sign_off' },
    });
  },
);

test('bad input gets the right code and names its field, and nothing is stored', async ({ server, scratch, agent }) => {
  const { call } = await operator(server, scratch, 'http');
  const workspace = scratch.folder();
  const inAnHour = new Date(server.clock.now().getTime() + 3_600_000).toISOString();
  const good = planOf(workspace, graph(agent.id, { a: [] }), { schedule: { type: 'once', at: inAnHour } });
  const { data: task } = await call('task_create', good);
  const before = await server.api.tasks.list.query({});
  const nodes = (shape) => ({ nodes: graph(agent.id, shape) });
  const cron = (expression, timezone) => ({ schedule: { type: 'cron', expression, timezone } });
  for (const [change, message, code = 'validation'] of [
    [nodes({ a: ['c'], b: ['a'], c: ['b'] }), 'cycle: a → c → b → a'],
    [nodes({ a: ['ghost'] }), 'nodes.0.dependsOn: "a" depends on "ghost"'],
    [nodes({ a: [], b: ['a', 'a'] }), '"a" twice'],
    [{ nodes: [...good.nodes, ...good.nodes] }, 'nodes.1.id'],
    [{ nodes: graph('nobody', { a: [] }) }, 'nodes.0.executorId'],
    [{ nodes: graph(agent.id, { a: [] }, { colour: 'red' }) }, 'colour'],
    [
      { nodes: graph(agent.id, { a: [] }, { checks: [{ kind: 'external', name: 'CI' }] }) },
      'nodes.0.checks: a node cannot wait for CI',
    ],
    [{ priority: 1 }, 'priority'],
    [{ schedule: { type: 'once', at: '2099-01-01T09:00:00' } }, 'schedule.at: must be an ISO 8601 time with a zone'],
    [{ schedule: { type: 'once', at: '2001-01-01T09:00:00+02:00' } }, 'schedule.at: must be in the future'],
    [{ schedule: { type: 'interval', startAt: inAnHour, seconds: 59 } }, 'schedule.seconds'],
    [cron('61 * * * *', 'UTC'), 'schedule.expression'],
    [cron('* * * * * *', 'UTC'), 'schedule.expression'],
    [cron('0 2 * * *', 'Mars/Olympus'), 'schedule.timezone'],
    [{ expiresAt: inAnHour }, 'expiresAt'],
    [{ workspace: 'relative' }, 'workspace'],
    [{ workspace: undefined }, 'workspace'],
    [{ workspace: join(workspace, 'missing') }, 'workspace'],
    [{ checks: [[]] }, 'checks.0'],
    [{ requestKey: good.requestKey, name: 'Another' }, 'requestKey', 'conflict'],
  ]) {
    expect(await call('task_create', { ...good, requestKey: 'new', ...change })).toEqual({
      ok: false,
      code,
      error: expect.stringContaining(message),
    });
  }
  expect(await server.api.tasks.list.query({})).toEqual(before);

  symlinkSync(workspace, join(scratch.root, 'link'));
  expect((await call('task_create', { ...good, workspace: join(scratch.root, 'link'), maxSteps: 40 })).data.id).toBe(
    task.id,
  );
  expect((await call('task_run_list', { taskId: 'unknown' })).data).toEqual({ items: [], next: null });
  expect((await call('task_get', { id: 'unknown' })).code).toBe('not_found');
  expect((await call('task_update', { id: task.id, action: 'cancel' })).data.status).toBe('cancelled');
  expect((await call('task_update', { id: task.id, action: 'resume' })).code).toBe('precondition');
});

test('every tool describes its fields, and the board’s give no sign-off', async ({ server, scratch, agent }) => {
  const { client, call } = await operator(server, scratch, 'http');
  const undescribed = (await client.listTools()).tools.flatMap(({ name, inputSchema }) =>
    Object.entries(inputSchema.properties).flatMap(([field, { description }]) =>
      description ? [] : `${name}.${field}`,
    ),
  );
  expect(undescribed).toEqual([]);
  expect((await call('executor_list')).data.executors).toContainEqual(
    expect.objectContaining({ id: agent.id, state: 'ready' }),
  );

  await call('workflow_step_update', {
    workflow: 'standard',
    step: 'In progress',
    changes: { prompt: 'Briefly: {{task_prompt}}' },
  });
  expect((await call('workflow_list')).data.items[0].steps.at(-1).completeTaskOnEnter).toBe(true);
  const { id } = (await call('board_task_create', { title: 'By MCP', prompt: 'Do it', agentId: agent.id })).data;
  (await agent.nextTurn()).end();
  await call('board_task_message', { id, text: 'More' });
  (await agent.nextTurn()).end();
  await server.api.tasks.wait.query({ taskId: id });
  expect(agent.prompts).toEqual(['Briefly: Do it', 'More']);
  expect((await call('board_task_move', { id, step: 'Done' })).data).toMatchObject({
    state: 'blocked',
    pendingMove: { reason: 'sign_off' },
  });
  expect((await call('receipt_get', { id })).data.task_id).toBe(id);
  expect((await call('board_task_list', { search: 'By MCP' })).data.items).toMatchObject([{ id }]);
});
