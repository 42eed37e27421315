export const SYNC_FOLDER = '.taskproof/workflows';
export const SYNC_MINUTES = 5;

export const syncOutcomes = ['created', 'updated', 'unchanged', 'released'] as const;
export type SyncOutcome = (typeof syncOutcomes)[number];

/** Each outcome lists workflows by name. A released one has left the files, and stays as an editable workflow. */
export interface SyncReport extends Record<SyncOutcome, string[]> {
  at: string;
  /** Null if the folder could not be read. */
  commit: string | null;
  /** What was left as it is, and why. */
  problems: string[];
  warnings: string[];
  /** Workflow files with changes that are not committed, and so were not read. Release 0.1.0 stored none. */
  uncommitted?: string[];
}

/** The folder that a project's synced workflows come from. */
export interface WorkflowSource {
  id: string;
  repository: string;
  branch: string;
  folder: string;
  report: SyncReport | null;
}
