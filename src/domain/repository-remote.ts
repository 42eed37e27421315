import { inEnglish, joinPhrases, tablePhrase } from './phrase';

/** Causes in English, for the CLI and as that part of the English catalogue. */
export const remoteProblemText = {
  sign_in:
    'The remote wants a password, a key or a touch of one, and the server could not give it. Add its forge in Settings, or give the account that runs the server an SSH key or a git credential helper.',
  token: 'The forge refused its token. Replace it in Settings with one that may read this repository.',
  not_found: 'There is no such repository, or it may not be read. Check the address, and who has access.',
  unreachable: 'The remote cannot be reached. Check the address, and the server’s network.',
  silent: 'The remote stopped answering.',
  host_key:
    'The server does not know that host’s SSH key, or the key has changed. Connect once with ssh, as the account that runs the server.',
  certificate: 'The server does not trust that host’s certificate. Add its authority to the server’s trusted ones.',
  disk_full: 'The server’s disk is full.',
  folder_missing: 'Its folder was moved or deleted.',
  empty: 'That repository is empty. Push a first commit to it, then add it again.',
  other: 'git failed.',
} as const;

/** Why a fetch or a clone failed. */
export interface RemoteProblem {
  cause: keyof typeof remoteProblemText;
  /** git's last words, without any secret. It may be empty. */
  detail: string;
}

export const remoteProblemPhrase = ({ cause, detail }: RemoteProblem) =>
  joinPhrases([tablePhrase(remoteProblemText[cause]), detail.trimEnd()], '\n');

export const describeRemoteProblem = (problem: RemoteProblem) => inEnglish(remoteProblemPhrase(problem));

export interface LastFetch {
  triedAt: string;
  /** Null if none has succeeded yet. */
  succeededAt: string | null;
  problem: RemoteProblem | null;
  /** How many in a row have failed. */
  failures: number;
}

/** Where a repository comes from. */
export interface RepositoryRemote {
  /** The address of the remote that its branches are based on, without a password. Null if it has no remote. */
  remoteUrl: string | null;
  /** Taskproof cloned it into the data folder, where no person sees its branches. */
  isClone: boolean;
  lastFetch: LastFetch | null;
}

export interface CloneProgress {
  stage: 'connecting' | 'receiving' | 'resolving' | 'checking_out';
  /** Of that stage. */
  percent: number;
}

export type CloneState =
  | ({ status: 'running' } & CloneProgress)
  | { status: 'done'; repositoryId: string }
  | { status: 'failed'; problem: RemoteProblem }
  | { status: 'cancelled' };

/** One try at cloning an address. Its revision grows with each change. */
export type Clone = CloneState & { id: string; revision: number };

/** The folders in one folder of the server. */
export interface FolderListing {
  path: string;
  /** Null at the top. */
  parent: string | null;
  isRepository: boolean;
  folders: { name: string; path: string; isRepository: boolean }[];
  /** How many more there are. */
  more: number;
}

/** What removing a repository would do, or has done. */
export interface RepositoryRemoval {
  /** While any of these uses it, it cannot be removed. `tasks` counts archived ones too. */
  users: { tasks: number; archivedTasks: number; schedules: number; syncsWorkflows: boolean };
  /**
   * What becomes of its folder. The others stay: a person's, a clone with work that no remote has, and a clone that
   * another project uses.
   */
  folder: 'deleted' | 'personal' | 'unpushed' | 'shared';
  /** The branches, stashes and edited files that keep a clone from being deleted. */
  unpushed: string[];
}

export const isInUse = ({ users }: RepositoryRemoval) => users.tasks + users.schedules > 0 || users.syncsWorkflows;
