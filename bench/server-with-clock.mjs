// The built program takes no clock. For a benchmark that lets hours pass, the server runs in this process instead.
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { pino } from 'pino';
import { apiClient, bearer } from '../test/support/clients.js';
import { JumpingClock } from '../test/support/clock.js';

const BUNDLE = resolve('.cache', 'bench-server.mjs');

export async function startServerWithClock(scratch) {
  const bundling = { bundle: true, packages: 'external', platform: 'node', format: 'esm' };
  await build({ ...bundling, entryPoints: ['src/server/main.ts'], outfile: BUNDLE });
  const { startServer } = await import(pathToFileURL(BUNDLE));
  const clock = new JumpingClock();
  const settings = {
    host: '127.0.0.1',
    port: 0,
    idleMinutes: 15,
    clock,
    logger: pino({ level: 'error' }, process.stderr),
  };
  const server = await startServer({ ...(await scratch.storage()), ...settings });
  scratch.cleanups.push(server.close);
  return { ...server, clock, api: apiClient(server.url, bearer(server.services.authenticator.localToken)) };
}
