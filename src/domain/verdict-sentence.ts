import { counted } from './counted';
import type { Task } from './task';
import { verdictText } from './verdict';
import { adviceText } from './verdict-advice';

/** What a verdict rests on, or what it lacks, in English. Empty where its title says it all. */
export function explainVerdict({ verdict, proof }: Pick<Task, 'verdict' | 'proof'>) {
  switch (verdict) {
    case 'proven':
      return proof.provingTests === 1
        ? '1 new test fails without this change and passes with it.'
        : `${counted(proof.provingTests, 'new test')} fail without this change and pass with it.`;
    case 'verified':
      return `${proof.checks === 1 ? 'The check' : `All ${proof.checks} checks`} passed on exactly these files.`;
    case 'flaky':
      return 'A check failed and then passed on the same files.';
    case 'old_tests_fail':
      return 'The tests pass as this change left them, but not as they were.';
    case 'tests_missing':
      return 'Tests that ran before this change are now missing or skipped.';
    case 'could_not_run':
      return adviceText[proof.errorCause ?? 'other'];
    case 'no_checks':
      return adviceText.no_checks;
    case 'reported':
      return proof.checks === 0 ? adviceText.no_checks : '';
    case 'stale':
      return 'The files changed after the checks ran.';
    case 'earlier_files':
      return 'The files changed after the task was completed.';
    default:
      return '';
  }
}

export const describeVerdict = (task: Pick<Task, 'verdict' | 'proof'>) =>
  `${verdictText[task.verdict]}. ${explainVerdict(task)}`.trim();
