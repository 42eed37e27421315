import { sql } from 'drizzle-orm';
import { expect } from 'vitest';
import { createApp } from '@/server/api/http/app';
import { coordinatorTools } from '@/server/api/mcp/coordinator-tools';
import { sessionTools } from '@/server/api/mcp/session-tools';
import { appRouter } from '@/server/api/trpc/router';
import { bearer, failureOf } from '../support/clients.js';
import { RegisteredFolder } from '../support/contracts.js';
import { entryPointsOf } from '../support/entry-points.js';
import { offerOptions } from '../support/offering-agent.js';
import { test } from '../support/runs.js';
import { claimOwner, inProject, invite, outsider } from '../support/team.js';

/** In every name and text of the project, and in no input. */
const OURS = 'OURS';
const RANKS = ['viewer', 'member', 'owner'];
/** Guards, and the two routes beneath which each procedure and tool is a door of its own. */
const CARRIERS = [
  ...['', '/auth', '/files', '/workspace-file', '/mcp', '/api/control', '/v1', '/metrics'].map(
    (group) => `ALL ${group}/*`,
  ),
  ...['ALL /trpc/*', 'POST /mcp', 'ALL /mcp'],
];

async function request(server, headers, method, path, { query, body, type = 'application/json' } = {}) {
  const response = await fetch(`${server.url}${path}?${new URLSearchParams(query)}`, {
    method,
    headers: { ...headers, 'content-type': type, accept: 'application/json, text/event-stream' },
    body: body && JSON.stringify(body),
  });
  const text = await response.text();
  // A subscription's refusal comes as an event, under status 200.
  const trpcCode = text.match(/"appCode":"(\w+)"/)?.[1];
  return { code: trpcCode ?? (response.ok ? 'ok' : JSON.parse(text).error.code), text };
}

const mcp = (server, headers, method, params) =>
  request(server, headers, 'POST', '/mcp', { body: { jsonrpc: '2.0', id: 1, method, params } });

const knockers = {
  route({ server, headers }, { name, input }) {
    const [method, path] = name.split(' ');
    return request(server, headers, method, input.path ?? path, input);
  },
  async tool({ server, headers }, { name, input }) {
    const reply = await mcp(server, headers, 'tools/call', { name, arguments: input });
    return reply.code === 'ok'
      ? { ...reply, code: JSON.parse(reply.text).result.structuredContent.code ?? 'ok' }
      : reply;
  },
  procedure({ server, headers, socket }, { name, input }) {
    const { type } = appRouter._def.procedures[name]._def;
    const query = input && { input: JSON.stringify(input) };
    if (type === 'mutation') return request(server, headers, 'POST', `/trpc/${name}`, { body: input });
    if (type === 'query') return request(server, headers, 'GET', `/trpc/${name}`, { query });
    // Those who get no socket can still ask for a subscription over HTTP.
    if (!socket) return request(server, headers, 'GET', `/trpc/${name}`, { query });
    const [group, member] = name.split('.');
    return new Promise((resolve) => {
      const subscription = socket[group][member].subscribe(input, {
        onData: (frame) => resolve({ code: 'ok', text: JSON.stringify(frame) }) ?? subscription.unsubscribe(),
        onError: (error) => resolve({ code: error.data.appCode, text: error.message }),
      });
    });
  },
};

/** Every row of one project. */
async function contentsOf({ services: { db, searchIndexer } }, projectId) {
  // The search index follows the messages by itself.
  await expect.poll(() => searchIndexer.catchUp()).toBe(true);
  const tables = await db.execute(
    sql`select table_name from information_schema.columns where column_name = 'project_id' and table_schema = 'public' order by 1`,
  );
  const rows = [];
  for (const { table_name: name } of tables) {
    rows.push(
      ...(await db.execute(
        sql`select t::text as row from ${sql.identifier(name)} t where project_id = ${projectId} order by 1`,
      )),
    );
  }
  return rows;
}

async function furnish({ server, scratch, agent, newTask, schedule }) {
  const { api } = server;
  offerOptions(agent);
  const owner = await claimOwner(server);
  const path = scratch.repository();
  const checks = [{ kind: 'command', name: OURS, argv: ['echo', OURS] }];
  const task = await newTask({ title: OURS, prompt: OURS, repositories: [{ path }], checks });
  (await agent.nextTurn()).say(OURS).end();
  await task.settled();
  await task.proof('run');
  const { sessions, repositories, workflowId } = await task.settled();
  const scheduled = await schedule({ [OURS]: [] }, { name: OURS });
  (await agent.nextTurn()).say(OURS).end();
  const run = await scheduled.reaches('succeeded');
  await api.tasks.wait.query({ taskId: scheduled.id });
  const attempt = await (await RegisteredFolder.register(server, scratch.folder())).planScript('true', {
    objective: OURS,
  });
  const upload = { query: { ...task.ref, name: 'a.png' }, body: OURS, type: 'image/png' };
  const receipt = await task.receipt();
  await api.workspace.changes.query(task.ref);
  await task.settled();
  return {
    path,
    serverUrl: server.url,
    workflowId,
    taskId: task.id,
    sessionId: sessions[0].id,
    repositoryId: repositories[0].id,
    agentId: agent.id,
    scheduleId: scheduled.id,
    runId: run.id,
    attemptId: attempt.id,
    projectId: owner.project.id,
    checkId: receipt.checks[0].check.id,
    evidenceId: receipt.checks[0].result.id,
    fileId: JSON.parse((await request(server, server.headers, 'POST', '/files', upload)).text).id,
    deviceId: (await owner.api.account.devices.query())[0].id,
    tokenId: (await api.personalTokens.create.mutate({ name: OURS })).id,
    ciTokenId: (await api.ciTokens.create.mutate({ name: OURS })).id,
    invitationId: (await api.team.invite.mutate({ role: 'member', note: OURS })).id,
    teammateId: (await invite(server, OURS, 'member')).id,
  };
}

async function existingEntryPoints(server) {
  const { services } = server;
  const handlers = createApp(services).routes.map(({ method, path }) => `${method} ${path}`);
  const operator = JSON.parse((await mcp(server, server.headers, 'tools/list')).text).result.tools;
  const tools = [...operator, ...sessionTools(services, {}), ...coordinatorTools({})];
  return new Set([
    ...handlers.filter((route) => !CARRIERS.includes(route)).map((route) => `route ${route}`),
    ...tools.map(({ name }) => `tool ${name}`),
    ...Object.keys(appRouter._def.procedures).map((name) => `procedure ${name}`),
  ]);
}

test('every door is listed, and lets in only whom it should', { timeout: 300_000 }, async ({
  server,
  scratch,
  agent,
  newTask,
  schedule,
}) => {
  const ours = await furnish({ server, scratch, agent, newTask, schedule });
  // Some doors start a turn, and others wait for its end.
  agent.handlers['session/prompt'] = () => ({ stopReason: 'end_turn' });
  const doors = entryPointsOf(ours);
  expect(new Set(doors.map(({ kind, name }) => `${kind} ${name}`))).toEqual(await existingEntryPoints(server));

  const connect = ({ headers }) => ({ server, headers, socket: server.socket(scratch, headers).api });
  const [viewer, member] = [await invite(server, 'Viewer', 'viewer'), await invite(server, 'Member', 'member')].map(
    connect,
  );
  const other = connect(await outsider(server, 'Other'));
  const guarded = doors.filter(({ needs }) => needs !== 'open');
  const within = (role) => guarded.filter(({ needs }) => RANKS.slice(0, RANKS.indexOf(role) + 1).includes(needs));
  const beyond = (role) => guarded.filter((door) => !within(role).includes(door));

  /** The doors that answer otherwise than they should, each with its answer. */
  async function surprises(caller, some, isExpected) {
    const found = [];
    for (const door of some) {
      const { code, text } = await knockers[door.kind](caller, door);
      if (!isExpected(code, door, text)) found.push(`${door.name}: ${code} ${text.slice(0, 200)}`);
    }
    return found;
  }
  const isRefused = (code, { needs }) => code === (needs === 'agent' ? 'not_found' : 'forbidden');
  const idsOfOurs = Object.values(ours).filter((value) => value !== ours.path);
  const namesOurs = ({ input }) => idsOfOurs.some((id) => JSON.stringify(input ?? '').includes(`${id}"`));
  const filters = ['project.me', 'tasks.list', 'tasks.moveMany', 'runs.list', 'task_run_list', 'schedules.affectedBy'];

  const ci = connect({ headers: bearer((await server.api.ciTokens.create.mutate({ name: 'CI' })).token) });
  const removed = await invite(server, 'Removed', 'owner');
  await server.api.team.remove.mutate({ person: removed.id });

  const before = await contentsOf(server, ours.projectId);
  const stranger = { server, headers: {} };
  const intruder = { server, headers: { ...other.headers, ...inProject(ours.projectId) } };
  expect({
    strangerAtPublicEntryPoints: await surprises(
      stranger,
      doors.filter(({ needs }) => needs === 'open'),
      (code, _, text) => ['ok', 'unauthorized', 'not_found'].includes(code) && !text.includes(OURS),
    ),
    stranger: await surprises(stranger, guarded, (code) => code === 'unauthorized'),
    namingOurProject: await surprises(intruder, guarded, (code) => code === 'not_found'),
    fromTheirProject: await surprises(
      other,
      guarded,
      (code, door, text) =>
        code !== 'internal' &&
        !text.includes(OURS) &&
        (code !== 'ok' || !namesOurs(door) || filters.includes(door.name)),
    ),
    removed: await surprises({ ...removed, server }, guarded, (code) => code === 'forbidden'),
    ci: await surprises(
      ci,
      guarded.filter(({ needs }) => needs !== 'ci'),
      (code) => code === 'forbidden',
    ),
    viewer: await surprises(viewer, beyond('viewer'), isRefused),
    member: await surprises(member, beyond('member'), isRefused),
  }).toEqual({
    strangerAtPublicEntryPoints: [],
    stranger: [],
    namingOurProject: [],
    fromTheirProject: [],
    removed: [],
    ci: [],
    viewer: [],
    member: [],
  });
  expect(await contentsOf(server, ours.projectId)).toEqual(before);

  const isLetIn = (code) => ['ok', 'not_found', 'conflict', 'precondition', 'unavailable'].includes(code);
  expect({
    viewer: await surprises(viewer, within('viewer'), isLetIn),
    member: await surprises(member, within('member'), isLetIn),
  }).toEqual({ viewer: [], member: [] });
  expect((await failureOf(server.api.tasks.get.query({ taskId: ours.taskId }))).code).toBe('not_found');
});
