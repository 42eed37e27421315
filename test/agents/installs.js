import { existsSync, mkdirSync, symlinkSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { waitForLock } from 'fs-native-extensions';
import { expect } from 'vitest';
import { digest } from '@/common/secret';
import { builtInKinds } from '@/domain/agent';
import { catalogue } from '@/server/agents/catalogue';
import { Program } from '../support/program.js';
import { Scratch } from '../support/scratch.js';

// Installs are kept between runs, for as long as the catalogue names the same versions.
export const installs = resolve(
  '.cache',
  `agents-${digest(builtInKinds.map((kind) => catalogue[kind].package).join()).slice(0, 8)}`,
);

export async function programWithInstalls(scratch, env) {
  const program = await Program.create(scratch, env);
  mkdirSync(installs, { recursive: true });
  symlinkSync(installs, join(program.dataDir, 'agents'));
  return program;
}

/** Taskproof's own install, by a server that may reach the package registry. It starts no agent. */
async function installThroughServer(kind) {
  const scratch = new Scratch();
  const program = await (
    await programWithInstalls(scratch, { ...process.env, HOME: homedir(), DATABASE_URL: '' })
  ).serve();
  const installed = await program.json('agent', 'install', kind, '--data-dir', program.dataDir);
  await scratch.remove();
  expect(installed).toMatchObject({ state: 'ready' });
}

/** Test files run side by side and share the folder of installs, which a server takes to be its own. So they take turns. */
export async function install(kind) {
  mkdirSync(installs, { recursive: true });
  const lock = await open(join(installs, 'install.lock'), 'a');
  try {
    await waitForLock(lock.fd);
    if (!existsSync(join(installs, kind))) await installThroughServer(kind);
  } finally {
    await lock.close();
  }
}
