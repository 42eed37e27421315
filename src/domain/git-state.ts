import type { Placement } from './runner';

/** Where a checkout's HEAD stands. */
export interface HeadPosition {
  head: string;
  /** Null on a detached HEAD. */
  branch: string | null;
  /** The other parents of a merge that is not committed yet. */
  merging?: string[];
}

/** All that is needed to bring a checkout back. */
export interface CheckoutState extends HeadPosition {
  /** Every file but the ignored ones. */
  tree: string;
  /** What was staged; recorded only by an archive. */
  index?: string;
  /** The files and folders of which an archive kept plain copies, outside git. */
  copies?: string[];
  /** The branches, tags and stashes that only a sandbox's own repository had; recorded only by an archive. */
  ownRefs?: OwnRef[];
}

export interface OwnRef {
  name: string;
  id: string;
}

/** A repository, and the ref that work in it starts from. */
export interface Source {
  root: string;
  baseRef: string;
  /** The folder of the base that work starts in, if that is not the top. */
  subfolder?: string;
  /** A folder that was asked for, but that the base does not have. */
  untrackedFolder?: string;
}

/** What git says of a person's checkout in which a session ran. */
export interface FoundCheckout {
  gitDir: string;
  /** The repository's first checkout, of which this one may be a linked worktree. */
  mainCheckout: string;
  /** The last commit from before the session, as far as the reflog tells. */
  startCommit: string;
}

/** A checkout that Taskproof makes lies inside its workspace's folder. A person's own is that folder. */
export const isOwnCheckout = ({ path, workspace }: { path: string; workspace: { folder: string } }) =>
  path === workspace.folder;

/**
 * In a sandbox or on a runner, a checkout is a repository of its own, whose history its agent can rewrite. Its work is
 * copied into the real repository, and judged there. Any other is a worktree of the real one.
 */
export const hasOwnRepository = ({ sandboxed, placement }: { sandboxed: boolean; placement?: Placement | null }) =>
  sandboxed || Boolean(placement);

export const commitsOf = ({ head, merging = [] }: HeadPosition) => [head, ...merging];

/** Everything that git must keep for the state to be brought back. */
export function objectsOf(state: CheckoutState) {
  const { tree, index = tree, ownRefs = [] } = state;
  return [...new Set([...commitsOf(state), tree, index, ...ownRefs.map(({ id }) => id)])];
}

export const isSameState = (one: CheckoutState, other: CheckoutState) =>
  one.tree === other.tree &&
  one.index === other.index &&
  one.branch === other.branch &&
  commitsOf(one).join() === commitsOf(other).join();

/** The full id of a commit or a tree, in a repository of SHA-1 or of SHA-256. */
export const OBJECT_ID = /^([0-9a-f]{40}|[0-9a-f]{64})$/;

export const BRANCHES = 'refs/heads/';
export const REMOTES = 'refs/remotes/';

export const branchOfRef = (ref: string) => (ref.startsWith(BRANCHES) ? ref.slice(BRANCHES.length) : ref);
