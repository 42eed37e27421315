import { expect } from 'vitest';
import { installation } from '@/common/installation';
import { catalogue } from '@/server/agents/catalogue';
import { test } from '../support/harness.js';
import { taskproofImage } from './support/image.js';
import { Podman } from './support/podman.js';

const SLOW = { timeout: 120_000, interval: 1000 };

/** The image as it is, with no command of ours, and a new volume for its data. */
async function serve(scratch, image) {
  const podman = await Podman.start(scratch);
  const confined = ['--cap-drop=ALL', `--network=${podman.network}`];
  await podman.run(['run', '--detach', '--name=server', '--volume=data:/data', ...confined, image]);
  await expect.poll(() => podman.run(['healthcheck', 'run', 'server']).then(() => 'healthy'), SLOW).toBe('healthy');
  const { IPAddress } = (await podman.inspect('server')).NetworkSettings.Networks[podman.network];
  const sh = async (script) => (await podman.run(['exec', 'server', 'sh', '-c', script])).stdout;
  return { podman, sh, url: `http://${IPAddress}:8765` };
}

test('it serves as an ordinary user, reaps orphans, and stops cleanly', async ({ scratch }) => {
  const { podman, sh } = await serve(scratch, await taskproofImage());
  expect(await sh('id -u; taskproof --version')).toBe(`1000\n${installation.version}`);
  expect(JSON.parse(await sh('taskproof --json repo list'))).toEqual([]);
  expect(await sh('find /opt /usr/local/bin -writable ! -type l')).toBe('');

  const orphan = await sh('sleep 600 >/dev/null 2>&1 & echo $!');
  await sh(`kill ${orphan}`);
  await expect.poll(() => sh(`test -e /proc/${orphan} || echo gone`)).toBe('gone');

  await podman.run(['stop', '--time=30', 'server']);
  expect((await podman.inspect('server')).State.ExitCode).toBe(0);
});

test('the agents that it was built with are on PATH, and the build’s secrets are not in it', async ({ scratch }) => {
  const image = await taskproofImage({ agents: [catalogue.claude.package] });
  const podman = await Podman.start(scratch);
  const script =
    'claude-agent-acp --cli --version; find /run/secrets -size +0 -type f; env | grep -e NPM_ -e CERT; true';
  const { stdout } = await podman.run(['run', '--network=none', '--entrypoint=sh', image, '-c', script]);
  expect(stdout).toMatch(/^[\d.]+ \(Claude Code\)$/);
});

test('built from the sources alone, it serves the pages', { timeout: 2_400_000 }, async ({ scratch }) => {
  const { url } = await serve(scratch, await taskproofImage({ program: 'source' }));
  const page = await (await fetch(url)).text();
  const [script] = page.match(/\/_next\/static\/[^"]+\.js/);
  expect((await fetch(url + script)).status).toBe(200);
});
