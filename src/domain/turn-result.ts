import { assess } from './assessment';
import type { Check, CheckRun } from './check';
import { type Evidence, type Finding, ofKind } from './evidence';
import { type NamedTests, namedTests } from './named-tests';
import { type Assessed, summarise, unpassedRuns } from './proof-summary';
import { type AcceptedFinding, acceptedFindings } from './receipt';
import type { ProofSummary } from './task';
import { type Verdict, verdictOf } from './verdict';

/** What the checks said about the files that one turn left. A chat shows it under its message at `position`. */
export interface TurnResult {
  position: number;
  /** It is the task's own verdict. Otherwise the task has moved on. */
  isCurrent: boolean;
  verdict: Verdict;
  proof: ProofSummary;
  tests: NamedTests;
  /** The checks that failed or could not run. */
  unpassed: (Pick<CheckRun, 'status' | 'detail'> & { id: string; name: string })[];
  /** The other open findings. */
  findings: Finding[];
  accepted: AcceptedFinding[];
}

export function resultDetails(assessed: Assessed) {
  return {
    tests: namedTests(assessed.checks),
    unpassed: unpassedRuns(assessed).map(({ id, name, status, detail }) => ({ id, name, status, detail })),
    findings: assessed.findings.filter(({ cause }) => cause !== 'failed_check'),
    accepted: acceptedFindings(assessed),
  };
}

interface CheckedTurn {
  position: number;
  tree: string;
  /** When its checks began, and when those of the task's next turn did. */
  from: string;
  until: string | undefined;
}

/** A turn's result as it stood before the next turn was checked. Null if nothing was found out about its files. */
export function earlierResult(turn: CheckedTurn, checks: Check[], allEvidence: Evidence[]): TurnResult | null {
  const { position, tree, from, until } = turn;
  // The next turn's claims, and the findings about its files, are recorded before its checks begin.
  const isAboutTurn = (entry: Evidence) =>
    entry.source !== 'claimed' && (entry.source === 'external' || entry.tree === tree);
  const evidence = allEvidence.filter(
    (entry) => entry.at <= from || ((until === undefined || entry.at <= until) && isAboutTurn(entry)),
  );
  const assessed = { ...assess(checksOfTheTime(checks, evidence, tree), evidence, tree), evidence };
  const proof = { ...summarise(assessed, null), checking: null, runningCheckId: null };
  if (proof.passed === 0 && proof.problem === null) return null;
  const verdict = verdictOf({
    state: 'in_progress',
    outcome: 'unknown',
    execution: 'finished',
    blocker: null,
    proof,
    tree,
    provenTree: null,
  });
  return { position, isCurrent: false, verdict, proof, ...resultDetails(assessed) };
}

/** Leaves out the checks that were added since, and stands in for those that were edited or removed. */
function checksOfTheTime(checks: Check[], evidence: Evidence[], tree: string) {
  const runs = ofKind(evidence, 'check');
  const known = checks.filter(({ id, kind }) => kind === 'external' || runs.some(({ checkId }) => checkId === id));
  const all = new Map(known.map((check) => [check.id, check]));
  for (const { checkId: id, name, tree: ranOn } of runs) {
    if (!id || ranOn !== tree || all.has(id)) continue;
    all.set(id, { id, name, kind: 'command', argv: [], junit: null, timeoutSeconds: 0, repositoryId: null });
  }
  return [...all.values()];
}
