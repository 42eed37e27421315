import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { sql } from 'drizzle-orm';
import { expect } from 'vitest';
import { processTable } from '@/host/process/process-table';
import { openDatabase } from '@/server/db/database';
import { failureOf } from '../support/clients.js';
import { RegisteredFolder, WRITE } from '../support/contracts.js';
import { addFakeAgent } from '../support/fake-agent.js';
import { test as base } from '../support/harness.js';
import { Program, programPath } from '../support/program.js';

const test = base.extend({ program: async ({ scratch }, use) => use(await (await Program.create(scratch)).serve()) });

const isAlive = async (pid) => (await processTable.inspect(pid)) !== null;

test('the CLI takes a command from registration to a retry', async ({ program, scratch }) => {
  const control = (...args) => program.json('control', ...args);
  const root = scratch.folder();
  await control('register-workspace', '--root', root, '--workspace-id', 'here');
  const argv = JSON.stringify(['sh', '-c', 'echo hello; test -e again || ! touch again']);
  await control('register-agent', '--agent-id', 'twice', '--display-name', 'Twice', '--argv-json', argv);
  const { id, task_id } = await control(
    ...['plan', '--objective', 'Try', '--agent-id', 'twice', '--workspace-id', 'here'],
    ...['--permission-envelope-json', '{"mutation_mode":"workspace_write"}'],
  );
  expect((await control('launch', id)).error.code).toBe('precondition');
  const { approval_id } = await control('request-approval', '--attempt-id', id);
  expect((await control('decide-approval', approval_id)).error.message).toContain('approve or reject');
  await control('decide-approval', '--approval-id', approval_id, '--approve');
  expect(await program.run(['control', 'launch', id])).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining('Exit code 1'),
  });

  await control('retry', id);
  await control('request-approval', task_id);
  await control('decide-approval', task_id, 'approve');
  expect((await program.run(['control', 'launch', task_id])).exitCode).toBe(0);
  expect((await control('output', task_id)).output).toBe('hello\n');
  const status = await control('status');
  expect(status.attempts.map(({ ending }) => ending)).toEqual(['succeeded', 'failed']);
  expect(JSON.stringify(status)).not.toContain(root);
});

test('the CLI inside a command is not the owner', async ({ program, scratch }) => {
  const site = await RegisteredFolder.register(program, scratch.folder());
  const argv = [process.execPath, programPath, 'control', 'status', '--json', '--data-dir', program.dataDir];
  await site.do('registerAgent', { agentId: 'asks', argv });
  const { output } = await site.read('details', await site.run(await site.plan('asks')));
  expect(JSON.parse(output).error.code).toBe('unauthorized');
});

test('after a crash attempts are lost, no approval is used again, and only provably ours is ended', {
  tags: 'slow',
}, async ({ program, scratch }) => {
  const agent = await addFakeAgent(program, scratch);
  const site = await RegisteredFolder.register(program, scratch.folder());
  const other = await RegisteredFolder.register(program, scratch.folder());
  const script = 'echo ran >> runs; echo $$; exec sleep 600';
  const running = await site.launch(await site.approve(await site.planScript(script, WRITE)));
  const disowned = await other.launch(await other.planScript('echo $$; exec sleep 600'));
  const chatting = await other.launch(await other.plan(agent.id));
  const released = await site.approve(await site.planScript('true', WRITE));
  await agent.nextTurn();
  const [ours, stranger] = [Number(await site.firstLine(running)), Number(await other.firstLine(disowned))];
  const { group } = await processTable.inspect(stranger);
  scratch.cleanups.push(async () => (await isAlive(stranger)) && process.kill(stranger, 'SIGKILL'));
  await program.kill();

  // As if its pid had since been given to another process.
  const { db, close } = await openDatabase(
    { url: program.env.DATABASE_URL, folder: join(program.dataDir, 'database') },
    () => {},
  );
  await db.execute(
    sql`update processes set fingerprint = fingerprint || '{"startTime": "0"}' where fingerprint->>'pid' = ${`${group}`}`,
  );
  await close();
  await program.serve();

  for (const attempt of [running, disowned, chatting])
    expect(await site.ended(attempt)).toMatchObject({ execution: 'lost', control: 'control_failure' });
  expect([await isAlive(ours), await isAlive(stranger)]).toEqual([false, true]);
  for (const { id } of [running, released])
    expect((await failureOf(site.do('decideApproval', { id, decision: 'approve' }))).code).toBe('conflict');
  expect((await failureOf(site.launch(running))).code).toBe('conflict');
  expect((await site.run(released)).ending).toBe('succeeded');
  expect((await site.actions(released)).filter((action) => action === 'consume')).toHaveLength(1);
  expect([readFileSync(join(site.root, 'runs'), 'utf8'), agent.prompts.length]).toEqual(['ran\n', 1]);
});
