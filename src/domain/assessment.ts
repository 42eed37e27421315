import type { Check, CheckPlace, CheckResult } from './check';
import type { MixedRun } from './comparison';
import { type Evidence, type EvidenceOf, type Finding, type NextStep, ofKind } from './evidence';
import { isForgeResult, standingForgeResults } from './forge-results';

type Result = EvidenceOf<'check'>;

/** How the current result compares with that on the base commit. */
export type Trend = 'red_to_green' | 'still_green' | 'newly_red' | 'still_red';

export interface CheckStanding {
  check: Check;
  status: CheckResult | 'stale' | 'unrun';
  /** The result for the current tree; failing that, the latest. */
  result: Result | null;
  baseline: EvidenceOf<'baseline'> | null;
  trend: Trend | null;
  /** Where `result` was made. Null without one, and for CI's. */
  ranIn: CheckPlace | null;
  sandboxed: boolean;
  /** It failed on the current files before it passed on them. `flakyTests` are the first few that did. */
  flaky: boolean;
  flakyTests: string[];
  /** These two are those of `result.comparison`, and null unless that is for the current files. */
  oldTests: MixedRun | null;
  withoutChange: MixedRun | null;
}

export interface Assessment {
  checks: CheckStanding[];
  findings: Finding[];
  /** Something says that the work is done, although nothing may prove it. */
  isReported: boolean;
  nextStep: NextStep | null;
}

export const fails = ({ status }: CheckStanding) => status === 'failed' || status === 'error';

export const isVerified = ({ checks, findings }: Pick<Assessment, 'checks' | 'findings'>) =>
  checks.length > 0 && checks.every(({ status }) => status === 'passed') && findings.length === 0;

export const nameKey = (name: string) => name.trim().toLowerCase();

/** Taskproof itself, the CI tokens for one repository, or one job on a forge. */
const reporterOf = (result: Result) => `${result.repositoryId} ${isForgeResult(result) ? result.name : ''}`;

/** What a task's evidence, oldest first, says about its files as they are now. Claims decide nothing. */
export function assess(checks: Check[], evidence: Evidence[], tree: string | null): Assessment {
  const fromForges = new Set(standingForgeResults(evidence));
  const results = ofKind(evidence, 'check').filter((result) =>
    isForgeResult(result) ? fromForges.has(result) : result.source !== 'claimed' && !result.changedDuring,
  );
  const posted = results.filter((result) => result.source === 'external' && !isForgeResult(result));
  const isCurrent = (result: Result) =>
    result.source === 'external' ? holdsTree(tree, result.tree) : result.tree === tree;
  /** The latest result for the current files. Failing that, the latest for any earlier state of the task's files. */
  const decisive = (group: Result[]) =>
    group.findLast(isCurrent) ?? group.findLast((result) => result.source === 'observed' || result.wasCurrent);

  /** Each reporter's result counts: no one's pass hides another's failure. */
  const worst = (group: Result[]) => {
    const verdicts = [...new Set(group.map(reporterOf))]
      .flatMap((reporter) => decisive(group.filter((result) => reporterOf(result) === reporter)) ?? [])
      .sort((a, b) => group.indexOf(a) - group.indexOf(b));
    const current = verdicts.filter(isCurrent);
    // Of several passes, Taskproof's own says the most.
    const pass = current.findLast(({ source }) => source === 'observed') ?? current.at(-1);
    return current.find(({ status }) => status !== 'passed') ?? pass ?? verdicts.at(-1);
  };
  // With several repositories, CI's test of one says nothing about a command that spans them.
  // Anyone who can push can name a forge's job, so that never stands in for a run of Taskproof's own.
  const countsFor = (check: Check, result: Result) =>
    nameKey(result.name) === nameKey(check.name) &&
    (check.kind === 'external' || !isForgeResult(result)) &&
    (check.repositoryId
      ? check.repositoryId === result.repositoryId
      : check.kind === 'external' || !tree?.includes('+'));

  const standings = checks.map((check): CheckStanding => {
    const checkResults = results.filter((result) =>
      result.source === 'external' ? countsFor(check, result) : result.checkId === check.id,
    );
    const result = worst(checkResults) ?? null;
    const statusIfNotCurrent = checkResults.length > 0 ? 'stale' : 'unrun';
    const status = result && isCurrent(result) ? result.status : statusIfNotCurrent;
    const baseline = ofKind(evidence, 'baseline').findLast(({ checkId }) => checkId === check.id) ?? null;
    const comparison = status === 'passed' ? result?.comparison : undefined;
    const failedBefore = result && status === 'passed' ? failuresLike(result, checkResults) : [];
    return {
      check,
      status,
      result,
      baseline,
      trend: trendOf(baseline?.status, status),
      ranIn: result?.source === 'observed' ? (result.ranIn ?? 'workspace') : null,
      sandboxed: result?.sandboxed ?? false,
      flaky: check.kind === 'command' && failedBefore.length > 0,
      flakyTests: [...new Set(failedBefore.flatMap(({ tests }) => tests?.failures.map(({ name }) => name) ?? []))],
      oldTests: comparison?.oldTests ?? null,
      withoutChange: comparison?.withoutChange ?? null,
    };
  });

  // CI may report under a name that matches no check. Such a failure is a finding; such a pass proves nothing.
  const unlisted = new Set(posted.map(({ name }) => nameKey(name)));
  for (const { name } of checks) unlisted.delete(nameKey(name));
  const failures = [
    ...standings.map(({ result }) => (result && isForgeResult(result) ? null : result)),
    ...[...unlisted].map((key) => worst(posted.filter(({ name }) => nameKey(name) === key))),
    // A forge runs nothing on a fix until it is pushed, so its failure holds only for the files that it saw.
    ...[...fromForges].filter(isCurrent),
  ].flatMap((result) => (result && result.status !== 'passed' ? [result] : []));

  const resolved = new Set(ofKind(evidence, 'resolution').map(({ findingId }) => findingId));
  const findings = [
    ...failures.map(({ id, name, detail, at }): Finding => ({ id, cause: 'failed_check', subject: name, detail, at })),
    ...standingFindings(evidence, standings),
  ].filter(({ id }) => !resolved.has(id));

  const nextStep = ofKind(evidence, 'section').at(-1)?.nextStep ?? null;
  return { checks: standings, findings, isReported: evidence.some(claimsSuccess), nextStep };
}

/** Failures, hangs and crashes of the same check with the same files and the same set-up. */
const failuresLike = (pass: Result, results: Result[]) =>
  results.filter(
    ({ status, cause, source, tree, setUpId, ranIn }) =>
      (status === 'failed' || cause === 'timeout' || cause === 'cut_short') &&
      source === pass.source &&
      tree === pass.tree &&
      setUpId === pass.setUpId &&
      ranIn === pass.ranIn,
  );

/** The findings about files and tests that still hold, whether or not a person has accepted them. */
export function standingFindings(evidence: Evidence[], standings: CheckStanding[]): Finding[] {
  const all = ofKind(evidence, 'finding');
  // CI's pass says nothing about the old tests, so it closes no finding of Taskproof's own run.
  const ownRuns = ofKind(evidence, 'check').filter(
    ({ source, changedDuring }) => source === 'observed' && !changedDuring,
  );
  const runs = standings.flatMap(({ check, result }) =>
    result?.source === 'observed' ? result : (ownRuns.findLast(({ checkId }) => checkId === check.id) ?? []),
  );
  const raised = new Set(runs.flatMap(({ findingIds = [] }) => findingIds));
  const moved = new Set(runs.flatMap(({ movedTestFiles = [] }) => movedTestFiles));
  const aboutFiles = new Map(
    all.filter(({ checkId }) => !checkId).map((entry) => [`${entry.cause} ${entry.subject}`, entry]),
  );
  return [
    ...[...aboutFiles.values()].filter(({ cause, subject }) => cause !== 'test_deleted' || !moved.has(subject)),
    ...all.filter(({ id }) => raised.has(id)),
  ].map(({ id, cause, subject, detail = '', at, checkId, tests, files }) => ({
    id,
    cause,
    subject,
    detail,
    at,
    checkId,
    tests,
    files,
  }));
}

const claimsSuccess = (entry: Evidence) =>
  entry.kind === 'completion_claim' ||
  (entry.kind === 'section' && entry.status === 'completed') ||
  (entry.kind === 'check' && entry.source === 'claimed' && entry.status === 'passed');

/** A run that ended in an error says nothing about the code, on either side. */
function trendOf(base: CheckResult | undefined, now: CheckStanding['status']): Trend | null {
  if (base === 'failed' && now === 'passed') return 'red_to_green';
  if (base === 'failed' && now === 'failed') return 'still_red';
  if (base === 'passed' && now === 'passed') return 'still_green';
  if (base === 'passed' && now === 'failed') return 'newly_red';
  return null;
}

/** CI tests one repository's commit, so its tree is one part of the task's. */
export function holdsTree(taskTree: string | null, tree: string | null) {
  return taskTree?.split('+').includes(tree ?? '') ?? false;
}
