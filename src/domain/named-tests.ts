import type { CheckStanding } from './assessment';
import type { NameList } from './test-results';

/** What a task's checks say about single tests, on the files as they are now. */
export interface NamedTests {
  failed: NameList;
  /** They failed on these files, and then passed on them. */
  flaky: NameList;
  /** These three are those of `Comparison`. */
  proving: NameList;
  fixed: NameList;
  idle: NameList;
}

/** Two checks may run the same test, which then counts once. */
function merged(lists: (NameList | undefined)[]): NameList {
  const present = lists.filter((list) => list !== undefined);
  const names = [...new Set(present.flatMap((list) => list.names))];
  const isRepeated = (name: string, index: number) => present.slice(0, index).some((list) => list.names.includes(name));
  const count = present.reduce(
    (sum, list, index) => sum + list.count - list.names.filter((name) => isRepeated(name, index)).length,
    0,
  );
  return { count, names };
}

export function namedTests(checks: CheckStanding[]): NamedTests {
  const resultsOf = (wanted: CheckStanding['status']) =>
    checks.flatMap(({ status, result }) => (status === wanted && result ? result : []));
  const comparisons = resultsOf('passed').map(({ comparison }) => comparison);
  const reports = resultsOf('failed').flatMap(({ tests }) => tests ?? []);
  return {
    failed: merged(reports.map(({ failed, failures }) => ({ count: failed, names: failures.map(({ name }) => name) }))),
    flaky: merged(checks.map(({ flakyTests }) => ({ count: flakyTests.length, names: flakyTests }))),
    proving: merged(comparisons.map((comparison) => comparison?.provingTests)),
    fixed: merged(comparisons.map((comparison) => comparison?.fixedTests)),
    idle: merged(comparisons.map((comparison) => comparison?.idleTests)),
  };
}
