import { statSync } from 'node:fs';
import { join } from 'node:path';
import postgres from 'postgres';
import { expect } from 'vitest';
import { openEmbedded } from '@/server/db/embedded';
import { FakeAgent } from '../support/fake-agent.js';
import { test } from '../support/harness.js';
import { Program } from '../support/program.js';
import { postgresUrl, writeFiles } from '../support/scratch.js';

const error = (code, cause) => ({ error: { code, message: expect.stringContaining(cause) } });

test('a task goes from creation to a resumed chat, with no browser', async ({ scratch }) => {
  const agent = await FakeAgent.start(scratch);
  const program = await (await Program.create(scratch)).serve();
  expect(statSync(join(program.dataDir, 'local-api.json')).mode & 0o777).toBe(0o600);
  scratch.repository(undefined, 'shop');

  expect(
    await program.json('agent', 'add', 'mine', '--env', 'A', '--env', 'B', '--', ...agent.argv, '--json'),
  ).toMatchObject({
    state: 'ready',
    envNames: ['A', 'B'],
    argv: [...agent.argv, '--json'],
  });
  const { items } = await program.json('agent', 'list');
  expect(items.map(({ id }) => id)).toEqual(['claude', 'codex', 'gemini', 'opencode', 'qwen', 'demo', 'mine']);

  const { id } = await program.json(
    'task',
    'create',
    '--repo',
    'shop',
    '--agent',
    'mine',
    '--title',
    'Fix it',
    '--prompt',
    '--json',
  );
  const turn = await agent.nextTurn();
  const waiting = program.json('task', 'wait', id);
  turn.say('\x1b]0;title\x07Fixed').end();
  expect(await waiting).toMatchObject({
    ...{
      id,
      title: 'Fix it',
      state: 'in_progress',
      step: 'Review',
      execution: 'finished',
      outcome: 'unknown',
      control: 'ready',
    },
    workspace: { status: 'ready', paths: [turn.peer.cwd] },
    sessions: [{ state: 'waiting_for_input' }],
  });
  expect((await program.run(['chat', 'log', id])).stdout).toBe('user: --json\n\nagent: Fixed');

  const asAgent = await program.run(
    ['task', 'move', id, 'Done', '--json', '--data-dir', program.dataDir],
    turn.peer.env,
  );
  expect([asAgent.exitCode, JSON.parse(asAgent.stdout)]).toEqual([1, error('forbidden', 'ask a person')]);
  const { TASKPROOF_SESSION: _, ...stripped } = turn.peer.env;
  expect(JSON.parse((await program.run(['task', 'move', id, 'Done', '--json'], stripped)).stdout).error.code).toBe(
    'unauthorized',
  );
  expect((await program.json('task', 'move', id, 'Done')).state).toBe('completed');

  writeFiles(turn.peer.cwd, { 'fix.txt': 'fixed' });
  expect(await program.json('workspace', 'restore', id)).toMatchObject({ status: 'ready', paths: [turn.peer.cwd] });
  expect(await program.json('task', 'merge', id)).toMatchObject({
    id,
    results: [{ repository: 'shop', outcome: 'merged' }],
  });
  expect(await program.json('repo', 'shop', '--copy', '.env,certs', '--no-submodules')).toMatchObject({
    copyPatterns: ['.env', 'certs'],
    submodules: false,
  });

  await program.json('chat', 'end', id);
  await program.json('chat', 'resume', id);
  await program.json('chat', 'send', id, 'More', '--request-key', 'k');
  await agent.nextTurn();
  await program.json('chat', 'stop', id);
  expect((await program.json('task', 'wait', id)).state).toBe('completed');
  expect((await program.json('chat', 'log', id)).messages.slice(2)).toEqual([
    { role: 'user', text: 'More' },
    { role: 'notice', text: 'Stopped.' },
  ]);
  expect((await program.json('task', 'list', '--project', 'Default')).items).toMatchObject([{ id }]);
  expect(await program.json('task', 'list', '--project', '别的')).toEqual(error('not_found', '别的'));
  expect(await program.json('task', 'show', 'task_none')).toEqual(error('not_found', 'task_none'));
});

test('what keeps a server from starting is named', { tags: 'postgres' }, async ({ scratch }) => {
  const first = await (await Program.create(scratch)).serve();
  const second = await Program.create(scratch);
  const { port } = new URL(first.url);
  expect(await first.json('serve', '--port', '0')).toEqual(error('conflict', `already using ${first.dataDir}`));
  expect(await second.json('serve', '--port', port)).toEqual(
    error('conflict', `Port ${port} on 127.0.0.1 is already in use`),
  );
  expect((await first.json('task', 'list')).items).toEqual([]);
  if (postgresUrl) {
    second.env.DATABASE_URL = first.env.DATABASE_URL;
    expect(await second.json('serve', '--port', '0')).toEqual(error('conflict', 'already using the database'));
  }

  await first.kill();
  expect(await first.json('task', 'list')).toEqual(error('unavailable', 'does not answer'));
  second.env.DATABASE_URL = `postgres://user:hunter2@127.0.0.1:${port}/db`;
  const unreachable = await second.json('serve', '--port', '0');
  expect(unreachable).toEqual(error('unavailable', `Cannot reach the database at 127.0.0.1:${port}/db`));
  expect(unreachable.error.message).not.toContain('hunter2');
});

test('a wrong command line fails with its cause', async ({ scratch }) => {
  const program = await Program.create(scratch);
  expect(await program.json('task', 'list')).toEqual(error('unavailable', 'No server is running'));
  expect(await program.json('task', 'create')).toEqual(error('validation', '--agent'));
  expect(await program.json('serve', '--port', 'http')).toEqual(error('validation', 'from 0 to 65535'));
  const addCheck = (...flags) => program.json('check', 'add', '--task', 'task_1', ...flags);
  expect(await addCheck('--file', 'a', '--contains', 'b')).toEqual(error('validation', 'goes only with --url'));
  expect(await addCheck('--file', 'a', '--timeout', 'soon')).toEqual(error('validation', 'not a number'));
  expect(await program.run(['dance'])).toMatchObject({
    exitCode: 1,
    stdout: '',
    stderr: expect.stringContaining("unknown command 'dance'"),
  });
});

test.skipIf(postgresUrl)('the embedded database syncs each commit to disk', async ({ scratch }) => {
  const { client, syncCount, close } = await openEmbedded(join((await scratch.storage()).dataDir, 'database'));
  scratch.cleanups.push(close);
  await client`create table synced (n int)`;
  for (const n of [1, 2, 3]) {
    const before = syncCount();
    await client`insert into synced values (${n})`;
    expect(syncCount()).toBeGreaterThan(before);
  }
});

test.runIf(postgresUrl)(
  'a server that loses its database lock to another stops, and says why',
  { tags: 'postgres' },
  async ({ scratch }) => {
    const program = await (await Program.create(scratch)).serve();
    const rival = postgres(program.env.DATABASE_URL, { max: 1 });
    scratch.cleanups.push(() => rival.end());
    await rival`
    select pg_terminate_backend(pid), pg_advisory_lock(objid::bigint) from pg_locks
    where locktype = 'advisory' and database = (select oid from pg_database where datname = current_database())`;
    expect(await program.server).toMatchObject({
      exitCode: 1,
      stdout: expect.stringContaining('already using the database'),
    });
  },
);
