// Apart from the tests' own settings, so that no test run overwrites a picture.
import { defineConfig } from '@playwright/test';
import tests from '../../playwright.config.js';
import { screens } from '../support/chromium.js';

const { launchOptions } = tests.use;

export default defineConfig({
  ...tests,
  testDir: '.',
  testMatch: '*.pictures.js',
  workers: 1,
  // One walk holds a set-up, the checks and a preview's start.
  timeout: 600_000,
  expect: { timeout: 120_000 },
  projects: [{ name: 'pictures' }],
  use: {
    ...tests.use,
    ...screens.desktop,
    // Coloured edges on letters suit only one kind of screen, and double a file's size.
    launchOptions: { ...launchOptions, args: [...launchOptions.args, '--disable-lcd-text'] },
  },
});
