import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { eq } from 'drizzle-orm';
import { expect } from 'vitest';
import { limits } from '@/domain/limits';
import { processTable } from '@/host/process/process-table';
import { appRouter } from '@/server/api/trpc/router';
import { contractAttempts } from '@/server/db/schema/control';
import { processes } from '@/server/db/schema/processes';
import { saveSettings } from '@/server/team/projects';
import { apiClient, bearer, failureOf } from '../support/clients.js';
import { RegisteredFolder, WRITE } from '../support/contracts.js';
import { test as base } from '../support/harness.js';
import { commitAll, git, writeFiles } from '../support/scratch.js';

const test = base.extend({
  site: async ({ server, scratch, agent: _logIsClean }, use) =>
    use(await RegisteredFolder.register(server, scratch.repository())),
});

const HANGS = 'echo $$; exec sleep 600';
const codeOf = async (call) => (await failureOf(call))?.code;
const isAlive = async (pid) => (await processTable.inspect(Number(pid))) !== null;

test('planning freezes and starts nothing; a launch runs in place with the objective as input', async ({ site }) => {
  const planned = await site.planScript('cat; echo; pwd; echo "[$DATABASE_URL]"');
  const commit = git(site.root, 'rev-parse', 'HEAD');
  expect(planned).toMatchObject({
    mode: 'read_only',
    stage: 'planned',
    git: [{ commit, branch: 'main', dirty: false }],
  });
  expect(await site.task(planned)).toMatchObject({ execution: null, control: 'ready', sessions: [] });

  expect(await site.run(planned)).toMatchObject({ ending: 'succeeded', execution: 'finished', exitCode: 0 });
  expect((await site.read('details', planned)).output).toBe(`Look around\n${site.root}\n[]\n`);
  expect(await site.task(planned)).toMatchObject({ execution: 'finished', outcome: 'unknown', state: 'in_progress' });
  expect(await codeOf(site.launch(planned))).toBe('conflict');
});

test('cancelling an attempt ends the set-up that its launch waits for', async ({ site, server, scratch, newTask }) => {
  const path = scratch.repository();
  const pidFile = join(scratch.folder(), 'pid');
  await server.api.project.saveRepository.mutate({ path, setupCommand: `echo $$ > ${pidFile}; exec sleep 777` });
  const task = await newTask({ step: 'Backlog', repositories: [{ path }] });
  const planned = await site.planScript('true', { taskId: task.id, workspaceId: undefined });
  const launch = failureOf(site.launch(planned));
  await expect.poll(() => readFileSync(pidFile, 'utf8')).toMatch(/\d\n/);
  await site.do('cancel', { id: planned.id });
  expect((await launch).code).toBe('conflict');
  await expect.poll(() => isAlive(readFileSync(pidFile, 'utf8'))).toBe(false);
});

test('a failure needs a person until a retry succeeds, and a contract is retried once', { tags: 'postgres' }, async ({
  site,
  server,
}) => {
  const first = await site.planScript('test -e ready');
  const attention = async () =>
    (await server.api.attention.page.query({ limit: 50 })).items.find((item) => item.task_id === first.taskId)
      ?.attention.kind;
  expect(await codeOf(site.do('retry', first))).toBe('precondition');
  expect(await site.run(first)).toMatchObject({ ending: 'failed', exitCode: 1, control: 'ready' });
  expect(await attention()).toBe('failed_step');

  writeFiles(site.root, { ready: '' });
  const retries = await Promise.allSettled([site.do('retry', first), site.do('retry', first)]);
  expect(retries.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
  expect(await site.run({ id: first.contractId })).toMatchObject({ number: 2, ending: 'succeeded' });
  expect(await attention()).toBeUndefined();
});

test.for(['repository', 'folder'])(
  'a read-only command that changes a %s is a finding',
  async (kind, { server, scratch }) => {
    const site = await RegisteredFolder.register(server, scratch[kind]());
    const attempt = await site.run(await site.planScript('echo x > made.txt'));
    expect(attempt).toMatchObject({ ending: 'read_only_changed', execution: 'finished', control: 'ready' });
    expect((await site.task(attempt)).outcome).toBe('finding');
    const { findings } = await server.api.proof.receipt.query({ taskId: attempt.taskId });
    expect(findings).toMatchObject([{ cause: 'read_only_changed', subject: 'made.txt' }]);
  },
);

test('on a board task it uses that task’s workspace, and its checks run when it ends', async ({ site, newTask }) => {
  const task = await newTask({ step: 'Backlog', checks: [{ kind: 'file', path: 'made.txt' }] });
  const attempt = await site.planScript('echo x > made.txt', { ...WRITE, taskId: task.id, workspaceId: undefined });
  await site.launch(await site.approve(attempt));
  const { outcome, execution, workspace } = await task.settled();
  expect([outcome, execution]).toEqual(['verified', 'finished']);
  expect(existsSync(join(workspace.paths[0], 'made.txt'))).toBe(true);
});

test('an approval is consumed once, and its attempt runs once, under a race', { tags: 'postgres' }, async ({
  site,
}) => {
  const attempt = await site.planScript('echo ran >> runs', WRITE);
  expect(await codeOf(site.launch(attempt))).toBe('precondition');
  const { approval } = await site.do('requestApproval', attempt);
  expect((await site.task(attempt)).control).toBe('awaiting_approval');
  expect(await codeOf(site.launch(attempt))).toBe('precondition');

  const race = async (call) => (await Promise.all(Array.from({ length: 6 }, () => codeOf(call())))).sort();
  const oneWinner = [...Array(5).fill('conflict'), undefined];
  expect(await race(() => site.do('decideApproval', { id: approval.id, decision: 'approve' }))).toEqual(oneWinner);
  expect((await site.task(attempt)).control).toBe('ready');
  expect(await race(() => site.launch(attempt))).toEqual(oneWinner);
  await site.ended(attempt);
  expect(readFileSync(join(site.root, 'runs'), 'utf8')).toBe('ran\n');
  expect(await site.actions(attempt)).toEqual(['plan', 'request', 'approve', 'consume', 'launch', 'end', 'finish']);
  expect(await codeOf(site.launch(await site.do('retry', attempt)))).toBe('precondition');
});

test('a request key repeats nothing, and a stale revision is refused', { tags: 'postgres' }, async ({ site }) => {
  const attempt = await site.approve(await site.planScript('echo ran >> runs', WRITE));
  expect(await codeOf(site.launch(attempt, { expectedRevision: 1 }))).toBe('conflict');
  const launch = () => site.launch(attempt, { expectedRevision: attempt.revision, requestKey: attempt.id });
  await Promise.all([launch(), launch()]);
  await site.ended(attempt);
  expect(await launch()).toMatchObject({ ending: 'succeeded' });
  expect(readFileSync(join(site.root, 'runs'), 'utf8')).toBe('ran\n');
});

test('a rejection holds the attempt for good, and its retry must ask again', async ({ site }) => {
  const attempt = await site.do('requestApproval', await site.planScript('true'));
  await site.do('decideApproval', { id: attempt.id, decision: 'reject' });
  expect((await site.task(attempt)).control).toBe('policy_hold');
  expect(await codeOf(site.launch(attempt))).toBe('precondition');
  expect(await codeOf(site.do('decideApproval', { id: attempt.id, decision: 'approve' }))).toBe('conflict');
  expect(await codeOf(site.do('requestApproval', attempt))).toBe('conflict');
  expect(await site.do('retry', attempt)).toMatchObject({ approvalState: 'needed', control: 'ready' });
});

test('an approval expires, decided or not', async ({ site, server }) => {
  const given = await site.approve(await site.planScript('true', WRITE));
  const open = await site.do('requestApproval', await site.planScript('true', WRITE));
  expect(await server.api.control.openApprovals.query()).toMatchObject([{ id: open.id }]);
  server.clock.jump(limits.usualApprovalSeconds * 1000);
  expect((await failureOf(site.launch(given))).message).toContain('expired');
  await expect.poll(() => server.api.control.openApprovals.query()).toEqual([]);

  const again = await site.do('requestApproval', open);
  expect(await codeOf(site.do('decideApproval', { id: open.approval.id, decision: 'approve' }))).toBe('conflict');
  expect(await site.do('cancel', again)).toMatchObject({ execution: 'cancelled', approval: { status: 'withdrawn' } });
});

test('a project may take approvals from a browser only', async ({ site, server }) => {
  const attempt = await site.do('requestApproval', await site.planScript('true', WRITE));
  const { authenticator, control } = server.services;
  const person = await authenticator.identify({ bearer: authenticator.localToken });
  await server.api.project.saveSettings.mutate({ decidesInBrowserOnly: true });
  const decision = { id: attempt.id, decision: 'approve', note: '' };
  const refusal = await codeOf(site.do('decideApproval', decision));
  const { approval } = await control.commands.decideApproval({ ...person, channel: 'browser' }, decision);
  await saveSettings(server.services.log, { ...person, channel: 'browser' }, { decidesInBrowserOnly: false });
  expect([refusal, approval.channel]).toEqual(['forbidden', 'browser']);
});

test('preflight refuses an agent whose revision changed, and a retry freezes the new one', async ({
  site,
  server,
  agent,
}) => {
  const command = await site.planScript('touch ran');
  const acp = await site.plan(agent.id);
  await site.do('registerAgent', { agentId: command.agent.id, argv: ['true'] });
  await server.api.agents.save.mutate({ id: agent.id, model: 'large' });
  for (const attempt of [command, acp]) {
    expect((await failureOf(site.launch(attempt))).message).toContain('The agent was changed');
    expect(await site.task(attempt)).toMatchObject({ control: 'control_failure', execution: null, sessions: [] });
  }
  expect(existsSync(join(site.root, 'ran'))).toBe(false);
  expect(await site.run(await site.do('retry', command))).toMatchObject({
    ending: 'succeeded',
    agent: { revision: 2 },
  });
});

test('preflight refuses a directory that is gone, or at another commit than was approved', async ({ site }) => {
  const approved = await site.approve(await site.planScript('true', WRITE));
  const reader = await site.planScript('true');
  writeFiles(site.root, { new: '' });
  commitAll(site.root);
  await failureOf(site.launch(approved));
  rmSync(site.root, { recursive: true });
  await failureOf(site.launch(reader));
  for (const attempt of [approved, reader])
    expect((await site.read('attempt', attempt)).ending).toBe('workspace_changed');
});

test('cancelling ends the process, and a writer waits for a reader in its directory', async ({ site }) => {
  const reader = await site.launch(await site.planScript(HANGS));
  const pid = await site.firstLine(reader);
  const writer = await site.approve(await site.planScript('true', WRITE));
  expect(await codeOf(site.launch(writer))).toBe('conflict');
  expect(await site.do('reconcile')).toEqual({ lost: [] });
  expect(await site.ended(await site.do('cancel', reader))).toMatchObject({ execution: 'cancelled', exitCode: null });
  expect(await isAlive(pid)).toBe(false);
  expect((await site.run(writer)).ending).toBe('succeeded');
});

test.for(['cancel', 'archive', 'delete'])('to %s the task ends its command', async (command, { site, server }) => {
  const attempt = await site.launch(await site.planScript(HANGS));
  const pid = await site.firstLine(attempt);
  await server.api.tasks[command].mutate({ taskId: attempt.taskId });
  await expect.poll(() => isAlive(pid)).toBe(false);
});

test('a command is held to its wall clock, and its other budgets are shown as unenforceable', async ({
  site,
  server,
}) => {
  const attempt = await site.launch(await site.planScript(HANGS, { budget: { wallClockSeconds: 600, tokens: 5 } }));
  await site.firstLine(attempt);
  server.clock.jump(600_000);
  expect(await site.ended(attempt)).toMatchObject({
    ending: 'budget',
    exhausted: 'wallClockSeconds',
    budgets: [{ name: 'tokens', status: 'unenforceable' }, { status: 'exhausted' }],
  });
});

test('an exit that nobody saw is lost', async ({ site, server }) => {
  const killed = await site.run(await site.planScript('kill -s KILL 0'));
  expect(killed).toMatchObject({ execution: 'lost', control: 'control_failure' });

  const stray = await site.planScript('true');
  const running = { stage: 'running', startedAt: server.clock.now() };
  await server.services.db.update(contractAttempts).set(running).where(eq(contractAttempts.id, stray.id));
  expect(await site.do('reconcile')).toEqual({ lost: [stray.id] });
  expect((await site.task(stray)).execution).toBe('lost');
});

test('output is capped, and says so', async ({ site }) => {
  const attempt = await site.run(await site.planScript('yes | head -c 3000000; printf "\\0end"'));
  const { output } = await site.read('details', attempt);
  expect(output).toMatch(/^\[Earlier output was left out.*end$/s);
  expect(output.length).toBeLessThan(limits.attemptOutputCharacters + 100);
});

test('status shows no path, argv, pid, nonce or process error', async ({ site, server, scratch, newTask }) => {
  const task = await newTask({ step: 'Backlog', checks: [{ kind: 'command', argv: ['true', 'secret-check'] }] });
  const { id } = await site.do('registerAgent', { agentId: 'absent', argv: [join(scratch.root, 'secret-program')] });
  expect((await site.run(await site.plan(id, { taskId: task.id }))).ending).toBe('could_not_start');
  const running = await site.launch(await site.planScript(`: secret-argument; ${HANGS}`));
  const pid = await site.firstLine(running);
  const nonces = (await server.services.db.select().from(processes)).map(({ fingerprint }) => fingerprint.nonce);

  const body = await (await fetch(`${server.url}/api/control`, { headers: server.headers })).text();
  await site.ended(await site.do('cancel', running));
  expect(body).toContain(running.id);
  for (const secret of [...nonces, '/', 'secret-', 'not found']) expect(body).not.toContain(secret);
  expect(body).not.toMatch(new RegExp(`"(argv|pid|root|nonce|fingerprint)"|[:"]${pid}[,"}]`));
});

test('an agent’s token and a CI token can do none of it', async ({ site, server, agent }) => {
  const attempt = await site.launch(await site.plan(agent.id));
  const turn = await agent.nextTurn();
  const { token } = await server.api.ciTokens.create.mutate({ name: 'CI' });
  const own = { authorization: turn.peer.toolServer.headers[0].value };
  const input = {
    id: attempt.id,
    taskId: attempt.taskId,
    decision: 'approve',
    objective: 'x',
    agentId: 'x',
    argv: ['true'],
    root: site.root,
    workspaceId: 'x',
  };
  for (const headers of [own, bearer(token)]) {
    const { control } = apiClient(server.url, headers);
    for (const [name, { _def }] of Object.entries(appRouter.control))
      expect([name, await codeOf(control[name][_def.type === 'query' ? 'query' : 'mutate'](input))]).toEqual([
        name,
        'forbidden',
      ]);
    expect((await fetch(`${server.url}/api/control`, { headers })).status).toBe(403);
  }
  await site.ended(await site.do('cancel', attempt));
});

test('bad input names its cause, and a command is no agent of a chat', async ({ site, server }) => {
  const messageOf = async (call) => (await failureOf(call)).message;
  expect(await messageOf(site.plan('nobody'))).toContain('no agent "nobody"');
  expect(await messageOf(site.plan('demo', { workspaceId: 'nowhere' }))).toContain('no workspace "nowhere"');
  expect(await messageOf(site.plan('demo', { budget: { token: 5 } }))).toContain('token');
  expect(await messageOf(site.plan('demo', { envelope: { mutation_mode: 'all' } }))).toContain('mutation_mode');
  expect(await messageOf(RegisteredFolder.register(server, join(site.root, 'README.md')))).toContain('directory');
  expect(await messageOf(RegisteredFolder.register(server, server.dataDir))).toContain('data folder');

  const register = () => site.do('registerAgent', { agentId: 'plain', argv: ['true'] });
  expect([(await register()).revision, (await register()).revision]).toEqual([1, 1]);
  expect((await server.api.agents.list.query()).map(({ id }) => id)).not.toContain('plain');
});
