// Compares, test by test, the four runs of a check: the base's tests and the task's, each on the code of both.
import { groupBy } from './group-by';
import type { NameList, TestResult, TestResults } from './test-results';

const LISTED = 20;
const NAME_CHARACTERS = 300;
/** What a runner names when it could not begin at all. */
const HOLDS_NO_TESTS = /^\.$|(^|\/)conftest\.py$/;
const IS_PATH = /\/|\.(py|[cm]?[jt]sx?)$/;

export const keyOf = ({ file, name }: TestResult) => `${file}\0${name}`;
const ran = ({ status }: TestResult) => status !== 'skipped';
const withStatus = (results: TestResults | null, status: TestResult['status']) =>
  results?.tests.filter((test) => test.status === status) ?? [];

export const nameList = (names: string[]): NameList => ({
  count: names.length,
  names: names.slice(0, LISTED).map((name) => name.slice(0, NAME_CHARACTERS).toWellFormed()),
});

export const namesOf = (tests: TestResult[]) => tests.map(({ name }) => name);

/** Only leaves are reported, so a test that failed before it reached its subtests has another name once it passes. */
const parentKeysOf = (tests: TestResult[]) =>
  new Set(
    tests.flatMap((test) =>
      [...test.name.matchAll(/\/| > /g)].map(({ index }) => keyOf({ ...test, name: test.name.slice(0, index) })),
    ),
  );

/** Pairs each test of `left` with at most one of `right` that has the same key. Returns those left over on each side. */
function unpaired(left: TestResult[], right: TestResult[], key: (test: TestResult) => string) {
  const free = groupBy(right, key);
  const leftOver = left.filter((test) => free.get(key(test))?.pop() === undefined);
  return [leftOver, [...free.values()].flat()] as const;
}

/**
 * The tests that ran in `before`, and are missing or skipped in `after`. A test that gave way to a new one counts as
 * renamed. With the same test files on both sides, that holds only for one that passed, within its file: its name may
 * hold a date or a port.
 */
export function findLostTests(
  before: TestResults,
  after: TestResults | null,
  { hasSameFiles }: { hasSameFiles: boolean },
) {
  const now = after?.tests ?? [];
  const [absent, newcomers] = unpaired(before.tests.filter(ran), now.filter(ran), keyOf);
  const parents = parentKeysOf(newcomers);
  const moved = absent.filter((test) => test.status === 'passed' || !parents.has(keyOf(test)));
  const [gone, renamed] = hasSameFiles ? [moved, newcomers] : unpaired(moved, newcomers, ({ name }) => name);

  const skipped = new Set(namesOf(withStatus(after, 'skipped')));
  const wasSkipped = new Set(withStatus(before, 'skipped').map(keyOf));
  const mayBeRenamed = (test: TestResult) => !skipped.has(test.name) && (!hasSameFiles || test.status === 'passed');
  const [unmatched] = unpaired(
    gone.filter(mayBeRenamed),
    renamed.filter((test) => !wasSkipped.has(keyOf(test))),
    ({ file }) => (hasSameFiles ? `${file}` : ''),
  );
  const lost = namesOf([...gone.filter((test) => !mayBeRenamed(test)), ...unmatched]);
  return hasSameFiles ? [...lost, ...findUnrun(before, after)] : lost;
}

/** The tests of a file that could not load have no names yet. Once it loads, some must run, and none be skipped. */
function findUnrun(before: TestResults, after: TestResults | null) {
  const byFile = groupBy(after?.tests ?? [], ({ file }) => file);
  const stillUnloaded = new Set(after?.unloaded.map(({ file }) => file));
  return before.unloaded.flatMap(({ file }) => {
    const tests = byFile.get(file);
    if (tests) return namesOf(tests.filter((test) => !ran(test)));
    const standsForOthers = HOLDS_NO_TESTS.test(file) && byFile.size > 0 && !byFile.has(null);
    // A JUnit report names a module where a probe names a file, and its tests have no file.
    const isFromReport = byFile.has(null) && !IS_PATH.test(file);
    return stillUnloaded.has(file) || standsForOthers || isFromReport ? [] : file;
  });
}

export function failedThenPassed(before: TestResults | null, after: TestResults | null) {
  const passing = withStatus(after, 'passed');
  const keys = new Set([...passing.map(keyOf), ...parentKeysOf(passing)]);
  return withStatus(before, 'failed').filter((test) => keys.has(keyOf(test)));
}

interface FourResults {
  baseline: TestResults | null;
  own: TestResults | null;
  /** If no test changed, these are the task's own and the baseline. */
  oldTests: TestResults | null;
  withoutChange: TestResults | null;
}

/** Sorts the tests that pass on the task's files by what they show about the change. */
export function sortPassingTests({ baseline, own, oldTests, withoutChange }: FourResults) {
  const keysOf = (results: TestResults | null, status: TestResult['status']) =>
    new Set(withStatus(results, status).map(keyOf));
  const failedOnBase = keysOf(baseline, 'failed');
  const passesWithout = keysOf(withoutChange, 'passed');
  const oldNames = new Set(namesOf(baseline?.tests ?? []));
  const passing = withStatus(own, 'passed');
  return {
    proving: namesOf(failedThenPassed(withoutChange, own).filter((test) => !failedOnBase.has(keyOf(test)))),
    fixed: namesOf(failedThenPassed(baseline, oldTests)),
    idle: namesOf(passing.filter((test) => passesWithout.has(keyOf(test)) && !oldNames.has(test.name))),
  };
}
