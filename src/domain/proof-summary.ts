import { type Assessment, fails } from './assessment';
import { type Evidence, type EvidenceOf, ofKind } from './evidence';
import { namedTests } from './named-tests';
import type { Outcome, ProofCounts, ProofFacts } from './task';
import type { Problem } from './verdict';

export type Assessed = Assessment & { evidence: Evidence[] };

export const decisionOf = (evidence: Evidence[], decisionId: string | null) =>
  evidence.find((entry): entry is EvidenceOf<'sign_off' | 'override'> => entry.id === decisionId) ?? null;

/** The runs that stand against a task: those of its checks, and CI's under other names. */
export function unpassedRuns({ checks, findings, evidence }: Assessed) {
  // A check still fails after a person took its finding off the list.
  const ids = new Set([...checks.filter(fails).map(({ result }) => result?.id), ...findings.map(({ id }) => id)]);
  return ofKind(evidence, 'check').filter(({ id }) => ids.has(id));
}

function problemOf(assessed: Assessed): Problem | null {
  const runs = unpassedRuns(assessed);
  const failed = runs.filter(({ status }) => status === 'failed');
  if (failed.length > 0) return failed.some(({ tests }) => tests?.failed) ? 'tests_failed' : 'check_failed';
  const causes = assessed.findings.map(({ cause }) => cause).filter((cause) => cause !== 'failed_check');
  if (causes.includes('old_tests_fail')) return 'old_tests_fail';
  if (causes.includes('tests_missing')) return 'tests_missing';
  if (causes.length > 0) return 'finding';
  return runs.length > 0 ? 'could_not_run' : null;
}

/** All that the verdict needs of an assessment. It is stored with the task, so that a board reads no evidence. */
export function summarise(assessed: Assessed, decisionId: string | null): ProofCounts & ProofFacts {
  const { checks, findings, evidence } = assessed;
  const tests = namedTests(checks);
  const error = unpassedRuns(assessed).find(({ status }) => status === 'error');
  return {
    checks: checks.length,
    passed: checks.filter(({ status }) => status === 'passed').length,
    failed: checks.filter(fails).length,
    findings: findings.length,
    evidence: evidence.length,
    stale: checks.filter(({ status }) => status === 'stale').length,
    flaky: checks.filter(({ flaky }) => flaky).length,
    provingTests: tests.proving.count,
    fixedTests: tests.fixed.count,
    problem: problemOf(assessed),
    errorCause: error ? (error.cause ?? 'other') : null,
    decision: decisionOf(evidence, decisionId)?.kind ?? null,
  };
}

/** Release 0.1.0 stored only the counts. Until the task changes or its receipt is read, the rest follows from them. */
export function withFacts(stored: ProofCounts, task: { outcome: Outcome; decisionId: string | null }) {
  const decision = task.outcome === 'finding' ? 'override' : 'sign_off';
  const finding = stored.findings > 0 ? 'finding' : null;
  const inferred: ProofFacts = {
    stale: 0,
    flaky: 0,
    provingTests: 0,
    fixedTests: 0,
    problem: stored.failed > 0 ? 'check_failed' : finding,
    errorCause: null,
    decision: task.decisionId === null ? null : decision,
  };
  return { ...inferred, ...stored };
}
