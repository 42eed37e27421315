import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import { expect } from 'vitest';
import { test } from '../support/harness.js';
import { Program } from '../support/program.js';
import { runDemo } from '../support/sample-data.js';
import { git, writeFiles } from '../support/scratch.js';

const sources = {
  async pack(scratch) {
    const folder = scratch.folder();
    const { stdout } = await execa('npm', ['pack', '--silent', '--pack-destination', folder]);
    return join(folder, stdout.split('\n').at(-1));
  },
  git: () => `git+${pathToFileURL(resolve('.'))}#${git('.', 'rev-parse', 'HEAD')}`,
};
const from = process.env.FROM ?? 'pack';

test(`installed from ${from}, outside the checkout, it runs the demo task to verified`, async ({ scratch }) => {
  const cwd = scratch.folder();
  writeFiles(cwd, { 'package.json': '{}' });
  await execa('npm', ['install', '--no-audit', '--no-fund', '--prefer-offline', await sources[from](scratch)], { cwd });

  const program = await Program.create(scratch, {}, { postgresUrl: null, template: null });
  program.path = join(cwd, 'node_modules/.bin/taskproof');
  await program.serve();
  expect(await runDemo(program)).toMatchObject({ outcome: 'verified', step: 'Review' });

  const [, script] = (await (await fetch(program.url)).text()).match(/<script src="([^"]+)"/);
  expect((await fetch(program.url + script)).headers.get('content-type')).toContain('javascript');
  expect((await program.json('backup', 'copy')).rows).toBeGreaterThan(0);
  expect((await program.kill('SIGTERM')).exitCode).toBe(0);
});
