import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect } from 'vitest';
import { git, runGit, tryGit } from '@/host/git/git';
import { processTable } from '@/host/process/process-table';
import { test } from '../support/harness.js';
import { Program } from '../support/program.js';
import { git as plainGit, writeScript } from '../support/scratch.js';

test('git’s bytes, exit code and excess of output come back as they were', async ({ scratch }) => {
  const bytes = Buffer.from([0xff, 0x00, 0x0d, 0x0a]);
  const repository = scratch.repository({ data: bytes });
  const show = ['cat-file', 'blob', 'HEAD:data'];
  expect(await runGit(repository, show)).toMatchObject({ stdout: bytes, exitCode: 0, isTooLarge: false });
  expect(await runGit(repository, show, { maxBytes: 2 })).toMatchObject({ failed: true, isTooLarge: true });
  expect(await tryGit(repository, ['cat-file', 'blob', 'HEAD:none'])).toMatchObject({ failed: true, exitCode: 128 });
  expect(await tryGit(repository, ['version'], { input: 'x'.repeat(1_000_000) })).toMatchObject({ failed: false });
});

test('a program that cannot start is named, and the next one runs', async ({ scratch }) => {
  const repository = scratch.repository();
  await expect(tryGit(repository, ['version'], { env: { PATH: scratch.folder() } })).rejects.toThrow('not installed');
  await expect(git(repository, 'log', 'a\0b')).rejects.toThrow('null bytes');
  await expect(git(repository, 'log', 'a'.repeat(3_000_000))).rejects.toThrow('E2BIG');
  expect(await git(repository, 'branch', '--show-current')).toBe('main');
});

test('when the worker dies, its callers are told, and another takes its place', async ({ server, scratch }) => {
  const repository = scratch.repository();
  const { repositories } = server.services.host;
  // git runs this for a status, and git's parent is the worker.
  writeScript(repository, 'kill-worker', 'kill -s KILL $(ps -o ppid= -p $PPID)');
  plainGit(repository, 'config', 'core.fsmonitor', join(repository, 'kill-worker'));
  await expect(repositories.listUncommitted(repository, '.')).rejects.toThrow('helper process stopped');
  expect(await repositories.resolveBase(repository)).toBe('refs/heads/main');
});

test('a killed server leaves neither the worker nor git running', async ({ scratch }) => {
  const programs = scratch.folder();
  const record = join(programs, 'pids');
  writeScript(programs, 'git', `echo $$ $PPID > ${record}; exec sleep 600`);
  const program = await (await Program.create(scratch, { PATH: `${programs}:${process.env.PATH}` })).serve();
  const asked = program.run(['repo', scratch.repository()]);
  await expect.poll(() => readFile(record, 'utf8')).toMatch(/\n$/);
  const pids = (await readFile(record, 'utf8')).trim().split(' ').map(Number);
  const running = async () => (await Promise.all(pids.map(processTable.inspect))).filter(Boolean);
  expect(await running()).toHaveLength(2);

  await program.kill('SIGKILL');
  await expect.poll(running).toEqual([]);
  await asked;
});
