// An agent says "done" by finishing a turn or by asking to complete its task. This finds what the checks then said.
import { nameKey } from './assessment';
import type { Check } from './check';
import { type Evidence, ofKind } from './evidence';
import type { Task } from './task';
import { earlierResult, type TurnResult } from './turn-result';
import { isVerifiedVerdict, type Verdict } from './verdict';

/**
 * `doubted`: the checks passed, but only on a retry or with a finding for a person to judge.
 * `undecided`: a check could not run, or has not yet.
 */
export type DoneResult = 'verified' | 'contradicted' | 'doubted' | 'undecided';

export interface Done {
  sessionId: string;
  result: DoneResult;
}

export interface EndedTurn {
  sessionId: string;
  /** False if it was stopped, failed or ended in a question. */
  isFinished: boolean;
  lastMessageAt: string;
  /** When its files were last read for the checks, and what they were then. */
  checkedAt: string;
  tree: string;
}

export interface TaskRecord {
  task: Pick<Task, 'outcome'> & { tree: string | null; proof: Pick<Task['proof'], 'checks' | 'passed'> };
  /** Both oldest first. */
  turns: EndedTurn[];
  evidence: Evidence[];
  /** The task's checks that only CI can pass. The others are known by their runs. */
  externalChecks: Check[];
}

/** Files that an agent left to the checks. */
interface Submission {
  sessionId: string;
  isDone: boolean;
  tree: string;
  at: string;
}

const CONTRADICTING: Verdict[] = ['tests_failed', 'check_failed', 'old_tests_fail', 'tests_missing'];

/** Each "done" of a task with its result, oldest first. The same files count once, for whoever first called them done. */
export function doneResults(record: TaskRecord): Done[] {
  const { task, evidence } = record;
  const submissions = submissionsOf(record);
  const checks = reportedChecks(record);
  const isWhollyChecked = task.outcome === 'verified' || task.proof.passed === task.proof.checks;
  const judgedTrees = new Set<string>();
  return submissions.flatMap(({ sessionId, isDone, tree, at }, index): Done | [] => {
    if (!isDone || judgedTrees.has(tree)) return [];
    judgedTrees.add(tree);
    const until = submissions.slice(index).find((later) => later.tree !== tree)?.at;
    const result = classify(earlierResult({ position: 0, tree, from: at, until }, checks, evidence));
    // Evidence cannot show a check that never began. For the present files, the task's own counts do.
    const lacksChecks = result === 'verified' && tree === task.tree && !isWhollyChecked;
    return { sessionId, result: lacksChecks ? 'undecided' : result };
  });
}

function submissionsOf({ turns, evidence }: TaskRecord) {
  const runs = ofKind(evidence, 'check').filter(({ source, changedDuring }) => source === 'observed' && !changedDuring);
  const claims = ofKind(evidence, 'completion_claim').flatMap(({ by, at }) =>
    by?.sessionId ? { sessionId: by.sessionId, at, turn: null } : [],
  );
  const endings = turns.map((turn) => ({ sessionId: turn.sessionId, at: turn.checkedAt, turn }));
  const moments = [...claims, ...endings].sort((a, b) => a.at.localeCompare(b.at));

  const submissions: Submission[] = [];
  const firstRunOnNewFiles = (from: string, until: string | undefined) =>
    runs.find(
      (run) =>
        run.at >= from && (until === undefined || run.at < until) && !submissions.some(({ tree }) => tree === run.tree),
    );
  for (const [index, { sessionId, at, turn }] of moments.entries()) {
    if (turn) {
      // If a person edited the files and ran the checks again, the turn's `tree` is theirs. The first run had the agent's.
      const first = firstRunOnNewFiles(turn.lastMessageAt, at);
      submissions.push({ sessionId, isDone: turn.isFinished, tree: first?.tree ?? turn.tree, at: first?.at ?? at });
    } else {
      const run = firstRunOnNewFiles(at, moments[index + 1]?.at);
      if (run?.tree) submissions.push({ sessionId, isDone: true, tree: run.tree, at });
    }
  }
  return submissions;
}

/** A check that was added after the task's work would leave all its passes undecided, and only its failures counted. */
function reportedChecks({ externalChecks, evidence }: TaskRecord) {
  const posted = ofKind(evidence, 'check').filter(({ source }) => source === 'external');
  return externalChecks.filter((check) => posted.some(({ name }) => nameKey(name) === nameKey(check.name)));
}

function classify(result: TurnResult | null): DoneResult {
  if (!result) return 'undecided';
  const { verdict, proof, accepted } = result;
  // With stale checks and no failed one, the verdict's problem is about earlier files.
  if (proof.stale > 0 && proof.failed === 0) return 'undecided';
  if (CONTRADICTING.includes(verdict)) return 'contradicted';
  if (isVerifiedVerdict(verdict)) return accepted.length > 0 ? 'doubted' : 'verified';
  return verdict === 'flaky' || verdict === 'finding' ? 'doubted' : 'undecided';
}
