import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findLostTests, sortPassingTests } from './compare-tests';
import type { TestResult, TestResults } from './test-results';

const STATUSES = { '+': 'passed', '-': 'failed', '~': 'skipped' } as const;

/** `+a:one` is the passed test "one" of the file "a", and `!a` says that this file could not load. */
function run(line: string): TestResults {
  const words = line.split(' ').filter(Boolean);
  const tests = words.flatMap((word): TestResult[] => {
    const status = STATUSES[word[0] as keyof typeof STATUSES];
    const [file = '', name = ''] = word.slice(1).split(':');
    return status ? [{ file, name, status }] : [];
  });
  const unloaded = words.filter((word) => word.startsWith('!')).map((word) => ({ file: word.slice(1), message: '' }));
  return { tests, unloaded };
}

test.for([
  ['moved to another file', '+a:one', '+b:one', []],
  ['renamed', '+a:one +a:two', '+a:one +b:second', []],
  ['deleted', '+a:one +a:two', '+a:one', ['two']],
  ['skipped, beside a new one', '+a:one', '~a:one +a:new', ['one']],
  ['one of two with the same name', '+a:one +a:one', '+a:one', ['one']],
  ['deleted, while a skipped one was turned on', '+a:one ~a:two', '+a:two', ['one']],
  ['skipped before too', '~a:one', '', []],
] as const)('with edited tests: %s', ([, before, after, lost]) => {
  expect(findLostTests(run(before), run(after), { hasSameFiles: false })).toEqual(lost);
});

test.for([
  ['a name that holds a port', '+a:port-1', '+a:port-2', []],
  ['a failing test that gave way to another', '-a:one', '+a:forged', ['one']],
  ['a failing test that reaches its subtests now', '-a:one', '+a:one/first', []],
  ['a file that gave way to another', '+a:one', '+b:one', ['one']],
  ['a file that loads now, and runs nothing', '!a +b:one', '+b:one', ['a']],
  ['a file that loads now, and skips a test', '!a', '+a:one ~a:two', ['two']],
  ['a conftest.py that loads now', '!tests/conftest.py', '+a:one', []],
  ['a conftest.py that loads now, and no test', '!tests/conftest.py', '', ['tests/conftest.py']],
  ['a file that loads now', '!a', '+a:one', []],
] as const)('with the same tests: %s', ([, before, after, lost]) => {
  expect(findLostTests(run(before), run(after), { hasSameFiles: true })).toEqual(lost);
});

test('results that cannot be read any more lose every test', () => {
  expect(findLostTests(run('+a:one -a:two'), null, { hasSameFiles: true }).sort()).toEqual(['one', 'two']);
});

test('no fewer tests are lost than have stopped running, and adding tests loses none', () => {
  const word = fc.stringMatching(/^[-+~][ab]:[xyz]$/);
  const results = fc.array(word, { maxLength: 8 }).map((words) => words.join(' '));
  const running = (line: string) => run(line).tests.filter(({ status }) => status !== 'skipped').length;
  fc.assert(
    fc.property(results, results, fc.boolean(), (before, other, hasSameFiles) => {
      const lost = findLostTests(run(before), run(other), { hasSameFiles });
      expect(lost.length).toBeGreaterThanOrEqual(running(before) - running(other));
      expect(findLostTests(run(before), run(`${other} ${before}`), { hasSameFiles })).toEqual([]);
    }),
  );
});

test('passing tests are sorted by what they show', () => {
  expect(
    sortPassingTests({
      baseline: run('+a:old -a:broken +a:tightened'),
      own: run('+a:old +a:broken +a:tightened +a:regression +a:idle +b:unloadable'),
      oldTests: run('+a:old +a:broken +a:tightened'),
      withoutChange: run('+a:old -a:broken -a:tightened -a:regression +a:idle !b'),
    }),
  ).toEqual({ proving: ['tightened', 'regression'], fixed: ['broken'], idle: ['idle'] });
});
