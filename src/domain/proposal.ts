import type { CheckSpec } from './check';

export type CommandCheck = Extract<CheckSpec, { kind: 'command' }>;

/** What a repository's committed files suggest, and it does not have yet. None of it runs until an owner accepts it. */
export interface Proposal {
  /** The whole new set-up command, or null to leave the stored one as it is. */
  setupCommand: string | null;
  /** The names of the package managers that it adds, such as `npm` and `pip`. */
  tools: string[];
  checks: CommandCheck[];
  /** Set if the repository has no check that runs tests and none was found: the kinds of project that lack tests. */
  missingTests: (keyof typeof missingTestsText)[];
  /** Manifests that could not be read, so that the proposal may lack something. */
  unreadable: { path: string; reason: string }[];
}

export const hasSomethingToAccept = ({ setupCommand, checks }: Proposal) => setupCommand !== null || checks.length > 0;

/** In English, for the CLI and as that part of the English catalogue. */
export const missingTestsText = {
  node: 'package.json has no test script. Add one, such as "test": "node --test", and commit it.',
  python: 'No file is named test_*.py or *_test.py. Add one, such as tests/test_app.py, and commit it.',
  go: 'No file is named *_test.go. Add one, and commit it.',
  ruby: 'There is no spec/*_spec.rb or test/*_test.rb. Add one, and commit it.',
  java: 'There is nothing under src/test. Add a test there, and commit it.',
  unknown: 'No committed file says how to run tests, as package.json, pyproject.toml, Cargo.toml or go.mod would.',
} as const;
