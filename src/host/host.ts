// The seam between the server and the machine on which work happens. The server imports nothing else from this folder.

import type { Duplex, Readable, Writable } from 'node:stream';
import type { Environment } from '@/common/environment';
import type { BuiltInKind } from '@/domain/agent';
import type { GitState } from '@/domain/control';
import type { ChangedFile, FileChange, Hunk, ListedFile } from '@/domain/diff';
import type { CheckoutState, FoundCheckout } from '@/domain/git-state';
import type { LocalApi } from '@/domain/local-api';
import type { Phrase } from '@/domain/phrase';
import type { Variable } from '@/domain/repository-variables';
import type { Placement } from '@/domain/runner';
import type { NetworkRefusal, SandboxProblem, SandboxSettings } from '@/domain/sandbox';
import type { CheckoutStage, FailureCause } from '@/domain/workspace';
import type { AccountRef, Accounts } from './accounts/accounts';
import type { BaseComparison, BranchTips, HostBranches, MergeSource } from './branches/branches';
import type { HostCapacity } from './capacity/capacity';
import type { CleanCheckouts, SetUpRecipe, TreeAtCommit, WantedCheckout } from './clean/clean';
import type { Delivery, MergePlan, PushOptions, PushPlan } from './delivery/delivery';
import type { ProviderKey } from './network/provider-keys';
import type { LentRepository } from './private-repository/source';
import type { LaunchRecord } from './process/fingerprint';
import type { HostRunners, RunnerEvent } from './remote/runners';
import type { GitCredential, Remotes } from './remotes/remotes';

/** Reaches every file, git command and process of a workspace. Its operations return facts, which the server stores. */
export interface Host {
  /** Starts a program that the caller talks to, such as an agent. */
  launch(launch: Launch): Promise<HostProcess>;
  /** Runs a program that may hang, prompt or fork, such as a check, to its end or its time limit. */
  run(command: Command): Promise<CommandResult>;
  /** Starts a program that is to listen on the free port that its `PORT` names. */
  serve(launch: Launch): Promise<HostServer>;
  terminal(launch: Launch, onOutput: (text: string) => void): Promise<HostTerminal>;
  /** One GET, with no redirect followed, to an address that the workspace's programs may reach. */
  fetch(workspace: WorkspaceRef, url: string, signal: AbortSignal): Promise<HttpAnswer>;
  /** The address under which the workspace's programs reach the server that listens at `serverUrl`. */
  serverUrlIn(workspace: WorkspaceRef, serverUrl: string): string;
  /** The command line that starts Taskproof's own CLI among the workspace's programs. */
  cliIn(workspace: WorkspaceRef): string[];
  /** Why no sandbox can start here, or null if one can. */
  sandboxProblem(): Promise<SandboxProblem | null>;
  /** The full path of something that an owner wants sandboxes to read. Fails, with the reason, if they must not. */
  checkSandboxMount(typed: string): Promise<string>;
  /** Fails, with the reason, if no sandbox may work in that folder of a person's. */
  checkSandboxInPlace(folder: string): Promise<void>;

  checkouts: Checkouts;
  clean: CleanCheckouts;
  files: Files;
  attachments: Attachments;
  trees: Trees;
  delivery: Delivery;
  branches: HostBranches;
  repositories: Repositories;
  remotes: Remotes;
  accounts: Accounts;
  capacity: HostCapacity;
  runners: HostRunners;

  /** Ends the processes, and removes the temporary folders, that an earlier server left. */
  recover(): Promise<void>;
  /** Ends every program. Files and git can still be reached, so that a turn that was cut off gets its snapshot. */
  endProcesses(): Promise<void>;
  close(): Promise<void>;
}

export type {
  AccountRef,
  BaseComparison,
  BranchTips,
  GitCredential,
  LaunchRecord,
  MergePlan,
  MergeSource,
  ProviderKey,
  PushOptions,
  PushPlan,
  RunnerEvent,
  SetUpRecipe,
  TreeAtCommit,
  WantedCheckout,
};

/** Keeps what identifies each running child across a crash of the server. */
export interface ProcessRecords {
  /** It waits out an outage of its storage, until the signal ends that. */
  add(record: { id: string; projectId: string; fingerprint: LaunchRecord }, signal: AbortSignal): Promise<void>;
  remove(id: string): Promise<void>;
  list(): Promise<{ id: string; fingerprint: LaunchRecord }[]>;
}

/** What the server tells a host about a project's sandbox, and hears from it. */
export interface SandboxPolicy {
  settingsOf(projectId: string): Promise<SandboxSettings>;
  /**
   * Over all projects. A sandbox sees no `repositories`, even inside a folder that it can read. `workedInPlace` are
   * people's folders that sandboxed agents may write.
   */
  listFolders(): Promise<{ repositories: string[]; workedInPlace: string[] }>;
  /** Waits for an owner's answer. `allowed` means that the project's settings admit the destination now. */
  ask(
    workspace: WorkspaceRef,
    destination: string,
    signal: AbortSignal,
  ): Promise<'allowed' | 'declined' | 'unanswered'>;
  refused(workspace: WorkspaceRef, refusal: NetworkRefusal): void;
}

/** A folder in which work happens, with all that is needed to confine that work. */
export interface WorkspaceRef {
  id: string;
  projectId: string;
  /** The folder that holds the checkouts; without checkouts, the one that is worked in. */
  folder: string;
  sandboxed: boolean;
  /** Set if it is on a runner or in a container. Its paths are then that machine's. */
  placement?: Placement;
  /** A stranger wrote its code, so its sandbox gets no key, no owner's mount, and nothing that other workspaces use. */
  holdsForkCode?: boolean;
  /** The repositories that its checkouts were made from. */
  repositories: string[];
  /** Set for a temporary copy, made to run checks in: the workspace whose work is checked. */
  scratchOf?: Pick<WorkspaceRef, 'id' | 'folder'>;
}

/** A folder within a workspace. Paths that go with it are relative to it, and cannot lead out of it. */
export interface FolderRef {
  workspace: WorkspaceRef;
  path: string;
}

export interface CheckoutRef extends FolderRef {
  name: string;
  repository: string;
  /** The task's branch. */
  branch: string;
  baseRef: string;
  copyPatterns: string[];
  submodules: boolean;
  setupCommand: string;
  variables: Variable[];
  /** Only on a runner, whose `repository` holds objects and little else. */
  lent?: LentRepository;
}

export interface MadeCheckoutRef extends CheckoutRef {
  gitDir: string;
  baseCommit: string;
  /** Where the work was last seen to leave the base, if that is no longer `baseCommit`. */
  forkCommit: string | null;
}

export interface Launch {
  projectId: string;
  /** Where it runs, confined if that is sandboxed. Null only for a program that reads no workspace's files. */
  workspace: WorkspaceRef | null;
  /** An agent's program is made readable in its sandbox. A check gets no package cache that others write. */
  purpose: 'agent' | 'check' | 'terminal' | 'other';
  argv: string[];
  cwd: string;
  env: Environment;
  /** On a runner, the program also gets the runner's variables of these names, unless `env` has them. */
  variableNames?: string[];
  /** The server's own address, and the one token with which a sandboxed program may call it. */
  tools?: LocalApi;
  /** Files outside the workspace that a sandboxed program may read. */
  readable?: string[];
  /** Files outside the workspace that a sandboxed program may write. It finds them in a folder of their own. */
  reportFiles?: string[];
  /** For a built-in agent in a sandbox, which finds no other sign-in there than that of `account`. */
  agentKind?: BuiltInKind;
  account?: AccountRef;
  /** Keys that are added, outside the sandbox, to the program's requests. */
  providerKeys?: ProviderKey[];
  onNetworkRefusal?(refusal: NetworkRefusal): void;
}

export interface HostProcess {
  stdin: Writable;
  stdout: Readable;
  stderr: Readable;
  /** Settles once the program and its children are gone, with its exit code, or null if nobody saw one. */
  exited: Promise<number | null>;
  end(): Promise<void>;
}

export interface HostServer extends HostProcess {
  /** As the program knows it. It means nothing on the server's own machine. */
  port: number;
  /** A byte stream to that port, and to no other. Fails while nothing listens there. */
  connect(): Promise<Duplex>;
}

export interface HostTerminal {
  pty: {
    write(text: string): void;
    resize(columns: number, rows: number): void;
    pause(): void;
    resume(): void;
  };
  exited: Promise<void>;
  end(): Promise<void>;
}

export interface Command extends Launch {
  seconds: number;
  input?: string;
  /** Added to `env`. The secret ones are masked in the output. */
  variables?: Variable[];
  signal?: AbortSignal;
  onOutput?(text: string): void;
  onStandardOutput?(text: string): void;
  /** Has the test runners that it starts report each test. */
  readsTests?: boolean;
}

/** What test runners wrote beside their output, with no secret masked. Each is null if it was too large. */
export interface TestReports {
  /** Lines of JSON, each a `TestEvent`. */
  events: string | null;
  /** The JUnit report of a pytest that did not find its probe. Mostly empty. */
  pytestXml: string | null;
}

export interface CommandResult {
  ok: boolean;
  code: number | null;
  timedOut: boolean;
  /** The end of what it printed. */
  output: string;
  /** How it ended, as a sentence. */
  ending: Phrase;
  /** Set if the command `readsTests`. */
  testReports?: TestReports;
}

export interface HttpAnswer {
  status: number;
  body: AsyncIterable<Uint8Array> | Iterable<Uint8Array>;
}

export interface Progress {
  /** Ends everything, and fails the work. */
  signal: AbortSignal;
  /** Ends only the post-checkout hook and the set-up. The checkout is still made. */
  setupSignal: AbortSignal;
  enter(stage: CheckoutStage): Promise<void>;
  log(text: string): void;
}

export type CheckoutStart =
  | { kind: 'branch' | 'detached'; commit: string }
  /** From what a snapshot or an archive saved. */
  | { kind: 'saved'; state: CheckoutState };

export interface NewCheckout {
  gitDir: string;
  /** For one that was brought back: how it stands now, which includes what its branch has gained meanwhile. */
  state: CheckoutState | null;
  needsSetup: boolean;
  /** Files that a failed filter left as git stores them. */
  unconverted: string[];
  /** Files that an archive had kept outside git, and that could not be put back. */
  notBroughtBack: string[];
}

export interface Snapshot {
  state: CheckoutState;
  /** git could not take some file. */
  isPartial: boolean;
  /** A sandbox's commits could not be put on the task's branch in the repository, because a person is using that. */
  isBranchBehind: boolean;
}

/** Every operation can be repeated after a crash. */
export interface Checkouts {
  /** Why the folder is not the checkout that was made, or null if it is. Cheap enough to ask before every use. */
  inspect(checkout: MadeCheckoutRef): Promise<FailureCause | null>;
  make(checkout: CheckoutRef, start: CheckoutStart, progress: Progress): Promise<NewCheckout>;
  /** Returns whether every step succeeded. */
  setUp(checkout: CheckoutRef, progress: Progress, options: { runsHookAgain: boolean }): Promise<boolean>;
  /** Replaces the links to a person's own files that release 0.1.0 made. */
  mendLinks(checkout: CheckoutRef, log: Progress['log']): Promise<void>;
  /** Gives a sandbox's own repository the branches and tags that the real one has now. */
  refreshRefs(checkout: MadeCheckoutRef): Promise<void>;

  /** Stores the files in the repository, where `git gc` may drop them in time. */
  readState(checkout: MadeCheckoutRef): Promise<CheckoutState>;
  /** Stores the files in the repository, and keeps them from `git gc`. `thorough` trusts no file's size and date. */
  snapshot(checkout: MadeCheckoutRef, options: { last: CheckoutState | null; thorough: boolean }): Promise<Snapshot>;
  /** Keeps one tree for each person from `git gc`, in place of their last. */
  keepLook(checkout: CheckoutRef, userId: string, tree: string): Promise<void>;
  /** Lets git drop what snapshots have stored, except the `needed` commits and trees. */
  dropSnapshots(checkout: CheckoutRef, needed: string[]): Promise<void>;
  findRestoreObstacles(
    checkout: MadeCheckoutRef,
    from: CheckoutState,
    to: CheckoutState,
  ): Promise<{ isRebasing: boolean; ignoredFiles: string[] }>;
  restore(
    checkout: MadeCheckoutRef,
    from: CheckoutState,
    to: CheckoutState,
    options: { hadUnconverted: boolean },
  ): Promise<{ movedHead: boolean; unconverted: string[] }>;

  /** The ignored files that `save` cannot keep. */
  listUnsavable(checkout: MadeCheckoutRef): Promise<string[]>;
  /** Saves all that an archive keeps. Null if the folder is gone. Fails, with the reason, if it has to stay. */
  save(
    checkout: MadeCheckoutRef,
    options: { isUnattended: boolean },
  ): Promise<{ state: CheckoutState; leftOut: string[] } | null>;
  dropSavedCopies(checkout: CheckoutRef): Promise<void>;
  /** Moves what `save` kept outside git beside the checkout. Returns that folder, or null if nothing was kept. */
  moveSavedCopiesAside(checkout: CheckoutRef): Promise<string | null>;
  /** Moves whatever stands in the checkout's place, after `record` has been told where to. */
  moveAside(checkout: CheckoutRef, record: (folder: string) => Promise<void>): Promise<void>;
  /** Removes the folders of saved checkouts. Branches, snapshots and conversations stay. */
  stow(workspace: WorkspaceRef, checkouts: CheckoutRef[]): Promise<void>;
  /** Removes all that the host has of a workspace. Branches stay, and so does a folder that a person gave. */
  remove(workspace: WorkspaceRef, checkouts: CheckoutRef[]): Promise<void>;

  /** Lends a copy of a workspace that has no checkouts. */
  scratchCopy<Result>(original: WorkspaceRef, work: (workspace: WorkspaceRef) => Promise<Result>): Promise<Result>;
}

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
