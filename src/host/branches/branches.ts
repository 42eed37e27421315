import type { RemoteChange } from '@/domain/branch-standing';
import type { CheckoutMove, MergeConflict, NamedCommit } from '@/domain/checkout-move';
import type { CommitText } from '@/domain/commit-text';
import type { CheckoutState } from '@/domain/git-state';
import type { MadeCheckoutRef } from '../host';

/** The base as the person has it, and as it was last fetched. Both are null for a tag or a commit. */
export interface BaseCopies {
  local: NamedCommit | null;
  fetched: NamedCommit | null;
}

export interface BranchTips {
  /** By base ref. */
  bases: Record<string, BaseCopies>;
  /** By name, such as `origin/taskproof/fix-login`. One that does not exist is left out. */
  remoteBranches: Record<string, string>;
}

export interface BaseComparison {
  /** The copy that the numbers are about. */
  base: NamedCommit | null;
  fork: string;
  ahead: number;
  behind: number;
  conflicts: string[];
  hasWork: boolean;
  /** A commit of the base that holds all of the work. */
  mergedIn: string | null;
  /** A commit of the task's that the base holds only as a squash or a copy, when the work has gone on since. */
  squashed: string | null;
}

export type MergeSource = NamedCommit & Partial<Pick<BaseComparison, 'squashed'>>;

export interface BaseQuestion {
  state: CheckoutState;
  copies: BaseCopies;
  /** The work is on its way to the remote, so commits that only the local base has do not matter. */
  prefersFetched: boolean;
  /** Commits of the task's that the base may have taken, newest first. */
  delivered: string[];
  /** The last answer, if that was for the same state. */
  earlier: BaseComparison | null;
}

export interface RemoteQuestion {
  state: CheckoutState;
  /** Where the remote branch stands, and where it stood when it was last pushed to or taken in. */
  tip: string;
  known: string;
  /** What an Update made of `known`, if it rebased that. */
  rebasedTo: string | null;
}

export interface JudgedChange {
  /** The task's base, and the commit that its proof measures the work from. */
  baseRef: string;
  judgedFrom: string;
  /** A pull request's last commit, and the branch that it would go into. */
  head: string;
  into: string;
}

/**
 * A task's branch, against its base and its remote copy. Comparing and planning happen in the real repository, and
 * touch no checkout. Only `move` writes files, confined as the workspace is.
 */
export interface HostBranches {
  /** One git command, however many are asked for. */
  readTips(repository: string, wanted: { baseRefs: string[]; remoteBranches: string[] }): Promise<BranchTips>;
  compareWithBase(checkout: MadeCheckoutRef, question: BaseQuestion): Promise<BaseComparison>;
  /** Null if the workspace has all that the remote branch has. */
  compareWithRemote(repository: string, question: RemoteQuestion): Promise<RemoteChange['kind'] | null>;
  /** Whether all that the pull request would change lies in what the proof has judged. */
  coversPullRequest(repository: string, change: JudgedChange): Promise<boolean>;
  contains(repository: string, commit: string, ancestor: string): Promise<boolean>;
  /** The newest commit since `fork` that was neither made in the checkout nor fetched by the real repository. */
  findUnknownCommit(checkout: MadeCheckoutRef, fork: string): Promise<string | null>;

  /** Uncommitted edits stay uncommitted. With conflicts, the move leaves the checkout in the middle of the merge. */
  planMerge(repository: string, from: CheckoutState, theirs: MergeSource, text: CommitText): Promise<CheckoutMove>;
  /** Null if some commit conflicts, or the result would not be that of a merge. */
  planRebase(
    repository: string,
    from: CheckoutState,
    rebase: { fork: string; onto: string; committer: CommitText['author'] },
  ): Promise<CheckoutMove | null>;
  /**
   * It can be repeated after a crash, and keeps edits made since the move was planned. Null, having changed nothing, if
   * those are in its way, or HEAD has gone elsewhere. `problem` names submodules that could not follow.
   */
  move(
    checkout: MadeCheckoutRef,
    current: CheckoutState,
    move: CheckoutMove,
    signal: AbortSignal,
  ): Promise<{ unconverted: string[]; problem: string | null } | null>;

  /** The conflicted files in which that tree still has git's markers. */
  findMarkers(repository: string, tree: string, conflict: MergeConflict): Promise<string[]>;
  /** Returns the files that are still in conflict. If there are none, it tells git that all are resolved. */
  markResolved(checkout: MadeCheckoutRef, state: CheckoutState, conflict: MergeConflict): Promise<string[]>;
}
