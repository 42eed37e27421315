// Which of an entrant's tests are new, and what they say about a rival's code.
import type { CheckRun } from './check';
import { failedThenPassed } from './compare-tests';
import type { RivalTest } from './race';
import type { TestResult, TestResults } from './test-results';

const keyOf = ({ file, name }: TestResult) => `${file}\0${name}`;

interface AuthorRuns {
  baseline: TestResults | null;
  own: TestResults | null;
  /** The author's tests on the base's code. */
  withoutChange: TestResults | null;
  /** Whether the author changed this file, as the runner names it. */
  isEdited(file: string): boolean;
}

/** Those that pass on their author's code, and that the base lacks or that were edited to fail without the change. */
export function findNewTests({ baseline, own, withoutChange, isEdited }: AuthorRuns) {
  const old = baseline?.tests ?? [];
  const oldNames = new Set(old.map(({ name }) => name));
  const passedBefore = old.filter(({ status }) => status === 'passed').map(keyOf);
  const failsWithoutChange = new Set(failedThenPassed(withoutChange, own).map(keyOf));
  const sharpened = new Set(passedBefore.filter((key) => failsWithoutChange.has(key)));
  // The base has no names for the tests of a file that could not load there, although they are not new.
  const neverLoaded = new Set(baseline?.unloaded.map(({ file }) => file).filter((file) => !isEdited(file)));
  return (own?.tests ?? []).filter(
    (test) =>
      test.status === 'passed' &&
      (sharpened.has(keyOf(test)) || (!oldNames.has(test.name) && !neverLoaded.has(test.file ?? ''))),
  );
}

/** How JavaScript and Python say, only once a test runs, that a name or a file is not there. */
const MISSING_NAME = [
  /(\w+)\)? is not a (?:function|constructor)/,
  /has no attribute '(\w+)'/,
  /cannot import name '(\w+)'/,
  /No module named '(?:\w+\.)*(\w+)'/,
  /Cannot find module '(?:[^']*\/)?([\w-]+)[.\w]*'/,
];

export const missingNameIn = (message = '') =>
  MISSING_NAME.map((pattern) => pattern.exec(message)?.[1]).find((name) => name !== undefined);

export interface RivalRun {
  run: CheckRun;
  results: TestResults | null;
  /** Names that only the author's own change has. */
  authorNames: Set<string>;
}

/** What became of each of an author's new tests on a rival's code. */
export function judgeRival(newTests: TestResult[], rival: RivalRun): Omit<RivalTest, 'check'>[] {
  const found = new Map<string, TestResult>();
  for (const test of rival.results?.tests ?? []) {
    // Of two tests with one name, a failure counts.
    if (found.get(keyOf(test))?.status !== 'failed') found.set(keyOf(test), test);
  }
  return newTests.map((test) => {
    const { file, name } = test;
    const { status, message } = found.get(keyOf(test)) ?? {};
    if (status === 'passed') return { file, name, result: 'passed' };
    if (status !== 'failed') return { file, name, ...judgeUnrun(test, rival) };
    const needsAuthor = rival.authorNames.has(missingNameIn(message) ?? '');
    return { file, name, result: needsAuthor ? 'unloaded' : 'failed', message };
  });
}

function judgeUnrun({ file }: TestResult, { run, results }: RivalRun): Pick<RivalTest, 'result' | 'message'> {
  // One file that cannot load stops all of a pytest run, and all of a Go package.
  const unloaded = results?.unloaded.find((entry) => entry.file === file) ?? results?.unloaded[0];
  if (unloaded) return { result: 'unloaded', message: unloaded.message };
  // Otherwise code could get round a test by hanging, or by ending the run.
  const wasReached = (results?.tests.length ?? 0) > 0 || run.cause === 'timeout' || run.cause === 'cut_short';
  return { result: wasReached ? 'failed' : 'unloaded', message: `It did not run to its end. ${run.detail}` };
}
