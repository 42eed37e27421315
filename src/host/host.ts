// The seam between the server and the machine on which work happens. The server imports nothing else from this folder.

import type { Variable } from '@/domain/repository-variables';
import type { Placement } from '@/domain/runner';
import type { NetworkRefusal, SandboxProblem, SandboxSettings } from '@/domain/sandbox';
import type { Accounts } from './accounts/accounts';
import type { HostBranches } from './branches/branches';
import type { HostCapacity } from './capacity/capacity';
import type { Checkouts } from './checkouts/checkouts';
import type { CleanCheckouts } from './clean/clean';
import type { Delivery } from './delivery/delivery';
import type { Attachments, Files } from './files/files';
import type { LentRepository } from './private-repository/source';
import type { LaunchRecord } from './process/fingerprint';
import type {
  Command,
  CommandResult,
  HostProcess,
  HostServer,
  HostTerminal,
  HttpAnswer,
  Launch,
} from './process/programs';
import type { HostRunners } from './remote/runners';
import type { Remotes } from './remotes/remotes';
import type { Repositories } from './repositories/repositories';
import type { Trees } from './trees/trees';

export type { AccountRef } from './accounts/accounts';
export type { BaseComparison, BranchTips, MergeSource } from './branches/branches';
export type * from './checkouts/checkouts';
export type { SetUpRecipe, TreeAtCommit, WantedCheckout } from './clean/clean';
export type { MergePlan, PushOptions, PushPlan } from './delivery/delivery';
export type * from './files/files';
export type { ProviderKey } from './network/provider-keys';
export type { LaunchRecord } from './process/fingerprint';
export type * from './process/programs';
export type { RunnerEvent } from './remote/runners';
export type { GitCredential } from './remotes/remotes';
export type * from './repositories/repositories';
export type * from './trees/trees';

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
  /** Set for a clean checkout on a runner that is used before its loan is granted. The runner holds the work until then. */
  loanId?: string;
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
