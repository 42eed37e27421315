import { type Evidence, type EvidenceOf, ofKind } from '@/domain/evidence';

type Result = EvidenceOf<'check'>;

const sameName = (a: Result, b: Result) => a.name.trim().toLowerCase() === b.name.trim().toLowerCase();

export const isRunOf = (claim: Result, result: Result) =>
  result.source === 'observed' && !result.changedDuring && sameName(claim, result);

/** Claimed passes after which Taskproof's next run of that check failed. Newest first, like the evidence. */
export function contradictions(evidence: Evidence[]) {
  const results = ofKind(evidence, 'check');
  return results.flatMap((claim, index) => {
    if (claim.source !== 'claimed' || claim.status !== 'passed') return [];
    // A run answers only the last claim before it.
    const run = results
      .slice(0, index)
      .findLast((later) => isRunOf(claim, later) || (later.source === 'claimed' && sameName(claim, later)));
    return run?.source === 'observed' && run.status === 'failed' ? [{ claim, run }] : [];
  });
}
