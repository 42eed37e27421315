import type { CommitText } from '@/domain/commit-text';
import type { MadeCheckoutRef } from '../host';
import type { GitCredential } from '../remotes/remotes';

/** What a merge would leave on a base branch. `base` is that branch, with the fetched commits that the work builds on. */
export interface MergePlan {
  base: string;
  tree: string;
  isNeeded: boolean;
}

/** What a push would send, and where. */
export interface PushPlan {
  remote: string;
  branch: string;
  commit: string;
  tree: string;
  /** A fetch shows what becomes of that branch. It does not if the remote is pushed to at another place. */
  isFetched: boolean;
}

export interface PushOptions {
  credentials: GitCredential[];
  /** Sends the plan's commit, even if the branch has moved on since. */
  isExact: boolean;
  /** Forces the push, but only while the remote branch stands at this commit. */
  replaces?: string;
  signal?: AbortSignal;
}

/** The two sides of a pull request, by their remotes' addresses. `base` is null for a tag or a commit. */
export interface RemoteBranches {
  base: { url: string; branch: string } | null;
  head: { url: string; branch: string };
}

export interface PullRequestText {
  title: string;
  body: string;
  isDraft: boolean;
}

export interface Delivery {
  /** Refuses a checkout whose commit would not be the whole of its work. */
  refuseUndeliverable(checkout: MadeCheckoutRef): Promise<void>;
  /** Commits all that is pending. Returns the new commit's short id, or null if nothing was pending. */
  commit(checkout: MadeCheckoutRef, text: CommitText, signal?: AbortSignal): Promise<string | null>;
  /** For the files as they are, committed or not. It refuses a merge that would conflict, or overwrite a person's edits. */
  planMerge(checkout: MadeCheckoutRef): Promise<MergePlan>;
  runMergeHook(checkout: MadeCheckoutRef): Promise<void>;
  /** Merges HEAD into the base branch, unless `guard` fails. Returns false if there was nothing to merge. */
  merge(checkout: MadeCheckoutRef, text: CommitText, guard: (plan: MergePlan) => Promise<void>): Promise<boolean>;
  /** False while HEAD is a commit of the base's. */
  hasOwnCommits(checkout: MadeCheckoutRef): Promise<boolean>;
  /** Null while HEAD stands where the task began. */
  planPush(checkout: MadeCheckoutRef): Promise<PushPlan | null>;
  /** Pushes commits only. Returns false if the remote had them already. */
  push(checkout: MadeCheckoutRef, plan: PushPlan, options: PushOptions): Promise<boolean>;
  /** Refuses a person's own checkout, and one that has no remote or is on no branch. */
  locateBranches(checkout: MadeCheckoutRef): Promise<RemoteBranches>;
  /** Refuses if no pull request could be opened for the checkout. */
  requirePullRequests(checkout: MadeCheckoutRef): Promise<void>;
  /** Opens one with `gh`, for a branch that has been pushed. Returns its address, or nothing if `gh` printed none. */
  openPullRequest(checkout: MadeCheckoutRef, text: PullRequestText): Promise<string>;
}
