import { type Assessment, type CheckStanding, isVerified, standingFindings } from './assessment';
import { hasHiddenTests, runsTests } from './check';
import type { Attempt } from './control';
import { type Change, type Evidence, type EvidenceOf, type Finding, type NextStep, ofKind } from './evidence';
import type { PermissionKind } from './message';
import { type NamedTests, namedTests } from './named-tests';
import type { Race } from './race';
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
  flaky: 'A check failed and then passed on the same files, so its pass may be luck.',
  tests_unread:
    'The result of each test could not be read, so a test that went missing would not be noticed. Have the check write a JUnit report or TAP.',
  inline_tests: 'Tests lie inside changed source files, so they could not be run apart from the change.',
  dependencies_changed: 'Dependencies changed. The checks ran with the new ones, which can affect any result.',
  hidden_not_secret: 'Without the sandbox, hidden tests are not secret: an agent can find them on the server.',
  ran_in_workspace:
    'Checks ran in the workspace, where files that git ignores count too. The repository’s settings offer a clean checkout.',
  usage_unknown: 'An agent gave no figures for its usage.',
} as const;
type Gap = keyof typeof gapText;

export type AcceptedFinding = Finding & { acceptance: Pick<Evidence, 'by' | 'at'> & { note: string } };

/** Where the work stands in one repository. What could not be read is null. */
export interface ReceiptRepository {
  name: string;
  /** Null on a detached HEAD. */
  branch: string | null;
  base: string;
  base_commit: string | null;
  commit: string | null;
  /** The files differ from those of `commit`. */
  uncommitted: boolean | null;
}

/** How an agent's request for permission was answered. */
export interface PermissionRecord {
  request: string;
  answer: PermissionKind;
  by: string;
}

export interface Receipt {
  task_id: string;
  title: string;
  goal: string;
  state: Task['state'];
  step: string;
  axes: Pick<Task, 'execution' | 'outcome' | 'control'>;
  /** These two are the task's. */
  verdict: Task['verdict'];
  proof: Task['proof'];
  repositories: ReceiptRepository[];
  /** The files as they are now, and as they were when the task was completed. */
  tree: string | null;
  proven_tree: string | null;
  diff: Change | null;
  checks: CheckStanding[];
  tests: NamedTests;
  /** The open ones. */
  findings: Finding[];
  /** Those that still hold, and that a person accepted. */
  accepted: AcceptedFinding[];
  /** The sign-off or override that a completed task rests on. */
  decision: EvidenceOf<'sign_off' | 'override'> | null;
  gaps: Gap[];
  next_step: NextStep | null;
  usage: Usage;
  /** The race that its work won, or is to come from. `usage` is the winner's alone. */
  race: Omit<Race, 'examinations'> | null;
  sessions: SessionSummary[];
  /** The newest few under a contract, with their approvals and budgets. */
  attempts: Attempt[];
  /** The newest few, newest first. */
  permissions: PermissionRecord[];
  permissions_total: number;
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
  const passed = commands.filter(({ status }) => status === 'passed');
  const ranOldTests = checks.some(({ oldTests }) => oldTests !== null && oldTests.status !== 'error');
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
      commands.every(({ trend }) => trend === 'still_green') &&
      namedTests(checks).proving.count === 0,
    tests_changed: checks.length > 0 && (diff?.changedTests.length ?? 0) > 0 && !ranOldTests,
    flaky: checks.some(({ flaky }) => flaky),
    tests_unread: passed.some(
      ({ check, result }) => runsTests(check) && result?.source === 'observed' && !result.tests,
    ),
    inline_tests: commands.length > 0 && (diff?.inlineTests?.length ?? 0) > 0,
    dependencies_changed: commands.length > 0 && (diff?.dependencies?.length ?? 0) > 0,
    hidden_not_secret: commands.some(({ check, ranIn, sandboxed }) => hasHiddenTests(check) && ranIn && !sandboxed),
    ran_in_workspace: commands.some(({ ranIn }) => ranIn === 'workspace'),
    usage_unknown: usage.sessionsWithoutFigures > 0,
  };
  return (Object.keys(found) as Gap[]).filter((gap) => found[gap]);
}

export function acceptedFindings({ checks, evidence }: Pick<Receipt, 'checks' | 'evidence'>): AcceptedFinding[] {
  const resolutions = ofKind(evidence, 'resolution');
  return standingFindings(evidence, checks).flatMap((finding) => {
    const resolution = resolutions.find(({ findingId }) => findingId === finding.id);
    return resolution
      ? { ...finding, acceptance: { by: resolution.by, at: resolution.at, note: resolution.text } }
      : [];
  });
}

/** A trend compares two different sets of tests, so it is left out where the other runs say more, or the pass is luck. */
export function shownTrend({ trend, flaky, oldTests, withoutChange }: CheckStanding) {
  const isContradicted =
    oldTests?.status === 'failed' || (trend === 'still_green' && withoutChange?.status === 'failed');
  return flaky || isContradicted ? null : trend;
}

export const latestChange = (evidence: Evidence[]) => ofKind(evidence, 'change').at(-1)?.change ?? null;
