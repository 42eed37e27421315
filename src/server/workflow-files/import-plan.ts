import { AppError } from '@/domain/error';
import { limits } from '@/domain/limits';
import type { ImportResult, SkipReason } from '@/domain/workflow-file';
import { isSameName } from '../workflows/workflows';
import type { ReadWorkflow } from './format/read-workflow';
import { capped } from './warnings';

/** A workflow on offer. One from a Kandev database has an `origin`, which is what its marker holds. */
export interface Candidate extends ReadWorkflow {
  origin?: string;
  skip?: SkipReason;
}

export interface Offer {
  workflows: Candidate[];
  warnings: string[];
}

/** Says which workflows are skipped, and why. A preview and an import decide alike. */
export function planImport(offer: Offer, existing: { name: string }[], markers: Set<string>) {
  const names = existing.map(({ name }) => name);
  const reasonToSkip = ({ draft, origin, skip }: Candidate): SkipReason | undefined => {
    if (origin !== undefined && markers.has(origin)) return 'imported_before';
    return skip ?? (names.some((name) => isSameName(name, draft.name)) ? 'name_taken' : undefined);
  };
  const all = offer.workflows.map((candidate) => {
    const skip = reasonToSkip(candidate);
    if (!skip) names.push(candidate.draft.name);
    return { ...candidate, skip };
  });
  if (names.length > limits.workflowsPerProject) {
    const limit = limits.workflowsPerProject;
    throw new AppError('precondition', `This would pass the limit of ${limit} workflows in a project. Delete some.`);
  }

  const added = all.filter(({ skip }) => !skip);
  const result: ImportResult = {
    created: added.map(({ draft }) => draft.name),
    skipped: all.filter(({ skip }) => skip).map(({ draft }) => draft.name),
    warnings: capped([...offer.warnings, ...added.flatMap(({ warnings }) => warnings)]),
  };
  return { all, added, result };
}
