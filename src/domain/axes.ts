import { type Assessment, fails, isVerified } from './assessment';
import type { Attention } from './attention';
import { describeFinding } from './evidence';
import type { ProvenPull } from './intake';
import { type Failure, flakyHoldText, holdText, type Outcome, type TaskPosition } from './task';

/** The outcome of a task that is not completed. A completed one keeps the outcome that the gate gave it. */
export function outcomeOf({ state, pendingMove }: TaskPosition, assessment: Assessment): Outcome {
  const isRefused = pendingMove?.reason === 'proof' && assessment.checks.some(fails);
  if (assessment.findings.length > 0 || isRefused) return 'finding';
  if (state === 'blocked') return 'blocked';
  if (isVerified(assessment)) return 'verified';
  return assessment.isReported ? 'reported' : 'unknown';
}

/** A task's leading reason to need a person, if it has one. */
export function attentionOf(
  task: TaskPosition & { archived: boolean; failure: Failure | null; provesPull?: ProvenPull | null },
  { checks, findings, nextStep }: Assessment,
): Attention | null {
  const { archived, state, failure, blocker, pendingMove } = task;
  if (archived || state === 'completed' || state === 'cancelled') return null;
  const attention = (kind: Attention['kind'], summary: string) => ({
    kind,
    summary,
    next_step: nextStep?.text ?? null,
    owner: nextStep?.owner ?? null,
  });
  // A blocked pull request's results are about an earlier commit, so its blocker comes before them.
  if (task.provesPull && blocker !== null) return attention('blocker', blocker);
  const failedCheck = findings.find(({ cause }) => cause === 'failed_check');
  if (failedCheck) return attention('failed_check', describeFinding(failedCheck));
  if (failure) return attention('failed_step', failure.summary);
  if (blocker !== null) return attention('blocker', blocker);
  if (findings[0]) return attention('blocker', describeFinding(findings[0]));
  if (pendingMove?.reason === 'sign_off' && checks.some(({ flaky }) => flaky))
    return attention('blocker', flakyHoldText);
  return pendingMove && pendingMove.reason !== 'checks' ? attention('blocker', holdText[pendingMove.reason]) : null;
}
