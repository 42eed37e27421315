import type { ChangedFile, FileChange } from '@/domain/diff';
import type { DiffOptions, Range } from '../files/files';
import type { CheckoutRef, MadeCheckoutRef, WorkspaceRef } from '../host';

/** Where git finds some trees: in a workspace, or with `workspace: null` in a person's repository. */
export interface TreeStore {
  workspace: WorkspaceRef | null;
  path: string;
}

/** The files of one checkout or plain folder, at one moment. */
export interface FolderTree {
  path: string;
  store: TreeStore;
  tree: string;
  /** `tree`, with a digest of the edits inside nested repositories, which a tree leaves out. */
  id: string;
  /** What the work began from: a commit, or for a plain folder a tree. */
  base: string;
  /** The commit that HEAD stands at. Null for a plain folder. */
  head: string | null;
}

/**
 * `quick` trusts sizes and dates, as git does. `thorough` reads every file. `cached` is thorough whenever a file was
 * touched; it is for showing a task, and the gate never uses it.
 */
export type TreeReading = 'quick' | 'thorough' | 'cached';

/** One path that differs between two trees. A renamed file is two. */
export interface EntryChange {
  path: string;
  kind: 'file' | 'link' | 'repository';
  isNew: boolean;
  /** Its content's id in the later tree, or null if it was deleted. */
  id: string | null;
}

export interface Trees {
  read(checkout: MadeCheckoutRef, reading: TreeReading): Promise<FolderTree>;
  /** A person's folder is measured from the first reading under that `key`; the workspace's own, from empty. */
  readFolder(workspace: WorkspaceRef, key: string): Promise<FolderTree | null>;
  forgetFolder(workspace: WorkspaceRef, key: string): Promise<void>;
  /** Where the checkout's snapshots are. */
  storeOf(checkout: CheckoutRef): TreeStore;
  changedFiles(store: TreeStore, range: Required<Range>): Promise<ChangedFile[]>;
  changedEntries(store: TreeStore, range: Required<Range>): Promise<EntryChange[]>;
  diff(
    store: TreeStore,
    range: Required<Range>,
    file: Pick<ChangedFile, 'path' | 'previousPath'>,
    options: DiffOptions,
  ): Promise<FileChange>;
  /** Stores the tree `into` with these paths as they are in `from`, and returns it. */
  mix(store: TreeStore, into: string, from: string, paths: string[]): Promise<string>;
  /** Those of the paths with a line, in any of the trees, that matches an extended regular expression. */
  search(store: TreeStore, trees: string[], pattern: string, paths: string[]): Promise<string[]>;
  /** These two give an empty string for a file that the tree does not have. */
  readFile(store: TreeStore, tree: string, path: string): Promise<string>;
  blobId(store: TreeStore, tree: string, path: string): Promise<string>;
  /** Newest first. */
  commits(store: TreeStore, range: Required<Range>, most: number): Promise<{ id: string; subject: string }[]>;
  /** The newest commit that `commit` shares with the base branch, or null if there is none. */
  branchPoint(store: TreeStore, commit: string, baseRef: string): Promise<string | null>;
}
