import { AppError } from '@/domain/error';
import { limits } from '@/domain/limits';
import { phrase } from '@/domain/phrase';
import type { Workflow } from '@/domain/workflow';
import type { ImportResult, SkipReason } from '@/domain/workflow-file';
import { isSameName } from '../workflows/workflows';
import type { ReadWorkflow } from './format/read-workflow';
import { capped } from './warnings';

/** A workflow that could be imported. One from a Kandev database has an `origin`, which names its row there. */
export interface Candidate extends ReadWorkflow {
  origin?: string;
  skip?: SkipReason;
}

export interface Offer {
  workflows: Candidate[];
  warnings: string[];
}

interface Destination {
  existing: Workflow[];
  /** The origins that were imported before. */
  importedOrigins: Set<string>;
  /** A workflow whose name exists replaces that one. */
  replace: boolean;
}

/** Says which workflows are added, replace another or are skipped, and why. A preview and an import decide alike. */
export function planImport(offer: Offer, { existing, importedOrigins, replace }: Destination) {
  const taken: string[] = [];
  const decide = ({ draft, origin, skip }: Candidate): { skip?: SkipReason; replaces?: Workflow } => {
    if (origin !== undefined && importedOrigins.has(origin)) return { skip: 'imported_before' };
    if (skip) return { skip };
    if (taken.some((name) => isSameName(name, draft.name))) return { skip: 'name_taken' };
    const namesake = existing.find(({ name }) => isSameName(name, draft.name));
    if (!namesake) return {};
    if (!replace) return { skip: 'name_taken' };
    return namesake.synced ? { skip: 'synced' } : { replaces: namesake };
  };
  const all = offer.workflows.map((candidate) => {
    const { skip, replaces } = decide(candidate);
    if (!skip) taken.push(candidate.draft.name);
    return { ...candidate, skip, replaces };
  });

  const accepted = all.filter(({ skip }) => !skip);
  const added = accepted.filter(({ replaces }) => !replaces);
  if (existing.length + added.length > limits.workflowsPerProject) {
    const limit = limits.workflowsPerProject;
    throw new AppError(
      'precondition',
      phrase`This would pass the limit of ${limit} workflows in a project. Delete some.`,
    );
  }

  const namesOf = (candidates: Candidate[]) => candidates.map(({ draft }) => draft.name);
  const result: ImportResult = {
    created: namesOf(added),
    replaced: namesOf(accepted.filter(({ replaces }) => replaces)),
    skipped: namesOf(all.filter(({ skip }) => skip)),
    warnings: capped([...offer.warnings, ...accepted.flatMap(({ warnings }) => warnings)]),
  };
  return { all, accepted, result };
}
