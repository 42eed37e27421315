// Runs a check's command on a tiny project, through a real host, and gives back what was read from it.

import { pino } from 'pino';
import { test as base } from 'vitest';
import { systemClock } from '@/common/clock';
import { createLocalHost } from '@/host/local-host';
import { runCommand } from '@/server/proof/checks/command-check';
import { withScratch, writeFiles } from './scratch.js';

const records = { async add() {}, async remove() {}, list: async () => [] };
const policy = {
  settingsOf: async () => ({ mounts: [], allowedHosts: [] }),
  listFolders: async () => ({ repositories: [], workedInPlace: [] }),
  ask: async () => 'declined',
  refused() {},
};

export const test = base.extend({
  machine: [
    // biome-ignore lint/correctness/noEmptyPattern: vitest reads a fixture's needs from this pattern
    ({}, use) =>
      withScratch(async (scratch) => {
        // The real home folder has Go's build cache and Rust's toolchains.
        const env = { PATH: process.env.PATH, HOME: process.env.HOME };
        const logger = pino({ level: 'silent' });
        const { host } = createLocalHost({
          dataFolder: scratch.folder(),
          env,
          clock: systemClock,
          logger,
          records,
          policy,
        });
        await host.recover();
        scratch.cleanups.push(host.close, host.endProcesses);
        await use({ host, env, scratch });
      }),
    { scope: 'file' },
  ],

  /** `tests` in its result has a line for each test, sorted: `STATUS FILE: NAME`. `summary` is the stored report. */
  run: ({ machine: { host, env, scratch } }, use) =>
    use(async (line, files = {}, { variables = [], junit = null, sandboxed = false, seconds = 80, prepare } = {}) => {
      const path = scratch.folder();
      writeFiles(path, files);
      prepare?.(path);
      const workspace = { id: 'workspace', projectId: 'project', folder: path, sandboxed, repositories: [] };
      let output = '';
      const run = await runCommand(
        { host, env },
        { argv: ['sh', '-c', line], junit, timeoutSeconds: seconds },
        {
          folder: { workspace, path },
          variables,
          signal: new AbortController().signal,
          onOutput(text) {
            output += text;
          },
        },
      );
      const tests = run.results?.tests.map(({ status, file, name }) => `${status} ${file}: ${name}`).sort();
      return { ...run, summary: run.tests, tests, unloaded: run.results?.unloaded, output, path };
    }),
});
