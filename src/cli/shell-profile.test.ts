import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { toolchainFromProfile } from './shell-profile';

async function homeWith(profile: string) {
  const home = await mkdtemp(join(tmpdir(), 'tp-'));
  onTestFinished(() => rm(home, { recursive: true }));
  await writeFile(join(home, '.profile'), profile);
  return home;
}

test('what the server was given comes first, then the profile in its own order', async () => {
  const HOME = await homeWith('export PATH=/nvm/22:/usr/bin:/bin JAVA_HOME=/jdk/21 GOPATH="/go\npath"');
  const own = { HOME, PATH: '/usr/bin:/nvm/20:/bin', JAVA_HOME: '/jdk/17' };
  expect(await toolchainFromProfile(own, '/bin/sh')).toEqual({
    PATH: '/nvm/20:/nvm/22:/usr/bin:/bin',
    GOPATH: '/go\npath',
  });
});

test('a profile that only adds to PATH does not get ahead of an activated environment', async () => {
  const HOME = await homeWith('');
  const shell = join(HOME, 'shell');
  await writeFile(shell, '#!/bin/sh\nPATH=/shims:$PATH exec /bin/sh -c "$4"', { mode: 0o755 });
  const { PATH } = await toolchainFromProfile({ HOME, PATH: '/venv:/shims:/bin' }, shell);
  expect(PATH).toMatch(/^\/venv:\/shims:/);
});

test('a profile that cannot be read says why', async () => {
  const own = { HOME: await homeWith('exit 3'), PATH: '/bin' };
  await expect(toolchainFromProfile(own, '/bin/sh')).rejects.toThrow('ended before it ran a command');
  await expect(toolchainFromProfile(own, '/no/such/shell')).rejects.toThrow('could not be started (ENOENT)');
});
