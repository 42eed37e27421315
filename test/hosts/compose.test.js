import { chmodSync, chownSync, cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { apiClient, bearer } from '../support/clients.js';
import { test } from '../support/harness.js';
import { shellTask } from '../support/sandboxed.js';
import { findOrInstallCompose } from './support/compose.js';
import { runInContainer, shellAgentArgv } from './support/containers.js';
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

  const health = await fetch(`${await podman.forward(scratch, 8765)}/healthz`);
  expect(await health.json()).toEqual({ status: 'ok' });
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

test('with containers switched on, a task runs in one beside the server, apart from the database', async ({
  scratch,
}) => {
  const image = await taskproofImage();
  const settings = await settingsWith(image);
  const podman = await Podman.startApart(scratch);
  // As Docker's socket is: root's, and open to one group.
  const group = 2345;
  chownSync(podman.socket, 0, group);
  chmodSync(podman.socket, 0o660);
  const variables = { ...settings, DOCKER_SOCKET: podman.socket, DOCKER_GROUP_ID: group };
  await up(await composeWith(scratch, podman, variables, ['compose.yaml', 'compose.containers.yaml']), podman);

  const { token } = JSON.parse((await podman.run(['exec', SERVER, 'cat', '/data/local-api.json'])).stdout);
  const url = await podman.forward(scratch, 8765);
  const server = { url, token, api: apiClient(url, bearer(token)) };
  const path = await makeRepository(podman);
  await server.api.agents.save.mutate({ id: 'shell', argv: shellAgentArgv() });
  await runInContainer(server, path, image);
  const { task, sh } = await shellTask(server, scratch, { repositories: [{ path }] });
  expect(await task.notices()).toEqual([]);
  expect(await sh('ls /var/run/docker.sock /data/*')).toMatch(/docker\.sock': No such file.*\*': No such file/s);

  const [workspace] = (await podman.containers()).filter((name) => name.includes('-work-'));
  const networksOf = async (name) => Object.keys((await podman.inspect(name)).NetworkSettings.Networks);
  expect([await networksOf(workspace), await networksOf(DATABASE)]).toEqual([
    ['taskproof_default'],
    ['taskproof_database'],
  ]);
});
