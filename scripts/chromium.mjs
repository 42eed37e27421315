// Makes sure that the browser tests have a Chromium: one on PATH, else Playwright's download, else Debian's package.
import { findChromium } from '../e2e/support/chromium.js';
import { attempt } from './run.mjs';

const apt = (...args) =>
  process.getuid() === 0
    ? attempt('apt-get', args, { DEBIAN_FRONTEND: 'noninteractive' })
    : attempt('sudo', ['apt-get', ...args]);

if (!findChromium()) attempt('npx', ['playwright', 'install', '--no-shell', 'chromium']);
if (!findChromium() && apt('update'))
  apt('install', '--yes', '--no-install-recommends', 'chromium', 'fonts-dejavu-core');
if (!findChromium()) {
  console.error('The browser tests need Chromium, and none could be installed. Put one on PATH, then run them again.');
  process.exit(1);
}
