import type { CheckResult, ErrorCause } from './check';
import type { NameList } from './test-results';

/** A run on a mix of the base and the task: the code of one, with the tests of the other. */
export interface MixedRun {
  status: CheckResult;
  /** The first few tests that failed, of `failedCount`. */
  failed: string[];
  failedCount: number;
  /** The first few files that could not be loaded. */
  unloaded: string[];
  detail: string;
  cause?: ErrorCause;
}

/** What the other runs of a check that passed add to its own. */
export interface Comparison {
  /** The base's tests on the task's code. Null if no test changed. */
  oldTests: MixedRun | null;
  /** The task's tests on the base's code. Null if no test changed. */
  withoutChange: MixedRun | null;
  /** New or changed tests that fail without the change, and pass with it. */
  provingTests: NameList;
  /** Tests of the base that failed there, and pass now as they were. */
  fixedTests: NameList;
  /** New tests that pass without the change too, and so show nothing about it. */
  idleTests: NameList;
}
