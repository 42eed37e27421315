import { type Assessment, type CheckStanding, isVerified } from './assessment';
import { type Change, type Evidence, type EvidenceOf, type Finding, type NextStep, ofKind } from './evidence';
import type { SessionSummary, Task } from './task';
import type { Usage } from './usage';

/** What a receipt cannot vouch for, in English, for the CLI and as that part of the English catalogue. */
export const gapText = {
  no_checks: 'The task has no checks, so nothing can verify it.',
  unproven: 'Some checks have no result for the files as they are now.',
  earlier_tree: 'The files changed after the task was completed. Its proof is for an earlier tree.',
  verified_earlier: 'The task was verified when it was completed. Its checks and findings no longer say so.',
  no_change: 'No file differs from the base.',
  nothing_turned_green: 'Every check passed before the change too, so none shows that it works.',
  tests_changed: 'Existing tests were edited. Read those edits before you trust the checks.',
  usage_unknown: 'An agent gave no figures for its usage.',
} as const;
export type Gap = keyof typeof gapText;

export interface Receipt {
  task_id: string;
  title: string;
  goal: string;
  state: Task['state'];
  step: string;
  axes: Pick<Task, 'execution' | 'outcome' | 'control'>;
  /** The files as they are now, and as they were when the task was completed. */
  tree: string | null;
  proven_tree: string | null;
  diff: Change | null;
  checks: CheckStanding[];
  /** The open ones. */
  findings: Finding[];
  /** The sign-off or override that a completed task rests on. */
  decision: EvidenceOf<'sign_off' | 'override'> | null;
  gaps: Gap[];
  next_step: NextStep | null;
  usage: Usage;
  sessions: SessionSummary[];
  /** The newest page, newest first. */
  evidence: Evidence[];
  evidence_total: number;
}

export function gapsOf(
  { checks, findings }: Assessment,
  outcome: Task['outcome'],
  { state, tree, proven_tree, diff, usage }: Pick<Receipt, 'state' | 'tree' | 'proven_tree' | 'diff' | 'usage'>,
) {
  const isOutdated = state === 'completed' && proven_tree !== null && tree !== null && proven_tree !== tree;
  const commands = checks.filter(({ check }) => check.kind === 'command');
  const found: Record<Gap, boolean> = {
    no_checks: checks.length === 0,
    unproven: !isOutdated && checks.some(({ status }) => status === 'stale' || status === 'unrun'),
    earlier_tree: isOutdated,
    verified_earlier:
      state === 'completed' && outcome === 'verified' && !isOutdated && !isVerified({ checks, findings }),
    no_change: diff?.files === 0,
    nothing_turned_green:
      commands.length === checks.length &&
      commands.length > 0 &&
      commands.every(({ trend }) => trend === 'still_green'),
    tests_changed: checks.length > 0 && (diff?.changedTests.length ?? 0) > 0,
    usage_unknown: usage.sessionsWithoutFigures > 0,
  };
  return (Object.keys(found) as Gap[]).filter((gap) => found[gap]);
}

export const latestChange = (evidence: Evidence[]) => ofKind(evidence, 'change').at(-1)?.change ?? null;
