import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { resolve } from 'node:path';
import { expect } from 'vitest';
import { goCases, nodeTestCases, packageRunnerCases, pytestCases } from '../support/runner-cases.js';
import { git } from '../support/scratch.js';
import { test } from '../support/test-runs.js';

const PYTHON = '/usr/bin/python3';
const containing = (text) => expect.stringContaining(text);
const withScripts = (scripts) => ({ 'package.json': JSON.stringify({ scripts }) });
const nodeTest = (body) => `const test = require('node:test');\n${body}`;

nodeTestCases('node');
packageRunnerCases('vitest', resolve('node_modules'), { isBrief: true });
pytestCases(PYTHON);
goCases();

test.for([false, true])(
  'runners behind make are merged, and no file is left (sandbox: %s)',
  async (sandboxed, { run, skip }) => {
    skip(sandboxed && process.platform !== 'linux');
    const files = {
      Makefile: `test:\n\tcd web && node --test\n\t${PYTHON} -B -m pytest -q -p no:cacheprovider\n`,
      'test_a.py': 'def test_a(): pass',
      'web/a.test.js': nodeTest(`test('a', () => {});`),
    };
    const result = await run('make test', files, { sandboxed });
    expect(result).toMatchObject({
      status: 'passed',
      detail: '2 of 2 tests passed.',
      tests: ['passed test_a.py: test_a', 'passed web/a.test.js: a'],
    });
    expect(readdirSync(result.path, { recursive: true }).sort()).toEqual([...Object.keys(files), 'web'].sort());
  },
);

test('names and messages hold neither a secret nor the folder, and the repository’s NODE_OPTIONS stay', async ({
  run,
}) => {
  const variables = [
    { name: 'KEY', value: 'hunter2', isSecret: true },
    { name: 'NODE_OPTIONS', value: '--no-deprecation', isSecret: false },
  ];
  const body = `const { KEY, NODE_OPTIONS } = process.env;
    test(KEY + ' in ' + __filename, () => { throw new Error(KEY + '\\0 ' + NODE_OPTIONS); });`;
  const { results } = await run('node --test', { 'a.test.js': nodeTest(body) }, { variables });
  expect(results.tests).toEqual([
    { name: '*** in a.test.js', file: 'a.test.js', status: 'failed', message: '*** --no-deprecation' },
  ]);
});

test('a program that is no runner prints what it would print anywhere, and its exit code alone tells', async ({
  run,
}) => {
  const permission = process.allowedNodeEnvironmentFlags.has('--permission')
    ? '--permission'
    : '--experimental-permission';
  const line = `node -e 'console.log(new Error().stack)'; node ${permission} --no-warnings -p 1; ${PYTHON} -c 'print(1)'`;
  const result = await run(`(${line}) 2>&1`);
  expect(result).toMatchObject({ status: 'passed', results: null, summary: undefined });
  expect(result.output).toBe(execFileSync('sh', ['-c', `(${line}) 2>&1`], { encoding: 'utf8' }));
  expect(await run('echo "sh: 1: x: not found"; exit 1')).toMatchObject({ status: 'failed', results: null });
});

test('a passing suite does not outweigh the exit code, or a damaged report', async ({ run }) => {
  const files = { 'a.test.js': nodeTest(`test('a', () => {});`) };
  expect(await run('node --test; exit 3', files)).toMatchObject({ status: 'failed', tests: ['passed a.test.js: a'] });
  const damages = 'node --test; echo "{" >> "$TASKPROOF_TEST_EVENTS"';
  expect(await run(damages, files)).toMatchObject({ status: 'error', cause: 'report' });
});

test.for([
  ['no-such-runner', {}, 'missing_program', 'no-such-runner is not installed'],
  ['npm test', withScripts({ test: 'no-such-runner' }), 'missing_program', 'no-such-runner is not installed'],
  ['make test', { Makefile: 'test:\n\tno-such-runner\n' }, 'missing_program', 'no-such-runner is not installed'],
  ['make test', { Makefile: 'test:\n\ttrue && no-such-runner\n' }, 'missing_program', 'set-up command'],
  [`${PYTHON} -S -m pytest`, {}, 'missing_program', 'pytest is not installed'],
  ['npm test', withScripts({ test: 'echo "Error: no test specified" && exit 1' }), 'no_tests', 'placeholder'],
  ['npm test', withScripts({}), 'no_tests', 'no script "test"'],
  ['make test', { Makefile: 'all:\n' }, 'no_tests', 'no target "test"'],
])('%s with %j says what is missing', async ([line, files, cause, words], { run }) => {
  expect(await run(line, files)).toMatchObject({ status: 'error', cause, detail: containing(words), results: null });
});

test('a command that runs out of time has no results', async ({ run }) => {
  expect(await run('sleep 60', {}, { seconds: 0.1 })).toMatchObject({
    status: 'error',
    cause: 'timeout',
    results: null,
  });
});

test('a long report is read too', async ({ run }) => {
  const files = { long: `<testsuite>${'<testcase name="a"/>'.repeat(10_000)}</testsuite>` };
  expect((await run('cp long r.xml', files, { junit: 'r.xml' })).detail).toBe('10000 of 10000 tests passed.');
  expect(await run('head -c 150000 long > r.xml', files, { junit: 'r.xml' })).toMatchObject({ cause: 'report' });
});

test('TAP is read from standard output', async ({ run }) => {
  const result = await run(`printf '1..2\\nok 1 a\\nnot ok 2 b\\n'; echo 'ok 3 c' >&2`);
  expect(result).toMatchObject({ status: 'failed', tests: ['failed null: b', 'passed null: a'] });
});

test('the reports that a glob names are merged and removed, and an old one does not count', async ({ run }) => {
  const report = (name) => `<testsuite><testcase classname="Cart" name="${name}"/></testsuite>`;
  const options = { junit: '**/TEST-*.xml', prepare: (path) => git(path, 'init') };
  const line = `echo '${report('a')}' > one/TEST-a.xml; echo '${report('b')}' > TEST-b.xml`;
  const result = await run(line, { 'one/TEST-old.xml': report('old') }, options);
  expect(result).toMatchObject({ status: 'passed', tests: ['passed null: Cart > a', 'passed null: Cart > b'] });
  expect(git(result.path, 'status', '--short')).toBe('');
  expect(await run(`${line}; echo '<testsuite>' > TEST-c.xml`, { 'one/kept': '' }, options)).toMatchObject({
    status: 'error',
    cause: 'report',
    detail: containing('TEST-c.xml'),
  });
});
