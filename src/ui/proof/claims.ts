import { type Evidence, ofKind } from '@/domain/evidence';

/** The ids of claimed passes after which Taskproof's next run of that check failed. Evidence comes newest first. */
export function contradictedClaims(evidence: Evidence[]) {
  const failsNext = new Map<string, boolean>();
  const ids = new Set<string>();
  for (const { id, name, source, status, changedDuring } of ofKind(evidence, 'check')) {
    const key = name.trim().toLowerCase();
    if (source === 'observed' && !changedDuring) failsNext.set(key, status === 'failed');
    if (source !== 'claimed') continue;
    if (status === 'passed' && failsNext.get(key)) ids.add(id);
    // A run answers only the last claim before it.
    failsNext.delete(key);
  }
  return ids;
}
