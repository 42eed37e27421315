import type { RemoteAddress } from '@/domain/remote-address';
import type { CloneProgress, FolderListing, RemoteProblem } from '@/domain/repository-remote';

/** Lets git reach every repository under `url` over HTTP. It is never stored, and never reaches a hook or a workspace. */
export interface GitCredential {
  url: string;
  username: string;
  token: string;
  /** Set if it is a person's own token, and not the project's: the name of their account. */
  personalLogin?: string;
}

/** On whose behalf git talks to a remote. */
export interface RemoteAccess {
  projectId: string;
  credentials: GitCredential[];
  /** Nobody asked for this, so it uses no hardware key, which would wait for a touch. */
  isUnattended: boolean;
  signal: AbortSignal;
}

export interface FetchOutcome {
  /** Of the remote branches, before and after. */
  digests: { before: string; after: string };
  /** `remote` is `.` if only the files of a clone of ours could not follow, and null for a problem of every remote. */
  problems: { remote: string | null; problem: RemoteProblem }[];
}

/** The commit that new work on a base starts from, as far as the repository knows without asking its remote. */
export interface BaseTip {
  commit: string;
  /** The remote branch that the base is or follows, such as `origin/main`. */
  upstream: { remote: string; name: string } | null;
  /** The local branch has commits of its own, and lacks some of its upstream's. */
  hasDiverged: boolean;
}

/** A repository's dealings with its remotes. No operation moves a person's checkout, local branches or tags. */
export interface Remotes {
  /** The remote that its branches are based on, with its address as it is written, and as git rewrites it. */
  main(repository: string): Promise<{ name: string; urls: string[] } | null>;
  /** Such as `origin/release`, newest first, without those that a local branch tracks. */
  recentBranches(repository: string, most: number): Promise<string[]>;
  /** Null if the base does not exist. */
  baseTip(repository: string, baseRef: string): Promise<BaseTip | null>;
  /** Fetches the main remote, and those that these bases and branches follow or are pushed to. */
  fetch(repository: string, refs: string[], access: RemoteAccess): Promise<FetchOutcome>;
  /** Fetches one ref of the main remote into a hidden ref. */
  fetchRef(
    repository: string,
    ref: string,
    access: RemoteAccess,
  ): Promise<{ commit: string } | { problem: RemoteProblem }>;

  /** For choosing a repository. A path that is no folder lists those whose names begin as it ends. Empty is home. */
  browse(typed: string): Promise<FolderListing>;

  /** Where the project's clone of that address is, or would be. */
  clonePath(projectId: string, address: RemoteAddress): string;
  isClone(repository: string): boolean;
  /** The folder appears whole or not at all. One that is there already is kept as it is. */
  clone(
    address: RemoteAddress,
    access: RemoteAccess,
    onProgress: (progress: CloneProgress) => void,
  ): Promise<RemoteProblem | null>;
  /** The branches, stashes, edits and worktrees that would be lost with a clone. */
  listUnpushed(clone: string): Promise<string[]>;
  /** It refuses any folder but a clone of ours. */
  deleteClone(clone: string): Promise<void>;
  measureClones(projectId: string): Promise<number>;
}
