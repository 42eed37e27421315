import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { dockerAddress } from './docker-address';

function homeWith(...files: string[]) {
  const home = mkdtempSync(join(tmpdir(), 'tp-'));
  onTestFinished(() => rmSync(home, { recursive: true }));
  mkdirSync(join(home, '.docker/run'), { recursive: true });
  for (const file of files) writeFileSync(join(home, '.docker', file), file);
  return home;
}

test('the socket is the one named, else Docker Desktop’s, else the system’s', () => {
  const HOME = homeWith('run/docker.sock');
  expect(dockerAddress({ HOME, DOCKER_HOST: 'unix:///run/podman.sock' }).socketPath).toBe('/run/podman.sock');
  expect(dockerAddress({ HOME }).socketPath).toBe(join(HOME, '.docker/run/docker.sock'));
  expect(dockerAddress({ HOME: homeWith() }).socketPath).toBe('/var/run/docker.sock');
});

test('a TCP address is plain, or has the client’s certificates', () => {
  expect(dockerAddress({ DOCKER_HOST: 'tcp://builds:99' })).toEqual({ protocol: 'http', host: 'builds', port: '99' });
  const secure = { DOCKER_HOST: 'tcp://builds', DOCKER_TLS_VERIFY: '1' };
  expect(dockerAddress({ ...secure, HOME: homeWith('ca.pem', 'cert.pem', 'key.pem') })).toMatchObject({
    protocol: 'https',
    port: 2376,
    key: Buffer.from('key.pem'),
  });
  expect(() => dockerAddress({ ...secure, DOCKER_CERT_PATH: homeWith() })).toThrow(/certificates .*ca\.pem/);
});

test.each(['ssh://me:hunter2@builds', 'unix://relative', 'tcp://', 'builds'])('%s is refused unquoted', (host) => {
  expect(() => dockerAddress({ DOCKER_HOST: host })).toThrow(/\. DOCKER_HOST must be unix:\/\/\/PATH or tcp:\S+$/);
});
