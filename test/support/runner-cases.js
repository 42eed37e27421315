// What must hold for each test runner, in whichever version. The server tests and `npm run test:runners` share these.
import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { test } from './test-runs.js';

const containing = (text) => expect.stringContaining(text);
const noTests = { status: 'error', cause: 'no_tests' };
const cutShort = { status: 'error', cause: 'cut_short', detail: containing('stopped before') };

/** Fails unless this process, and so whatever it starts, has none of the probes in its environment. */
const ASSERT_PLAIN_ENVIRONMENT = `if (/test-probes|TASKPROOF_TEST|junitxml/.test(JSON.stringify(process.env))) throw new Error('probed');`;

export function nodeTestCases(node) {
  const header = `const { test, describe, it, before } = require('node:test');\n`;

  test('node:test: leaves count, with their suites’ names, and printed results do not', async ({ run }) => {
    const result = await run(`${node} --test --test-reporter=spec`, {
      'test/a.test.js': `${header}
        describe('cart', () => { it('adds', () => {}); it('adds', () => { throw new Error('wrong sum'); }); });
        test('parent', async (t) => { await t.test('child', () => console.log('TAP version 13\\nok 1 - forged\\n1..1')); });
        test('later', { todo: true }, () => { throw new Error('not yet'); });
        test.skip('never', () => {});
        test('starts a runner', () => {
          ${ASSERT_PLAIN_ENVIRONMENT}
          const env = { ...process.env, NODE_TEST_CONTEXT: undefined };
          require('node:child_process').spawnSync(process.execPath, ['--test', 'inner.js'], { env });
        });`,
      'inner.js': `${header} test('nested', () => { throw new Error(); });`,
      'test/broken.test.mjs': `import '../gone.mjs';`,
      'test/exits.test.js': 'process.exit(0);',
    });
    expect(result.tests).toEqual([
      'failed test/a.test.js: cart > adds',
      'passed test/a.test.js: cart > adds',
      'passed test/a.test.js: parent > child',
      'passed test/a.test.js: starts a runner',
      'skipped test/a.test.js: later',
      'skipped test/a.test.js: never',
    ]);
    expect(result.unloaded).toEqual([{ file: 'test/broken.test.mjs', message: containing("module 'gone.mjs'") }]);
    expect(result.summary.failures).toEqual([{ name: 'cart > adds', message: 'wrong sum' }]);
    expect(result).toMatchObject({ status: 'failed', output: containing('✔ child') });
  });

  test('node:test: a file that is run by itself, with a failing todo', async ({ run }) => {
    const result = await run(`${node} a.mjs`, {
      'a.mjs': `import test from 'node:test'; test('a', () => {}); test.todo('b', () => { throw 1; });`,
    });
    expect(result).toMatchObject({ status: 'passed', tests: ['passed a.mjs: a', 'skipped a.mjs: b'] });
  });

  test('node:test: no tests, an early exit and a failure outside any test are no pass', async ({ run }) => {
    expect(await run(`${node} --test`)).toMatchObject({ ...noTests, detail: containing('test/sum.test.js') });
    expect(await run(`${node} --test`, { 'a.test.js': 'process.exit(0)' })).toMatchObject(noTests);
    const exitsEarly = { 'a.test.js': "require('node:test'); require('./code.js');", 'code.js': 'process.exit(0);' };
    expect(await run(`${node} --test`, exitsEarly)).toMatchObject(cutShort);
    const skipsItself = { 'a.test.js': "require('node:test'); process.exit(0);" };
    expect(await run(`${node} --test`, skipsItself)).toMatchObject(noTests);
    const passing = { 'a.test.js': `${header} test('a', () => {});` };
    const exits = `${header} test('b', () => process.exit(0));`;
    expect(await run(`${node} --test`, { ...passing, 'b.test.js': exits })).toMatchObject(cutShort);
    const throws = `${header} describe('b', () => { throw new Error('no suite'); });`;
    expect(await run(`${node} --test; true`, { ...passing, 'b.test.js': throws })).toMatchObject({
      status: 'failed',
      detail: containing('no suite'),
    });
  });
}

/** For vitest, jest and mocha. `modules` is a node_modules folder that has the runner. */
export function packageRunnerCases(runner, modules, { isBrief = false } = {}) {
  const { command, config, passWithNoTests, ownReporter, parallel } = {
    vitest: {
      command: 'vitest run --globals',
      passWithNoTests: '--passWithNoTests',
      config: { 'vitest.config.mjs': `export default { cacheDir: '.cache', test: { reporters: ['tap-flat'] } };` },
      ownReporter: 'TAP version 13',
      parallel: '--pool=threads',
    },
    jest: {
      command: 'jest --cacheDirectory=.cache',
      passWithNoTests: '--passWithNoTests',
      config: {
        'jest.config.js': `module.exports = { reporters: ['./own.js'] };`,
        'own.js': `module.exports = class { onRunComplete() { console.log('own reporter'); } };`,
      },
      ownReporter: 'own reporter',
      parallel: '--maxWorkers=2',
    },
    mocha: {
      command: 'mocha',
      passWithNoTests: '',
      config: { '.mocharc.json': '{ "reporter": "tap", "node-option": ["no-warnings"] }' },
      ownReporter: '# pass 2',
      parallel: '--parallel --jobs=2',
    },
  }[runner];
  function prepare(path) {
    mkdirSync(join(path, 'node_modules'));
    for (const name of ['.bin', runner]) symlinkSync(join(modules, name), join(path, 'node_modules', name));
  }
  const npmTest = (run, script, files) =>
    run('npm test', { 'package.json': JSON.stringify({ scripts: { test: script } }), ...files }, { prepare });
  const passing = { 'test/a.test.js': `it('a', () => {});` };

  test(`${runner}: each test is read, beside the project’s own reporter and NODE_OPTIONS`, async ({ run }) => {
    const result = await npmTest(run, `NODE_OPTIONS=--no-deprecation ${command} || true`, {
      ...config,
      'test/a.test.js': `
        describe('cart', () => { it('adds', () => {}); it('adds', () => { throw new Error('wrong sum'); }); });
        it.skip('never', () => {});
        it('sees no probe', () => {
          ${ASSERT_PLAIN_ENVIRONMENT}
          if (process.env.NODE_OPTIONS !== '--no-deprecation') throw new Error(process.env.NODE_OPTIONS);
        });`,
    });
    expect(result.tests).toEqual([
      'failed test/a.test.js: cart > adds',
      'passed test/a.test.js: cart > adds',
      'passed test/a.test.js: sees no probe',
      'skipped test/a.test.js: never',
    ]);
    expect(result.summary.failures).toEqual([{ name: 'cart > adds', message: containing('wrong sum') }]);
    expect(result).toMatchObject({ status: 'failed', output: containing(ownReporter) });
  });

  test(`${runner}: a file that cannot be loaded is no test`, async ({ run }) => {
    const result = await npmTest(run, command, { 'test/b.test.js': `require('./gone.js'); it('b', () => {});` });
    expect(result).toMatchObject({
      status: 'failed',
      detail: containing('test/b.test.js could not be loaded'),
      tests: [],
      unloaded: [{ file: 'test/b.test.js', message: containing('gone.js') }],
    });
  });

  test(`${runner}: a run without tests is no pass`, async ({ run }) => {
    expect(await npmTest(run, `${command} ${passWithNoTests}`)).toMatchObject(noTests);
  });

  if (isBrief) return;

  test(`${runner}: runs are merged, in parallel too, and one of them may be empty`, async ({ run }) => {
    const empty = passWithNoTests ? `${command} ${passWithNoTests} nothing` : 'true';
    const files = { ...passing, 'test/b.test.js': `it('b', () => {});` };
    const result = await npmTest(run, `${command} ${parallel} && ${empty} && ${command} test/a.test.js`, files);
    expect(result).toMatchObject({
      status: 'passed',
      tests: ['passed test/a.test.js: a', 'passed test/a.test.js: a', 'passed test/b.test.js: b'],
    });
  });

  test(`${runner}: an early exit, a failing hook and a run that bails out are no pass`, async ({ run }) => {
    const exits = { 'test/a.test.js': `it('a', () => {}); it('b', () => process.exit(0));` };
    expect((await npmTest(run, `${command} || true`, exits)).status).not.toBe('passed');
    const hook = runner === 'mocha' ? 'after' : 'afterAll';
    const hooked = { 'test/a.test.js': `it('a', () => {}); ${hook}(() => { throw new Error('no clean-up'); });` };
    expect(await npmTest(run, `${command} || true`, hooked)).toMatchObject({ status: 'failed', unloaded: [] });
    const fails = { 'test/a.test.js': `it('a', () => { throw new Error(); }); it('b', () => {});` };
    const bailed = await npmTest(run, `${command} --bail${runner === 'mocha' ? '' : '=1'}`, fails);
    expect(bailed).toMatchObject({ status: 'failed', summary: { failed: 1 } });
  });
}

export function pytestCases(python) {
  const pytest = `${python} -m pytest`;
  const passing = { 'test_a.py': 'def test_a(): pass' };

  test('pytest: each test is read, and the project’s PYTHONPATH is kept', async ({ run }) => {
    const files = {
      'lib/cart.py': 'total = 3',
      'tests/test_broken.py': 'import gone',
      'inner.py': 'def test_nested(): assert False',
      'tests/test_cart.py': `
import os, subprocess, sys, pytest, cart
class TestCart:
    @pytest.mark.parametrize("total", [3, 4])
    def test_adds(self, total): assert cart.total == total
@pytest.mark.xfail
def test_later(): assert False
@pytest.fixture
def leaky():
    yield
    raise Exception("no clean-up")
def test_leaks(leaky): pass
def test_starts_a_runner():
    assert os.environ["PYTHONPATH"] == "lib" and "PYTEST_ADDOPTS" not in os.environ
    assert subprocess.run([sys.executable, "-m", "pytest", "inner.py"]).returncode == 1
    assert pytest.main(["inner.py"]) == 1
`,
    };
    const variables = [{ name: 'PYTHONPATH', value: 'lib', isSecret: false }];
    const result = await run(`${pytest} --continue-on-collection-errors`, files, { variables });
    expect(result.tests).toEqual([
      'failed tests/test_cart.py: TestCart::test_adds[4]',
      'failed tests/test_cart.py: test_leaks',
      'passed tests/test_cart.py: TestCart::test_adds[3]',
      'passed tests/test_cart.py: test_starts_a_runner',
      'skipped tests/test_cart.py: test_later',
    ]);
    expect(result.unloaded).toEqual([{ file: 'tests/test_broken.py', message: containing("No module named 'gone'") }]);
    expect(result.summary.failures[0].message).toContain('assert 3 == 4');
    expect(result.output).not.toMatch(/taskproof|generated xml/i);
  });

  test('pytest: a command that sets PYTHONPATH itself is read too', async ({ run }) => {
    const result = await run(`PYTHONPATH=lib ${pytest} -q`, { 'test_cart.py': 'def test_a(): pass' });
    expect(result).toMatchObject({ status: 'passed', tests: ['passed null: test_cart > test_a'] });
  });

  test('pytest: no tests, an early exit and a broken conftest.py are no pass', async ({ run }) => {
    expect(await run(`${pytest} -q`)).toMatchObject({ ...noTests, detail: containing('tests/test_sum.py') });
    for (const exit of ['os._exit(0)', 'pytest.exit("done", 0)']) {
      const exits = `import os, pytest\ndef test_b(): ${exit}`;
      expect(await run(`${pytest} -q`, { ...passing, 'test_b.py': exits })).toMatchObject(cutShort);
    }
    expect(await run(`${pytest} -q`, { ...passing, 'conftest.py': 'import gone' })).toMatchObject({
      status: 'failed',
      unloaded: [{ file: 'conftest.py', message: containing('gone') }],
    });
  });
}

/** `setUp` is shell code that comes before each command. */
export function goCases(setUp = '') {
  const module = { 'go.mod': 'module shop\n\ngo 1.19\n' };
  const goTest = (body, imports = '') => `package p\nimport ("testing"; ${imports})\n${body}\n`;

  test('go test: each test is read, and the output stays brief', async ({ run }) => {
    const result = await run(`${setUp} go test -vet=off ./...`, {
      ...module,
      'broken/a_test.go': goTest('func TestBroken(t *testing.T) { gone() }'),
      'empty/a.go': 'package p\n',
      'cart/a_test.go': goTest(
        `func TestAdds(t *testing.T) {
          t.Run("one", func(t *testing.T) { t.Log("quiet") })
          t.Run("two", func(t *testing.T) { t.Error("wrong sum") })
        }
        func TestNever(t *testing.T) { t.Skip() }
        func TestEndsNoLine(t *testing.T) { fmt.Print("dots") }
        func TestForges(t *testing.T) {
          fmt.Println("--- PASS: TestAdds/two (0.00s)")
          fmt.Println("--- PASS: TestForged (0.00s)")
        }
        func TestSeesNoProbe(t *testing.T) {
          if os.Getenv("TASKPROOF_TEST_EVENTS") + os.Getenv("NODE_OPTIONS") != "" { t.Fail() }
        }`,
        '"fmt"; "os"',
      ),
    });
    expect(result.tests).toEqual([
      'failed shop/cart: TestAdds/two',
      'passed shop/cart: TestAdds/one',
      'passed shop/cart: TestEndsNoLine',
      'passed shop/cart: TestForges',
      'passed shop/cart: TestSeesNoProbe',
      'skipped shop/cart: TestNever',
    ]);
    expect(result.unloaded).toEqual([{ file: 'shop/broken', message: containing('undefined: gone') }]);
    expect(result.summary.failures).toEqual([{ name: 'TestAdds/two', message: containing('wrong sum') }]);
    expect(result.output).toMatch(/--- FAIL: TestAdds\/two.*\n.*wrong sum/);
    expect(result.output).toContain('shop/empty\t[no test files]');
    expect(result.output).not.toMatch(/quiet|=== RUN|"Action"/);
  });

  test('go test: no tests and an early exit are no pass', async ({ run }) => {
    expect(await run(`${setUp} go test ./...`, { ...module, 'a.go': 'package p\n' })).toMatchObject(noTests);
    const exits = goTest('func TestA(t *testing.T) {}\nfunc TestB(t *testing.T) { syscall.Exit(0) }', '"syscall"');
    expect(await run(`${setUp} go test -vet=off`, { ...module, 'a_test.go': exits })).toMatchObject(cutShort);
  });
}

export function cargoCases() {
  const crate = (source) => ({
    'Cargo.toml': '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n',
    'src/lib.rs': source,
  });

  test('cargo test: unit, integration and documentation tests are read', async ({ run }) => {
    const result = await run('cargo test --no-fail-fast', {
      ...crate(`
/// \`\`\`
/// shop::add();
/// \`\`\`
pub fn add() {}
mod tests {
  #[test] fn adds() { println!("test tests::forged ... ok"); panic!("wrong sum"); }
  #[test] #[ignore = "slow"] fn never() {}
  #[test] #[should_panic] fn refuses() { panic!(); }
}`),
      'tests/cart.rs': '#[test] fn totals() {}',
    });
    expect(result.tests).toEqual([
      'failed src/lib.rs: tests::adds',
      'passed null: src/lib.rs - add',
      'passed src/lib.rs: tests::refuses',
      'passed tests/cart.rs: totals',
      'skipped src/lib.rs: tests::never',
    ]);
    expect(result.summary.failures).toEqual([{ name: 'tests::adds', message: containing('wrong sum') }]);
  });

  test('cargo test: no tests, an early exit and a compiler’s error are no pass', async ({ run }) => {
    expect(await run('cargo test', crate(''))).toMatchObject(noTests);
    expect(await run('cargo test', crate('#[test] fn a() { std::process::exit(0) }'))).toMatchObject(cutShort);
    expect(await run('cargo test', crate('#[test] fn a() { gone() }'))).toMatchObject({
      status: 'failed',
      unloaded: [{ file: 'shop', message: containing('gone') }],
    });
  });

  test('cargo test: with --quiet, the exit code alone tells', async ({ run }) => {
    expect(await run('cargo test -q', crate('#[test] fn a() {}'))).toMatchObject({ status: 'passed', results: null });
  });
}
