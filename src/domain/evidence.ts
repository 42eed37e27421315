import type { Channel } from './access';
import type { CheckPlace, CheckRun } from './check';
import type { Comparison } from './comparison';
import type { ReviewDecision } from './task-review';
import type { NameList } from './test-results';

/** Set by the channel that the evidence came through, never by its sender. A client's `hook` proves nothing. */
export type Source = 'claimed' | 'hook' | 'observed' | 'external' | 'signed_off';

/** `signed_off` stands for any word of a person's, but a review that asks for changes must not read as a sign-off. */
export const shownSource = ({ kind, source }: Evidence) => (kind === 'review' ? 'review' : source);

export const sectionStatuses = ['started', 'checkpoint', 'completed', 'blocked', 'handed_off'] as const;

export interface NextStep {
  text: string;
  owner: string;
}

/** What a task's files differ from their base by. */
export interface Change {
  files: number;
  added: number;
  removed: number;
  /** These three lists hold only their first few entries. */
  paths: string[];
  changedTests: string[];
  commits: { id: string; subject: string }[];
  /** The first few changed manifests and lock files. Absent in what release 0.1.0 stored, like `inlineTests`. */
  dependencies?: string[];
  /** The first few changed source files that hold tests themselves. Those tests cannot be run apart from the code. */
  inlineTests?: string[];
}

/** Findings in English, for the CLI, for agents and as that part of the English catalogue. */
export const findingText = {
  failed_check: 'A check did not pass',
  protected_path: 'A protected file was changed',
  test_deleted: 'A test file was deleted or renamed',
  read_only_changed: 'A read-only attempt changed files',
  old_tests_fail: 'The tests as they were do not pass on the new code',
  tests_missing: 'Tests that ran before are now missing or skipped',
  test_aware_code: 'Code outside the tests deals with the test runner',
} as const;
export type FindingCause = keyof typeof findingText;

/** What a person needs to judge a finding about tests. */
interface FindingFacts {
  /** Set if a run of that check raised it. Its subject is then the check's name. */
  checkId?: string;
  tests?: NameList;
  /** The first few test files that the task edited, renamed, deleted or added, as the Changes panel lists them. */
  files?: string[];
  /** What was seen, in a sentence or a line of code. */
  detail?: string;
}

export type EvidenceBody =
  | (CheckRun & {
      kind: 'check';
      name: string;
      /** Set for Taskproof's own runs. */
      checkId?: string;
      /** The files changed while the check ran, so its result counts for no tree. */
      changedDuring?: true;
      /** Absent in what release 0.1.0 stored, which ran in the workspace, without a sandbox. */
      ranIn?: CheckPlace;
      sandboxed?: boolean;
      /** Tells one set-up of the clean checkout from another. */
      setUpId?: string;
      comparison?: Comparison;
      /** The findings about its tests that this run raised. Each is open only while the latest run names it. */
      findingIds?: string[];
      /** Test files that were deleted or renamed, and whose tests this run shows to be still there. */
      movedTestFiles?: string[];
      /** These four are set for CI's results. `wasCurrent`: the commit held the task's files when it was posted. */
      repositoryId?: string;
      commit?: string;
      url?: string;
      wasCurrent?: boolean;
      /** Set if it was read on a forge, and not posted with a CI token. It tells two runs of one job apart. */
      forgeRunId?: string;
    })
  | (CheckRun & { kind: 'baseline' | 'merge_check'; name: string; checkId: string; commit: string })
  | { kind: 'change'; change: Change }
  | { kind: 'artifact'; path: string; sha256: string; bytes: number; description: string; isNew: boolean }
  | {
      kind: 'section';
      status: (typeof sectionStatuses)[number];
      summary: string;
      files: string[];
      blocker: string | null;
      nextStep: NextStep | null;
    }
  | { kind: 'comment' | 'completion_claim' | 'closure' | 'override'; text: string }
  /** `version` tells one state of the subject from another, so that a further change is a new finding. */
  | (FindingFacts & { kind: 'finding'; cause: Exclude<FindingCause, 'failed_check'>; subject: string; version: string })
  | { kind: 'resolution'; findingId: string; text: string }
  | { kind: 'check_removed'; name: string }
  | { kind: 'review'; decision: ReviewDecision; text: string }
  | { kind: 'sign_off' };

/** A finding that Taskproof raises about the files themselves, and that only a person closes. */
export type Violation = Omit<Extract<EvidenceBody, { kind: 'finding' }>, 'kind'>;

/** Who recorded a piece of evidence: a person, an agent's session or a CI token. */
export interface EvidenceAuthor {
  name: string;
  channel?: Channel;
  agentId?: string;
  sessionId?: string;
}

export type Evidence = EvidenceBody & {
  id: string;
  source: Source;
  /** Null for what Taskproof saw itself. */
  by: EvidenceAuthor | null;
  /** The files that it is about: git's tree id, or with several repositories their ids joined by `+`. */
  tree: string | null;
  hasOutput: boolean;
  at: string;
};

export type EvidenceOf<Kind extends Evidence['kind']> = Evidence & { kind: Kind };

export const ofKind = <Kind extends Evidence['kind']>(all: Evidence[], kind: Kind) =>
  all.filter((entry): entry is EvidenceOf<Kind> => entry.kind === kind);

/** An open finding. Its id is that of the evidence behind it. */
export interface Finding extends FindingFacts {
  id: string;
  cause: FindingCause;
  /** The check's name, or the file. */
  subject: string;
  detail: string;
  at: string;
}

export function describeFinding({ cause, subject, detail, tests }: Omit<Finding, 'id' | 'at'>) {
  const unnamed = tests ? tests.count - tests.names.length : 0;
  const rest = unnamed > 0 ? [tests?.names.length ? `and ${unnamed} more` : `${unnamed} in all`] : [];
  const listed = [...(tests?.names ?? []), ...rest].join('; ');
  return [`${findingText[cause]}: ${subject}.`, listed && `${listed}.`, detail].filter(Boolean).join(' ');
}
