import { AppError } from './error';
import { limits, megabytes } from './limits';
import { phrase } from './phrase';
import { completesTask, type Steps, startIndex } from './workflow';

export const WORKFLOW_FILE_TYPE = 'kandev_workflow';
export const KANDEV_DATABASE = '~/.kandev/data/kandev.db';

/** Workflows by name, and sentences about them. */
export interface ImportResult {
  created: string[];
  replaced: string[];
  skipped: string[];
  warnings: string[];
}

export interface StepOutline {
  name: string;
  starts: boolean;
  completes: boolean;
}

export type SkipReason = 'name_taken' | 'synced' | 'imported_before' | 'built_in' | 'no_steps';

export interface ImportPreview extends ImportResult {
  workflows: { name: string; steps: StepOutline[]; skip: SkipReason | null; replaces: boolean }[];
}

/** In English, for the CLI and as that part of the English catalogue. */
export const skipText = {
  name_taken: 'A workflow with this name already exists.',
  synced: 'The workflow with this name is synced from a repository. Edit its file there.',
  imported_before: 'It was imported from Kandev before.',
  built_in: 'It is hidden in Kandev, or one of its built-in templates.',
  no_steps: 'It has no steps.',
} as const satisfies Record<SkipReason, string>;

export const outlineOf = (workflow: Steps): StepOutline[] =>
  workflow.steps.map((step, index) => ({
    name: step.name,
    starts: index === startIndex(workflow),
    completes: completesTask(workflow, step),
  }));

export function refuseOversized(bytes: number) {
  if (bytes <= limits.workflowFileBytes) return;
  const limit = megabytes(limits.workflowFileBytes);
  throw new AppError('validation', phrase`The file is larger than the limit of ${limit}. Split it into several files.`);
}
