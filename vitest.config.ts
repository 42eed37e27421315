import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const withRealParts = {
  globalSetup: 'test/support/global-setup.js',
  expect: { poll: { timeout: 20_000, interval: 15 } },
};

export default defineConfig({
  resolve: { alias: { '@': fileURLToPath(new URL('./src', import.meta.url)) } },
  test: {
    maxWorkers: 2,
    projects: [
      { extends: true, test: { name: 'unit', include: ['src/**/*.test.ts'], setupFiles: 'test/support/seed.js' } },
      {
        extends: true,
        test: {
          ...withRealParts,
          name: 'server',
          include: ['test/server/*.test.js'],
          testTimeout: 90_000,
          hookTimeout: 90_000,
        },
      },
      {
        extends: true,
        test: {
          ...withRealParts,
          name: 'agents',
          include: ['test/agents/*.test.js'],
          testTimeout: 600_000,
          hookTimeout: 600_000,
        },
      },
    ],
  },
});
