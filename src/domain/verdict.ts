import { isSameVersion, type ProvenPull } from './intake';
import type { Task } from './task';

/** Each verdict's title in English, for the CLI, the Markdown receipt and as that part of the English catalogue. */
export const verdictText = {
  proven: 'Verified by new tests',
  verified: 'Verified',
  flaky: 'Passed only on a retry',
  tests_failed: 'Tests failed',
  check_failed: 'A check failed',
  old_tests_fail: 'The old tests fail',
  tests_missing: 'Tests are missing',
  finding: 'Needs a closer look',
  could_not_run: 'A check could not run',
  checking: 'Checking',
  working: 'In progress',
  blocked: 'Blocked',
  stale: 'Proof out of date',
  reported: 'Reported, not verified',
  no_checks: 'No checks',
  unchecked: 'Not checked yet',
  partly_checked: 'Partly checked',
  overridden: 'Completed by override',
  signed_off: 'Signed off, not verified',
  earlier_files: 'Changed since completion',
  earlier_checks: 'Verified earlier',
  passed_since: 'Checked after completion',
} as const;
export type Verdict = keyof typeof verdictText;

/** The verdicts that come of a check that did not pass, or of an open finding. */
export type Problem = Extract<
  Verdict,
  'tests_failed' | 'check_failed' | 'old_tests_fail' | 'tests_missing' | 'finding' | 'could_not_run'
>;

export const isVerifiedVerdict = (verdict: Verdict) => verdict === 'proven' || verdict === 'verified';

interface VerdictFacts extends Pick<Task, 'state' | 'outcome' | 'execution' | 'blocker' | 'proof'> {
  /** The files as last seen, and as they were when the task was completed. */
  tree: string | null;
  provenTree: string | null;
  provesPull?: ProvenPull | null;
}

/** The results are then about other files than the pull request's. If it is closed, that can stay so for good. */
const lacksLastCommit = ({ provesPull }: VerdictFacts) =>
  provesPull ? !isSameVersion(provesPull.latest, provesPull.broughtIn) : false;

/** How well a task is proven. Every screen, the CLI and the export show this, so none is greener than another. */
export function verdictOf(facts: VerdictFacts): Verdict {
  const { state, outcome, execution, blocker, proof } = facts;
  if (state === 'completed') return completedVerdict(facts);
  if (proof.checking === 'tree' && proof.checks > 0) return 'checking';
  if (execution === 'running') return 'working';
  if (proof.problem) return proof.problem;
  if (blocker !== null) return 'blocked';
  if (proof.stale > 0) return 'stale';
  if (allPassed(proof)) return lacksLastCommit(facts) ? 'stale' : passingVerdict(proof);
  if (outcome === 'reported') return 'reported';
  if (proof.checks === 0) return 'no_checks';
  return proof.passed > 0 ? 'partly_checked' : 'unchecked';
}

/** The outcome stays the one that the gate gave, while files can still change, and checks be added, removed and run. */
function completedVerdict(facts: VerdictFacts): Verdict {
  const { outcome, proof, tree, provenTree } = facts;
  if (proof.decision === 'override') return 'overridden';
  if (proof.problem) return proof.problem;
  if (tree !== null && provenTree !== null && tree !== provenTree) return 'earlier_files';
  if (allPassed(proof) && lacksLastCommit(facts)) return 'earlier_files';
  if (allPassed(proof) && proof.flaky > 0) return 'flaky';
  if (outcome === 'verified') return allPassed(proof) ? passingVerdict(proof) : 'earlier_checks';
  if (allPassed(proof)) return 'passed_since';
  return proof.decision ? 'signed_off' : 'reported';
}

const allPassed = ({ checks, passed }: Task['proof']) => checks > 0 && passed === checks;

function passingVerdict({ flaky, provingTests }: Task['proof']): Verdict {
  if (flaky > 0) return 'flaky';
  return provingTests > 0 ? 'proven' : 'verified';
}
