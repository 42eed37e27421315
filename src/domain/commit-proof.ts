import { fails } from './assessment';
import type { StatusState } from './pull-request';
import type { Receipt } from './receipt';
import { isVerifiedVerdict, type Verdict, verdictOf, verdictText } from './verdict';
import { describeVerdict } from './verdict-sentence';

/** GitHub refuses a longer description of a status. */
const DESCRIPTION_CHARACTERS = 140;

/** What a task's proof says about one commit. Without `receipt`, it says nothing about that commit yet. */
export interface CommitProof {
  state: StatusState;
  description: string;
  receipt: Receipt | null;
}

/** The verdicts that waiting does not change. Any other that is not verified leaves the status pending. */
const FAILURES: Verdict[] = [
  'tests_failed',
  'check_failed',
  'old_tests_fail',
  'tests_missing',
  'finding',
  'could_not_run',
  'flaky',
  'no_checks',
];

export const pending = (description: string): CommitProof => ({ state: 'pending', description, receipt: null });

/** Taskproof has itself run, on the task's present files, every check that it can run, and each has passed. */
export const passesOwnChecks = ({ checks }: Pick<Receipt, 'checks'>) =>
  checks.every(({ check, status, ranIn }) => check.kind === 'external' || (status === 'passed' && ranIn !== null));

/** A failure stays open until its check passes, also once the files have changed. It says nothing about the new ones. */
const failedOnlyOnEarlierFiles = ({ checks, findings }: Receipt) =>
  findings.length > 0 &&
  !checks.some(fails) &&
  findings.every(({ id }) =>
    checks.some(({ check, status, result }) => check.kind !== 'external' && status === 'stale' && result?.id === id),
  );

/** `holdsTaskFiles`: the commit's tree is the one that the receipt is about. */
export function proofOfCommit(receipt: Receipt, holdsTaskFiles: boolean): CommitProof {
  const { axes, proof, tree } = receipt;
  // A commit is judged by its files alone, so how and when the task was completed or blocked does not count.
  const verdict = verdictOf({
    state: 'in_progress',
    outcome: 'unknown',
    execution: axes.execution,
    blocker: null,
    proof,
    tree,
    provenTree: null,
  });
  if (verdict === 'working') return pending('An agent is working on this change.');
  if (verdict === 'checking') return pending('The checks are running.');
  if (!holdsTaskFiles) return pending('Not verified: this commit and the task have different files.');
  if (failedOnlyOnEarlierFiles(receipt)) return pending('Not checked yet.');
  // Whoever can push can name a job in CI, and such a pass comes with no run of the old tests.
  if (isVerifiedVerdict(verdict) && !passesOwnChecks(receipt)) {
    return pending('Not verified: only CI has run a check on these files.');
  }

  const sentence = describeVerdict({ verdict, proof });
  const unverified = FAILURES.includes(verdict) ? 'failure' : 'pending';
  const gaps = receipt.gaps.filter((gap) => gap !== 'earlier_tree' && gap !== 'verified_earlier');
  return {
    state: isVerifiedVerdict(verdict) ? 'success' : unverified,
    description: sentence.length > DESCRIPTION_CHARACTERS ? `${verdictText[verdict]}.` : sentence,
    receipt: { ...receipt, verdict, gaps },
  };
}
