import { defineConfig } from '@playwright/test';
import { findChromium, findHeadlessShell, screens } from './e2e/support/chromium.js';
import { PROXY_HOST } from './e2e/support/proxy.js';

const launchOptions = (executablePath) => ({
  executablePath,
  args: [`--host-resolver-rules=MAP ${PROXY_HOST} 127.0.0.1`, '--no-proxy-server', '--disable-gpu'],
});

/**
 * A test runs on a desktop, unless it is tagged `@phone`, or `@both` because the device matters to it.
 * `DEVICES=other` runs each on the device that it otherwise leaves out, and `DEVICES=all` on both.
 */
const selections = {
  usual: { desktop: { grepInvert: /@phone/ }, phone: { grep: /@phone|@both/ } },
  other: { desktop: { grep: /@phone/ }, phone: { grepInvert: /@phone|@both/ } },
  all: {},
};
const selection = selections[process.env.DEVICES ?? 'usual'];
if (!selection) throw new Error(`DEVICES must be one of: ${Object.keys(selections).join(', ')}.`);

const onEachDevice = (suffix, settings) =>
  Object.entries(screens).map(([device, screen]) => ({
    ...selection[device],
    ...settings,
    name: `${device}${suffix}`,
    use: { ...screen, ...settings.use },
  }));

export default defineConfig({
  testDir: 'e2e',
  // A test often waits for an agent or a socket. With a third worker, two cores stay busy.
  workers: 3,
  fullyParallel: true,
  timeout: 150_000,
  expect: { timeout: 30_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
  use: {
    launchOptions: launchOptions(findHeadlessShell() ?? findChromium()),
    screenshot: 'only-on-failure',
    // Without a graphics card, a spinner keeps a core busy.
    reducedMotion: 'reduce',
    // A test cannot intercept what a service worker answers. Those about the worker allow it.
    serviceWorkers: 'block',
  },
  projects: [
    // First, because the tour takes minutes: the other workers run the short tests meanwhile.
    ...onEachDevice(' tour', { testMatch: 'screens.spec.js' }),
    ...onEachDevice('', { testIgnore: ['screens.spec.js', 'push.spec.js'] }),
    ...onEachDevice(' with notifications', {
      testMatch: 'push.spec.js',
      use: { launchOptions: launchOptions(findChromium()) },
    }),
  ],
});
