import type { CheckoutState, FoundCheckout } from '@/domain/git-state';

/** People's own repositories and folders, which no sandbox can write. */
export interface Repositories {
  /** The repository around a path that a person typed, and that path from its top: empty for the top itself. */
  locate(typed: string): Promise<{ root: string; subfolder: string }>;
  exists(repository: string): Promise<boolean>;
  isInRepository(folder: string): Promise<boolean>;
  /** A person's checkout, given by its top, in which a session began at that time. */
  describeCheckout(root: string, sessionStart: Date): Promise<FoundCheckout>;
  /** The path with every link followed, or null if it is no folder. */
  realFolder(path: string): Promise<string | null>;
  /** Those of the paths that exist. */
  existing(paths: string[]): Promise<string[]>;
  /** Makes a repository with one commit of these files, unless it is there already. */
  createSample(path: string, files: Record<string, string>, message: string): Promise<void>;

  /** What a named base stands for: a local branch first, else any revision. Unnamed, what is checked out. */
  resolveBase(repository: string, name?: string): Promise<string>;
  recentBranches(repository: string, most: number): Promise<string[]>;
  branchesAt(repository: string, commit: string): Promise<string[]>;
  /** The last commit that a branch is known to have stood at before that time. */
  branchTipBefore(repository: string, branch: string, time: Date): Promise<string | null>;
  commitOf(repository: string, revision: string): Promise<string | null>;
  treeOf(repository: string, commit: string): Promise<string>;
  hasObjects(repository: string, ids: string[]): Promise<boolean>;
  hasFolder(repository: string, revision: string, folder: string): Promise<boolean>;
  /** The files directly in a folder of a commit. Null if it has no such folder. */
  listCommitted(repository: string, revision: string, folder: string): Promise<CommittedFile[] | null>;
  /** The files in these folders whose path, after its folder's `prefix`, holds the query. Best first. */
  findCommitted(folders: CommittedFolder[], query: string, limit: number): Promise<string[]>;
  readBlob(repository: string, blob: string): Promise<Uint8Array>;
  /** The paths under a folder that are edited, added or deleted in the working tree. */
  listUncommitted(repository: string, folder: string): Promise<string[]>;

  /** The commit, on no branch, that committing a state's files would make. */
  commitState(repository: string, state: CheckoutState, message: string): Promise<string>;
  /** A commit, on no branch, with the work of both. A conflict keeps both sides, between git's markers. */
  combine(repository: string, ours: string, theirs: string): Promise<{ commit: string; conflictNote: string }>;
}

export interface CommittedFolder {
  repository: string;
  revision: string;
  folder: string;
  prefix: string;
}

export interface CommittedFile {
  name: string;
  blob: string;
  size: number;
  isLink: boolean;
}
