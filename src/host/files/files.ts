import type { GitState } from '@/domain/control';
import type { ChangedFile, FileChange, Hunk, ListedFile } from '@/domain/diff';
import type { FolderRef, MadeCheckoutRef, WorkspaceRef } from '../host';

export interface FolderPage {
  entries: { name: string; isFolder: boolean; isLink: boolean }[];
  next: number | null;
}

export type FileView =
  | { kind: 'image'; size: number; modified: number }
  | { kind: 'binary'; size: number }
  | { kind: 'text'; size: number; isCut: boolean; text: string };

export interface ChangeList {
  total: number;
  files: ListedFile[];
}

/** The files as a person last saw them, and where the work left the base then. */
export interface Look {
  tree: string;
  forkCommit: string;
}

export interface DiffOptions {
  mostLines: number;
  hidesWhitespace?: boolean;
  /** Adds the new side's text, if it has no more bytes than this. */
  mostTextBytes?: number;
}

/** `text` has no byte order mark, and its lines end in LF. */
export interface EditableFile {
  text: string;
  version: string;
}

export interface Revert extends Pick<ChangedFile, 'path' | 'previousPath'> {
  version: string;
  /** Without it, the whole file. */
  hunk?: Pick<Hunk, 'oldStart' | 'newStart'>;
}

/** Two trees; or, without `to`, a commit and the files as they are: committed, staged, modified or untracked. */
export interface Range {
  from: string;
  to?: string;
}

export interface Files {
  /** Makes the workspace's own folder, or refuses if it works in a person's folder that is gone. */
  requireFolder(workspace: WorkspaceRef): Promise<void>;
  makeFolder(folder: FolderRef): Promise<void>;
  exists(folder: FolderRef): Promise<boolean>;
  /** One page of a folder, its folders first. */
  list(folder: FolderRef, page: { path: string; offset: number; limit: number }): Promise<FolderPage>;
  /** A file for the viewer: its text up to the cap, or what else it is. */
  view(folder: FolderRef, path: string): Promise<FileView>;
  download(folder: FolderRef, path: string): Promise<{ imageType?: string; content: AsyncIterable<Uint8Array> }>;
  /** The files whose path holds the query, best first. `checkout` is an index, or null for a loose file. */
  find(
    checkouts: MadeCheckoutRef[],
    query: string,
    limit: number,
  ): Promise<{ checkout: number | null; path: string }[]>;
  /** Where each of these paths really leads, or null if that is nowhere, or outside `within`. */
  resolve(folder: FolderRef, paths: string[], within: string): Promise<(string | null)[]>;
  hasFile(folder: FolderRef, path: string): Promise<boolean>;
  /** Null if there is no such plain file. */
  readText(folder: FolderRef, path: string): Promise<string | null>;
  /** The plain files that a glob matches, ignored ones too. It follows no link, and skips `node_modules`. */
  match(folder: FolderRef, glob: string): Promise<string[]>;
  removeFile(folder: FolderRef, path: string): Promise<void>;
  isTracked(folder: FolderRef, path: string): Promise<boolean>;
  /** Null if there is no such plain file. */
  fingerprint(
    folder: FolderRef,
    path: string,
  ): Promise<{ realPath: string; sha256: string; bytes: number; modifiedAt: string; isTracked: boolean } | null>;

  /** All that differs from where the work leaves the base. `isMerged` says that the base branch holds all of it. */
  changes(checkout: MadeCheckoutRef, limit: number): Promise<ChangeList & { forkCommit: string; isMerged: boolean }>;
  diff(
    checkout: MadeCheckoutRef,
    range: Range,
    file: Pick<ChangedFile, 'path' | 'previousPath'>,
    options: DiffOptions,
  ): Promise<FileChange>;
  changesSince(checkout: MadeCheckoutRef, look: Look, forkCommit: string, limit: number): Promise<ChangeList>;
  changesBetween(checkout: MadeCheckoutRef, range: Required<Range>, limit: number): Promise<ChangeList>;
  /** An image of a commit or a tree, as a checkout would write it. */
  readImage(checkout: MadeCheckoutRef, tree: string, path: string): Promise<Uint8Array<ArrayBuffer>>;
  version(folder: FolderRef, path: string): Promise<string>;
  /** Refuses a file that an editor would damage. */
  readEditable(folder: FolderRef, path: string): Promise<EditableFile>;
  /** These two refuse a file that is no longer that version. `save` returns whether there was anything to write. */
  save(folder: FolderRef, path: string, edited: EditableFile): Promise<boolean>;
  revert(checkout: MadeCheckoutRef, from: string, revert: Revert): Promise<void>;
  /** With several checkouts, the files that lie beside them, in no repository. */
  looseChanges(checkouts: MadeCheckoutRef[], limit: number): Promise<ChangeList>;
  looseDiff(checkouts: MadeCheckoutRef[], path: string, options: DiffOptions): Promise<FileChange>;
  /** Null outside git, and before the first commit. */
  gitState(folder: FolderRef): Promise<GitState | null>;
  /** Calls back when a checkout's files or its HEAD change, or its folder is moved. Returns the way to stop. */
  watch(checkout: MadeCheckoutRef, onChange: () => void): Promise<() => Promise<void>>;
}

/** Copies of attached files, outside a workspace, that its agents can read. They go when the workspace is removed. */
export interface Attachments {
  folderOf(workspace: WorkspaceRef): string;
  /** Returns the copy's path, which is the same inside a sandbox. */
  put(workspace: WorkspaceRef, file: { id: string; name: string; content: Uint8Array }): Promise<string>;
  /** The path under which the workspace's programs read one of their launch's `readable` files. A runner gets a copy. */
  share(workspace: WorkspaceRef, file: string): Promise<string>;
}
