// Which of an entrant's tests are new, and what they say about a rival's code.
import type { CheckRun, ErrorCause } from './check';
import { failedThenPassed, keyOf } from './compare-tests';
import { isNamedAsCode, missingNameIn } from './missing-name';
import type { RivalTest } from './race';
import type { TestResult, TestResults } from './test-results';

interface AuthorRuns {
  baseline: TestResults | null;
  own: TestResults;
  /** The author's tests on the base's code. */
  withoutChange: TestResults | null;
  /** Whether the author changed this file, as the runner names it. */
  isEdited(file: string): boolean;
}

/** Those that pass on their author's code, and that the base lacks or that were edited to fail without the change. */
export function findNewTests({ baseline, own, withoutChange, isEdited }: AuthorRuns) {
  const old = new Map(baseline?.tests.map((test) => [keyOf(test), test]));
  const present = new Set(own.tests.map(keyOf));
  const moved = new Set([...old.values()].filter((test) => !present.has(keyOf(test))).map(({ name }) => name));
  const failsWithoutChange = new Set(failedThenPassed(withoutChange, own).map(keyOf));
  // The base has no names for tests that could not load or run there, although they are not new.
  const isUnnamedOnBase = (file: string) => !baseline || baseline.unloaded.some((entry) => entry.file === file);

  function isNew(test: TestResult) {
    const before = old.get(keyOf(test));
    if (before) return before.status === 'passed' && failsWithoutChange.has(keyOf(test));
    return !moved.has(test.name) && (test.file === null || !isUnnamedOnBase(test.file) || isEdited(test.file));
  }
  return own.tests.filter((test) => test.status === 'passed' && isNew(test));
}

interface RivalRun {
  run: CheckRun;
  results: TestResults | null;
  output: string;
  /** Names that only the author's own change has. */
  authorNames: Set<string>;
  /** The task's. What it asks for by name is nobody's own helper. */
  description: string;
}

type Judgement = Pick<RivalTest, 'result' | 'message'>;

/** The code can bring these about, so it could otherwise get round a test by hanging or by ending the run. */
const CAUSED_BY_CODE: (ErrorCause | undefined)[] = ['timeout', 'cut_short', 'report'];

function isAskedFor({ description }: RivalRun, message: string | undefined) {
  const name = missingNameIn(message);
  return name !== undefined && isNamedAsCode(description, name);
}

/** A failure for want of the author's own helper says no more than a test that cannot load. */
function failedUnlessHelper(rival: RivalRun, cause: string | undefined) {
  const isHelper = rival.authorNames.has(missingNameIn(cause) ?? '') && !isAskedFor(rival, cause);
  return isHelper ? 'unloaded' : 'failed';
}

function judgeUnreported({ file }: TestResult, rival: RivalRun): Judgement {
  const { run, results, output } = rival;
  const { tests = [], unloaded = [] } = results ?? {};
  // One file that cannot load stops all of a pytest run.
  const obstacle = unloaded.find((entry) => entry.file === file) ?? (tests.length === 0 || !file ? unloaded[0] : null);
  if (obstacle)
    return { result: isAskedFor(rival, obstacle.message) ? 'failed' : 'unloaded', message: obstacle.message };
  const wasReached = tests.length > 0 || run.status !== 'error' || CAUSED_BY_CODE.includes(run.cause);
  return {
    result: wasReached ? failedUnlessHelper(rival, output) : 'unloaded',
    message: `It did not run to its end. ${run.detail}`,
  };
}

/** What became of each of an author's new tests on a rival's code. */
export function judgeRival(newTests: TestResult[], rival: RivalRun): Omit<RivalTest, 'check'>[] {
  const reported = new Map<string, TestResult>();
  for (const test of rival.results?.tests ?? []) {
    // Of two tests with one name, a failure counts.
    if (reported.get(keyOf(test))?.status !== 'failed') reported.set(keyOf(test), test);
  }
  function judge(test: TestResult): Judgement {
    const { status, message } = reported.get(keyOf(test)) ?? {};
    if (status === 'passed') return { result: 'passed' };
    if (status === 'skipped') return { result: 'failed', message: 'It was skipped.' };
    return status ? { result: failedUnlessHelper(rival, message), message } : judgeUnreported(test, rival);
  }
  return newTests.map((test) => ({ file: test.file, name: test.name, ...judge(test) }));
}

/** For a check that gives no result for each test: all the author's tests count as one. */
export function judgeWholeRun(rival: RivalRun): Judgement {
  const { status, cause, detail } = rival.run;
  if (status === 'passed') return { result: 'passed' };
  const wasReached = status === 'failed' || CAUSED_BY_CODE.includes(cause);
  return { result: wasReached ? failedUnlessHelper(rival, rival.output) : 'unloaded', message: detail };
}
