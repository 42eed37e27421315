// Whoever reads a task may be its agent, so of a check with hidden tests only counts are kept. The code under test
// could put the tests' text into any name or message.
import type { CheckRun } from '@/domain/check';
import type { NameList } from '@/domain/test-results';

function describe({ status, cause, tests }: CheckRun) {
  const ran = tests ? tests.total - tests.skipped : 0;
  if (tests && tests.failed > 0) return `${tests.failed} of ${ran} tests failed.`;
  if (status === 'passed') return tests ? `${ran} of ${tests.total} tests passed.` : 'It passed.';
  if (tests?.unloaded?.length) return 'A test file could not be loaded.';
  if (status === 'failed') return 'It failed.';
  if (cause === 'timeout') return 'It ran out of time.';
  if (cause === 'no_tests') return 'No test ran.';
  return cause === 'missing_program' ? 'A program that it needs is not installed.' : 'It could not run to its end.';
}

export function withCountsOnly(run: CheckRun): CheckRun {
  if (run.cause === 'set_up') return run;
  const { status, cause, durationMs, tests } = run;
  const counts = tests && { total: tests.total, failed: tests.failed, skipped: tests.skipped, failures: [] };
  const detail = `${describe(run)} It has hidden tests, so its output is not shown to agents.`;
  return { status, cause, durationMs, tests: counts, detail };
}

export const countOnly = (names: string[]): NameList => ({ count: names.length, names: [] });
