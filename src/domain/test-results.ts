/** One test, as its runner reported it. A `todo` test counts as skipped, even if it fails. */
export interface TestResult {
  /** With the names of its suites, but without its file, so that a test that was moved keeps its name. */
  name: string;
  /** From the folder that the check ran in; for Go, the package. Null if the runner does not say. */
  file: string | null;
  status: 'passed' | 'failed' | 'skipped';
  /** Why it failed. */
  message?: string;
}

/** Every test of one run. The same tests have the same names and files in any run, in whichever folder it is made. */
export interface TestResults {
  tests: TestResult[];
  /** Files or packages that could not be loaded or compiled. Their tests did not run, and so did not fail. */
  unloaded: { file: string; message: string }[];
}

/** Some names, of which only the first few are kept. Those of a check with hidden tests are only counted. */
export interface NameList {
  count: number;
  names: string[];
}
