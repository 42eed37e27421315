import type { Check, CheckResult } from './check';
import { type Evidence, type EvidenceOf, type Finding, type NextStep, ofKind } from './evidence';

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

const nameKey = (name: string) => name.trim().toLowerCase();

/** What a task's evidence, oldest first, says about its files as they are now. Claims decide nothing. */
export function assess(checks: Check[], evidence: Evidence[], tree: string | null): Assessment {
  const results = ofKind(evidence, 'check').filter((result) => result.source !== 'claimed' && !result.changedDuring);
  const external = results.filter(({ source }) => source === 'external');
  // CI tests one repository's commit, so its tree is one part of the task's.
  const isCurrent = (result: Result) =>
    result.source === 'external' ? tree?.split('+').includes(result.tree ?? '') === true : result.tree === tree;
  /** The latest result for the current files. Failing that, the latest for any earlier state of the task's files. */
  const decisive = (group: Result[]) =>
    group.findLast(isCurrent) ?? group.findLast((result) => result.source === 'observed' || result.wasCurrent);

  /** Taskproof's own result and CI's for each repository all count: no one's pass hides another's failure. */
  const worst = (group: Result[]) => {
    const verdicts = [...new Set(group.map(({ repositoryId }) => repositoryId))]
      .flatMap((id) => decisive(group.filter(({ repositoryId }) => repositoryId === id)) ?? [])
      .sort((a, b) => group.indexOf(a) - group.indexOf(b));
    const current = verdicts.filter(isCurrent);
    return current.find(({ status }) => status !== 'passed') ?? current.at(-1) ?? verdicts.at(-1);
  };
  // With several repositories, CI's test of one says nothing about a command that spans them.
  const countsFor = (check: Check, result: Result) =>
    nameKey(result.name) === nameKey(check.name) &&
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
    return { check, status, result, baseline, trend: trendOf(baseline?.status, status) };
  });

  // CI may report under a name that matches no check. Such a failure is a finding; such a pass proves nothing.
  const unlisted = new Set(external.map(({ name }) => nameKey(name)));
  for (const { name } of checks) unlisted.delete(nameKey(name));
  const failures = [
    ...standings.map(({ result }) => result),
    ...[...unlisted].map((key) => worst(external.filter(({ name }) => nameKey(name) === key))),
  ].flatMap((result) => (result && result.status !== 'passed' ? [result] : []));

  const latestFindings = new Map(
    ofKind(evidence, 'finding').map((entry) => [`${entry.cause} ${entry.subject}`, entry]),
  );
  const resolved = new Set(ofKind(evidence, 'resolution').map(({ findingId }) => findingId));
  const findings = [
    ...failures.map(({ id, name, detail, at }): Finding => ({ id, cause: 'failed_check', subject: name, detail, at })),
    ...[...latestFindings.values()].map(({ id, cause, subject, at }) => ({ id, cause, subject, detail: '', at })),
  ].filter(({ id }) => !resolved.has(id));

  const nextStep = ofKind(evidence, 'section').at(-1)?.nextStep ?? null;
  return { checks: standings, findings, isReported: evidence.some(claimsSuccess), nextStep };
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
