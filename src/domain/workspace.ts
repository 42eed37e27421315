import { joinPhrases, phrase, tablePhrase } from './phrase';
import type { Placement } from './runner';
import { type RunnerFailure, runnerFailureText } from './runner-failure';

export type WorkspaceStatus = 'none' | 'idle' | 'pending' | 'ready' | 'error' | 'archived';

export type WorkspaceOperation =
  'create_workspace' | 'restore_workspace' | 'recreate_workspace' | 'unarchive_workspace';

export const isSetupStage = (stage: CheckoutStage) => stage === 'submodules' || stage === 'setting_up';

export type CheckoutStage =
  'waiting' | 'starting_container' | 'checking' | 'checking_out' | 'submodules' | 'setting_up' | 'ready' | 'failed';

/** Causes in English, for the CLI and as that part of the English catalogue. */
export const failureText = {
  checkout_missing: 'The checkout of {repository} is missing.',
  checkout_linked: 'The checkout of {repository} was replaced by a link.',
  checkout_foreign: 'The folder of {repository} is no longer this task’s worktree.',
  repository_missing: 'The repository {repository} was moved or deleted.',
  snapshot_missing: 'The repository {repository} no longer holds this task’s saved files.',
  base_missing: 'The base branch of {repository} no longer exists.',
  checkout_failed: 'git could not check out {repository}. The set-up log has its reason.',
  ...runnerFailureText,
} as const;

export type FailureCause = keyof typeof failureText;

export const isRunnerFailure = (cause: FailureCause): cause is RunnerFailure => cause in runnerFailureText;

/** The files are out of reach with their runner, and Recreate makes them again on another. */
export const isRunnerGone = (cause: FailureCause) =>
  cause === 'runner_lost' || cause === 'runner_revoked' || cause === 'runner_version';

/** Made of known fields only, so that no host path, secret or program output can reach a viewer through it. */
export interface WorkspaceFailure {
  cause: FailureCause;
  repository: string;
  stage: CheckoutStage;
  /** False when trying again cannot help unless someone first repairs the folder. */
  retryable: boolean;
  recreatable: boolean;
}

export interface Restoration {
  operation: WorkspaceOperation;
  status: 'pending' | 'ready' | 'error';
  taskId: string;
  /** Null when an agent's start, or the server, set it off. */
  startedBy: string | null;
  startedAt: string;
  stages: { repositoryId: string; name: string; stage: CheckoutStage }[];
  /** While a retry is pending this is still the failure before it: only success clears one. */
  failure: WorkspaceFailure | null;
}

/** Notes in English, for the CLI and as that part of the English catalogue. */
export const noteText = {
  folder_not_tracked:
    'The folder that was named lies inside {repository}, but its base branch does not have it. The task works on {repository}, without that folder.',
  base_not_fetched:
    '{repository} could not be fetched when this task began, so it started from the commits that the server had.',
  base_behind:
    'The base branch of {repository} has commits that are not pushed, so this task started from it, without the newest ones of its remote.',
  moved_aside: 'Files of {repository} were moved aside. They stay there until the task is deleted.',
  left_behind:
    '{repository} was recreated from its last snapshot, because its runner was gone. Any later edits were left in the old folder on that runner, which Taskproof does not delete.',
  unconverted:
    'A git filter, such as Git LFS, failed on files of {repository}. They were written as git stores them: a pointer or ciphertext.',
  not_brought_back: 'Saved files of {repository} could not be put back. The set-up log has the reasons.',
  branch_behind:
    'The task’s branch in {repository} is checked out, or has commits of someone else’s, so the sandbox’s newest commits are not on it. Merge and Push still have them.',
  ignored_deleted: 'Archiving deleted ignored files of {repository} that it could not keep.',
  freed:
    'Dependency or build folders of {repository} were deleted to free disk space. Its set-up runs again before the next agent or check, and that closes an open terminal.',
} as const;

/** Files that did not end up where a person would look for them. */
export interface WorkspaceNote {
  kind: keyof typeof noteText;
  repository: string;
  paths: string[];
  /** How many more paths there are. */
  more: number;
}

export const describeNote = ({ kind, repository }: WorkspaceNote) =>
  noteText[kind].replaceAll('{repository}', () => repository);

export interface Workspace {
  id: string;
  /** Grows with every change, so that a late copy never replaces a newer one. */
  revision: number;
  status: WorkspaceStatus;
  attempt: Restoration | null;
  /** Its programs, and git, run confined. */
  sandboxed: boolean;
  /** Null on the server, and before it is first made. */
  placement: Placement | null;
  paths: string[];
  /** The branch that its checkouts were last seen on. Null before they are made, and if none is on a branch. */
  branch: string | null;
  /** The repositories whose checkout was last seen on a detached HEAD. */
  detached: string[];
  notes: WorkspaceNote[];
  setupFailed: boolean;
  /** Why archiving left the folder in place, if it did. */
  keptBecause: string | null;
}

export function failureOf(cause: FailureCause, repository: string, stage: CheckoutStage): WorkspaceFailure {
  const isBroken = ['checkout_missing', 'checkout_linked', 'checkout_foreign', 'snapshot_missing'].includes(cause);
  const retryable = cause === 'checkout_failed' || (isRunnerFailure(cause) && cause !== 'runner_revoked');
  return { cause, repository, stage, recreatable: isBroken || isRunnerGone(cause), retryable };
}

function wayOutOf({ cause, recreatable }: WorkspaceFailure) {
  if (!recreatable) return phrase`Put that right, then retry.`;
  if (cause === 'no_runner') return phrase`Connect one, then recreate the workspace.`;
  return isRunnerGone(cause)
    ? phrase`Recreate the workspace to go on elsewhere from its last snapshot. What a turn wrote after that stays behind.`
    : phrase`Put the folder back and retry, or recreate the workspace.`;
}

export function describeFailure(failure: WorkspaceFailure) {
  const cause = tablePhrase(failureText[failure.cause].replace('{repository}', '{0}'), failure.repository);
  return joinPhrases([cause, wayOutOf(failure)]);
}

/** What someone with a panel open is told. */
export type WorkspaceFrame =
  | { type: 'files_changed' }
  /** Files are not being watched, so changes show only on a refresh. */
  | { type: 'unwatched' }
  | { type: 'setup_log'; text: string }
  /** The end of a running check's output so far. */
  | { type: 'check_output'; taskId: string; checkId: string; text: string };

export type TerminalFrame =
  /** With `reset`, this is the scrollback, and replaces what is on screen. */
  { type: 'output'; cursor: number; text: string; reset: boolean } | { type: 'exit' };

export interface TerminalTab {
  id: string;
  /** Stands for the name until someone gives one. */
  number: number;
  name: string | null;
}

export interface TerminalTabsFrame {
  type: 'terminals';
  terminals: TerminalTab[];
}

export interface SnapshotSummary {
  id: string;
  kind: 'turn' | 'before_restore';
  /** The start of the turn's message. */
  label: string;
  changed: boolean;
  createdAt: string;
}

/** What Commit, Merge, Push or a pull request did in one repository. */
export interface Delivery {
  repository: string;
  outcome: 'committed' | 'merged' | 'pushed' | 'opened' | 'nothing_to_do';
  /** The new commit, the branch merged into, the remote branch, or the pull request's address. */
  detail: string;
}
