import { defineConfig } from '@playwright/test';
import { findChromium, screens } from './e2e/support/chromium.js';
import { PROXY_HOST } from './e2e/support/proxy.js';

export default defineConfig({
  testDir: 'e2e',
  workers: 2,
  timeout: 150_000,
  expect: { timeout: 30_000 },
  forbidOnly: Boolean(process.env.CI),
  // A test that passes only on its second try is still listed, as flaky.
  retries: process.env.CI ? 1 : 0,
  reporter: 'list',
  use: {
    launchOptions: {
      executablePath: findChromium(),
      args: [`--host-resolver-rules=MAP ${PROXY_HOST} 127.0.0.1`, '--no-proxy-server'],
    },
    screenshot: 'only-on-failure',
    // A test cannot intercept what a service worker answers. Those about the worker allow it.
    serviceWorkers: 'block',
  },
  projects: Object.entries(screens).map(([name, use]) => ({ name, use })),
});
