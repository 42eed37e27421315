/** An agent's process takes an agent slot. All else takes a job slot. A baseline is a check of the base commit. */
export type SlotPurpose = 'agent' | 'setup' | 'check' | 'baseline';

/** One piece of a project's work that waits for a slot. */
export interface WaitingWork {
  purpose: SlotPurpose;
  taskId: string;
  workspaceId: string;
  sessionId: string | null;
  /** From 1, among all work that waits for the same kind of slot on the same machine. */
  position: number;
}

/** Of one machine, over all projects. `busy` can exceed `slots`, because some work never waits. */
export interface SlotUse {
  slots: number;
  busy: number;
  waiting: number;
}

export interface CapacityStatus {
  agents: SlotUse;
  jobs: SlotUse;
  queue: (WaitingWork & { title: string })[];
}

/** What a set-up or a build makes again, in one workspace. */
export interface RebuiltFolders {
  bytes: number;
  /** The first few, each with its repository's name in front. */
  paths: string[];
  /** How many more paths there are. */
  more: number;
}

export interface WorkspaceDiskUse {
  taskId: string;
  title: string;
  bytes: number;
  rebuilt: RebuiltFolders;
}

export interface DiskUse {
  freeBytes: number;
  packageCacheBytes: number;
  /** The repositories that were added by their address. */
  cloneBytes: number;
  /** The saved set-ups and the checkouts that checks run in. */
  cleanCheckoutBytes: number;
  /** Of all the project's workspaces that take any room. */
  workspaceBytes: number;
  workspaceCount: number;
  largest: WorkspaceDiskUse[];
}

/** A size as a number and a unit that `Intl.NumberFormat` knows. */
export function scaleBytes(bytes: number) {
  if (bytes >= 1e9) return { value: bytes / 1e9, unit: 'gigabyte' };
  return bytes >= 1e6 ? { value: bytes / 1e6, unit: 'megabyte' } : { value: bytes / 1e3, unit: 'kilobyte' };
}
