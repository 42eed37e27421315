import { execa } from 'execa';
import { expect } from 'vitest';
import { failureOf } from '../support/clients.js';
import { test } from '../support/harness.js';
import { Program } from '../support/program.js';
import { git, writeFiles } from '../support/scratch.js';
import { claimOwner, invite } from '../support/team.js';

const site = { 'package.json': '{"scripts": {"test": "node --test"}}', '.gitignore': 'node_modules\n' };
const NPM_INSTALL = 'npm install --no-package-lock';

const accepting = (path, { setupCommand, checks }) => ({ path, setupCommand, checks });

test('what is proposed for a pytest project tests the checkout’s code, and leaves no file', { tags: 'slow' }, async ({
  server,
  scratch,
}) => {
  const path = scratch.repository(
    {
      'pyproject.toml': '[project]\nname = "shop"\n[project.optional-dependencies]\ntest = ["pytest"]\n',
      'src/shop/__init__.py': 'total = max\n',
      'tests/test_total.py': 'from shop import total\ndef test_total():\n    assert total([2, 3]) == 5\n',
    },
    'a shop',
  );
  const { setupCommand, checks } = await server.api.proposals.get.query({ path });
  // With no index, the set-up falls back on the pytest of the system's Python.
  const env = { PIP_NO_INDEX: '1', PIP_CONFIG_FILE: '/dev/null', PATH: '/usr/bin:/bin', HOME: scratch.folder() };
  const run = ([program, ...args]) => execa(program, args, { cwd: path, env, extendEnv: false, reject: false });

  expect(await run(['sh', '-c', setupCommand])).toMatchObject({ exitCode: 0 });
  expect((await run(checks[0].argv)).stdout).toContain('1 failed');
  writeFiles(path, { 'src/shop/__init__.py': 'total = sum\n' });
  expect((await run(checks[0].argv)).stdout).toContain('1 passed');
  expect(git(path, 'status', '--short')).toBe('M src/shop/__init__.py');
});

test('only an owner accepts, and two taps store it once', { tags: 'postgres' }, async ({ server, scratch }) => {
  const { proposals, project, proof } = server.api;
  const path = scratch.repository(site);
  await claimOwner(server);
  const member = (await invite(server, 'Mia', 'member')).api;
  expect(await proposals.get.query({ path })).toMatchObject({ repository: null });
  expect(await failureOf(member.proposals.get.query({ path }))).toMatchObject({ code: 'forbidden' });

  const { id: repositoryId } = await project.saveRepository.mutate({ path });
  const seen = await member.proposals.get.query({ path });
  expect(seen).toMatchObject({
    repository: { setupCommand: '' },
    setupCommand: NPM_INSTALL,
    checks: [{ name: 'npm test' }],
  });
  expect(await failureOf(member.proposals.accept.mutate(accepting(path, seen)))).toMatchObject({ code: 'forbidden' });

  await Promise.all(
    ['a', 'a', 'b'].map((requestKey) => proposals.accept.mutate({ ...accepting(path, seen), requestKey })),
  );
  expect((await proof.repositoryChecks.query({ repositoryId })).checks).toMatchObject([{ argv: ['npm', 'test'] }]);
  expect(await proposals.get.query({ path })).toMatchObject({
    repository: { setupCommand: NPM_INSTALL },
    setupCommand: null,
    checks: [],
  });
});

test('a set-up of one’s own is never replaced', async ({ server, scratch }) => {
  const { proposals, project } = server.api;
  const path = scratch.repository({ ...site, 'test_app.py': '' });
  const before = await proposals.get.query({ path });
  await project.saveRepository.mutate({ path, setupCommand: 'make ready # mine' });
  expect(await failureOf(proposals.accept.mutate(accepting(path, before)))).toMatchObject({ code: 'conflict' });
  // pytest's check needs the .venv that only the proposed set-up makes.
  expect((await proposals.get.query({ path })).setupCommand).toMatch(/^\(make ready # mine\n\) &&\nmkdir .*venv/);
});

test('checks of one’s own get only the set-up that they can use', async ({ server, scratch }) => {
  const path = scratch.repository({ ...site, 'test_app.py': '' });
  const { id: repositoryId } = await server.api.project.saveRepository.mutate({ path });
  await server.api.proof.saveRepositoryCheck.mutate({ repositoryId, check: { kind: 'command', argv: ['pytest'] } });
  expect(await server.api.proposals.get.query({ path })).toMatchObject({ setupCommand: NPM_INSTALL, checks: [] });
});

test('the CLI proposes, accepts, and takes hidden tests', async ({ scratch }) => {
  const program = await (await Program.create(scratch)).serve();
  const path = scratch.repository(site, 'site');
  const { stdout } = await program.run(['repo', 'site', '--checks-in', 'workspace', '--tests', 'qa/ !qa/tool.js']);
  expect(stdout).toMatch(
    /tests +qa\/ !qa\/tool.js\n.*check +npm test\n.*site --accept\n.*--checks-in clean --accept$/s,
  );
  expect(await program.json('repo', 'site', '--checks-in', 'clean', '--accept')).toMatchObject({
    checksIn: 'clean',
    setupCommand: NPM_INSTALL,
    accepted: { checks: [{ name: 'npm test' }] },
    proposal: { setupCommand: null, checks: [] },
  });

  writeFiles(scratch.root, { '12:30.js': 'secret', 'large.js': 'x'.repeat(256 * 1024 + 1) });
  const add = (...options) =>
    program.run([
      '--json',
      'check',
      'add',
      '--repo',
      path,
      ...options.flatMap((option) => ['--hidden', option]),
      '--',
      'node',
      '--test',
    ]);
  const added = await add('12:30.js:./test/secret.test.js');
  expect(JSON.parse(added.stdout).items.at(-1).hidden).toEqual([{ path: 'test/secret.test.js' }]);
  expect(added.stderr).toContain('not secret');
  const refusals = await Promise.all([
    add('gone.js:a.js'),
    add('large.js:a.js'),
    add('12:30.js:../a.js'),
    add('large.js'),
  ]);
  expect(refusals.map((refusal) => JSON.parse(refusal.stdout).error.message)).toEqual(
    ['there is no file gone.js', 'limit of 256 kB', 'inside the checkout', 'as FILE:PATH'].map((cause) =>
      expect.stringContaining(cause),
    ),
  );
});
