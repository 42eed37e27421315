import type { TestResult } from './test-results';

/** What a probe in a test runner writes, one to a line of JSON. A `file` is an absolute path, or a Go package. */
export type TestEvent =
  /** A runner is there whose tests are reported, so if none follows, none ran. */
  | { type: 'runner'; name: string }
  /** A `start` without its `end` means that the runner was cut short. */
  | { type: 'start' | 'end' }
  | ({ type: 'test' } & TestResult)
  | { type: 'unloaded'; file: string; message: string }
  /** A failure outside any test, such as that of a hook. */
  | { type: 'fault'; message: string };

/** Between the names of a test's suites and its own, where the runner has no such mark itself. */
export const SUITE_SEPARATOR = ' > ';
