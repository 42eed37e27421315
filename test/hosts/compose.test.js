import { cpSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { test } from '../support/harness.js';
import { findOrInstallCompose } from './support/compose.js';
import { postgresImage, taskproofImage } from './support/image.js';
import { Podman } from './support/podman.js';

const SERVER = 'taskproof-server-1';
const DATABASE = 'taskproof-database-1';
const SLOW = { timeout: 120_000, interval: 1000 };

/** Docker Compose, on a copy of deploy/ whose `.env` has these variables. */
async function composeWith(scratch, podman, variables, files = ['compose.yaml']) {
  const folder = scratch.folder();
  for (const file of files) cpSync(join('deploy', file), join(folder, file));
  const lines = Object.entries(variables).map(([name, value]) => `${name}='${value}'\n`);
  writeFileSync(join(folder, '.env'), lines.join(''));
  const argv = [await findOrInstallCompose(), ...files.map((file) => `--file=${file}`)];
  return (...args) => podman.runBeside([...argv, ...args], { cwd: folder, env: podman.env });
}

/** Without systemd, podman runs a health check only when it is asked to. */
async function up(compose, podman) {
  const healthOf = (name) => podman.run(['healthcheck', 'run', name]).then(() => 'healthy');
  await Promise.all([
    compose('up', '--detach', '--pull=never'),
    expect.poll(() => healthOf(DATABASE), SLOW).toBe('healthy'),
  ]);
  await expect.poll(() => healthOf(SERVER), SLOW).toBe('healthy');
}

const taskproofIn =
  (podman) =>
  async (...args) =>
    JSON.parse((await podman.run(['exec', SERVER, 'taskproof', '--json', ...args])).stdout);

async function makeRepository(podman) {
  const script =
    'git init -b main shop && git -C shop -c user.name=A -c user.email=a@example.com commit --allow-empty -m A';
  await podman.run(['exec', SERVER, 'sh', '-c', script]);
  return '/work/shop';
}

const settingsWith = async (image) => ({
  TASKPROOF_IMAGE: image,
  POSTGRES_IMAGE: await postgresImage(),
  POSTGRES_PASSWORD: 'p@ss/word #1%',
});

test('Compose refuses to start without a password', async ({ scratch }) => {
  const compose = await composeWith(scratch, await Podman.startApart(scratch), {});
  await expect(compose('config')).rejects.toThrow('Set POSTGRES_PASSWORD in deploy/.env');
});

test('Compose serves on PostgreSQL, and keeps the data when its containers are replaced', async ({ scratch }) => {
  const settings = await settingsWith(await taskproofImage());
  const podman = await Podman.startApart(scratch);
  const compose = await composeWith(scratch, podman, settings);
  const taskproof = taskproofIn(podman);
  await up(compose, podman);

  const { stdout: health } = await podman.runBeside([
    'curl',
    '--silent',
    '--max-time',
    '20',
    'http://127.0.0.1:8765/healthz',
  ]);
  expect(JSON.parse(health)).toEqual({ status: 'ok' });
  expect((await compose('logs', 'server')).stdout).toMatch(/owner’s account.*http:\/\/localhost:8765\//s);
  await taskproof('repo', 'add', await makeRepository(podman));
  const query = [
    'psql',
    '--username=taskproof',
    '--tuples-only',
    '--no-align',
    '--command=select path from repositories',
  ];
  expect((await podman.run(['exec', DATABASE, ...query])).stdout).toBe('/work/shop');

  await compose('down');
  expect(await podman.containers()).toEqual([]);
  await up(compose, podman);
  expect(JSON.stringify(await taskproof('repo', 'list'))).toContain('/work/shop');
  await podman.run(['exec', SERVER, 'git', '-C', '/work/shop', 'rev-parse', 'main']);
});
