// The runners and versions that the server tests leave out. RUNNERS picks some, or names programs by their full paths.
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import { execa } from 'execa';
import { beforeAll, describe } from 'vitest';
import { cargoCases, goCases, nodeTestCases, packageRunnerCases, pytestCases } from '../support/runner-cases.js';

const USUAL = 'vitest@1,vitest@2,vitest@3,vitest@4,jest@27,jest@28,jest@29,jest@30,mocha@9,mocha@10,mocha@11,cargo';

/** They are kept in `.cache/` for the next run. */
async function install(name, cwd) {
  if (existsSync(join(cwd, 'package-lock.json'))) return;
  mkdirSync(cwd, { recursive: true });
  writeFileSync(join(cwd, 'package.json'), '{}');
  await execa('npm', ['install', '--no-audit', '--no-fund', '--prefer-offline', name], { cwd });
}

describe.each((process.env.RUNNERS ?? USUAL).split(','))('%s', (name) => {
  if (name === 'cargo') cargoCases();
  else if (!isAbsolute(name)) {
    const folder = resolve('.cache/runners', name);
    beforeAll(() => install(name, folder));
    packageRunnerCases(name.split('@')[0], join(folder, 'node_modules'));
  } else if (basename(name) === 'node') nodeTestCases(name);
  // Go is read only through its shim, which comes first on PATH and takes the next `go` there.
  else if (basename(name) === 'go') goCases(`PATH=$(dirname "$(command -v go)"):${dirname(name)}:$PATH;`);
  else pytestCases(name);
});
