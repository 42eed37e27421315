import { type Evidence, type EvidenceOf, ofKind } from './evidence';

/** A CI job's result, as Taskproof read it on a forge. */
export type ForgeResult = EvidenceOf<'check'> & { forgeRunId: string; repositoryId: string; commit: string };

export const isForgeResult = (entry: Evidence): entry is ForgeResult =>
  entry.kind === 'check' && entry.forgeRunId !== undefined;

/**
 * Each job's latest result on each tree, oldest first. It leaves out a failure that Taskproof itself resolved, because
 * the job no longer runs.
 */
export function standingForgeResults(evidence: Evidence[]) {
  const latest = new Map<string, ForgeResult>();
  for (const result of evidence.filter(isForgeResult)) {
    const job = `${result.repositoryId} ${result.tree} ${result.name}`;
    latest.delete(job);
    latest.set(job, result);
  }
  const withdrawn = new Set(
    ofKind(evidence, 'resolution')
      .filter(({ source }) => source === 'observed')
      .map(({ findingId }) => findingId),
  );
  return [...latest.values()].filter(({ id }) => !withdrawn.has(id));
}
