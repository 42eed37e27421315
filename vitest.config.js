import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';
import { QUICK_FORK_ENV, WORKER_FLAGS } from './test/support/quick-start.js';

const withRealParts = (name, timeout, { moreSetup = [], pollInterval = 40 } = {}) => ({
  extends: true,
  test: {
    name,
    include: [`test/${name}/*.test.js`],
    globalSetup: ['test/support/global-setup.js', ...moreSetup],
    setupFiles: 'test/support/share-database-code.js',
    execArgv: WORKER_FLAGS,
    env: QUICK_FORK_ENV,
    expect: { poll: { timeout: 20_000, interval: pollInterval } },
    testTimeout: timeout,
    hookTimeout: timeout,
  },
});

// A try there polls the forge. With no pause, that would take the cores from the work that it waits for.
const withForge = { moreSetup: ['test/forges/support/global-setup.js'], pollInterval: 250 };

export default defineConfig({
  resolve: { alias: { '@': fileURLToPath(new URL('./src', import.meta.url)) } },
  test: {
    // A test often waits for git or an agent. With a third worker, two cores stay busy.
    maxWorkers: 3,
    // A worker loads the server's code once for all its files. No test mocks a module, so none leaves a trace there.
    isolate: false,
    tags: [
      { name: 'postgres', description: 'Has races, or SQL and errors, that only PostgreSQL shows.' },
      { name: 'slow', description: 'A long fault, a flood or a matrix. `npm test` leaves it out.' },
      { name: 'smoke', description: 'The part of a slow suite that CI runs.' },
    ],
    projects: [
      {
        extends: true,
        test: { name: 'unit', include: ['src/**/*.test.ts', 'test/*.test.js'], setupFiles: 'test/support/seed.js' },
      },
      withRealParts('releases', 120_000),
      withRealParts('server', 90_000),
      withRealParts('forges', 90_000, withForge),
      withRealParts('loop', 600_000, withForge),
      withRealParts('runners', 180_000),
      withRealParts('hosts', 900_000, { pollInterval: 250 }),
      withRealParts('agents', 600_000),
      withRealParts('package', 1_200_000),
      withRealParts('faults', 3_600_000),
    ],
  },
});
