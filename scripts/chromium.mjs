// Makes sure that the browser tests have a Chromium: one on PATH, else Playwright's download, else Debian's package.
import which from 'which';
import { findChromium, findHeadlessShell } from '../e2e/support/chromium.js';
import { aptInstall } from './apt.mjs';
import { attempt } from './run.mjs';

const isDebianRoot = process.getuid() === 0 && which.sync('apt-get', { nothrow: true });

// The headless shell only makes the tests quicker, so nobody is asked for a password to get it.
if (isDebianRoot && !(findChromium() && findHeadlessShell()))
  aptInstall('chromium', 'chromium-headless-shell', 'fonts-dejavu-core');
if (!findChromium()) attempt('npx', ['playwright', 'install', '--no-shell', 'chromium']);
if (!findChromium()) aptInstall('chromium', 'fonts-dejavu-core');
if (!findChromium()) {
  console.error('The browser tests need Chromium, and none could be installed. Put one on PATH, then run them again.');
  process.exit(1);
}
