import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';
import { QUICK_START_FLAGS } from './test/support/quick-start.js';

const withRealParts = (name, timeout) => ({
  extends: true,
  test: {
    name,
    include: [`test/${name}/*.test.js`],
    globalSetup: 'test/support/global-setup.js',
    execArgv: QUICK_START_FLAGS,
    expect: { poll: { timeout: 20_000, interval: 15 } },
    testTimeout: timeout,
    hookTimeout: timeout,
  },
});

export default defineConfig({
  resolve: { alias: { '@': fileURLToPath(new URL('./src', import.meta.url)) } },
  test: {
    maxWorkers: 2,
    projects: [
      {
        extends: true,
        test: { name: 'unit', include: ['src/**/*.test.ts', 'test/*.test.js'], setupFiles: 'test/support/seed.js' },
      },
      withRealParts('server', 90_000),
      withRealParts('agents', 600_000),
      withRealParts('package', 1_200_000),
      withRealParts('faults', 3_600_000),
    ],
  },
});
