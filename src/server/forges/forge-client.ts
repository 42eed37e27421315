// The seam between Taskproof and a forge. Every method fails with a `ForgeError`, and nothing else.

import type { MergeMethod, PullRequestState, ReviewState, StatusState } from '@/domain/pull-request';

/** One forge, as one token sees it. `path` names a repository, as in `acme/shop`. Lists follow paging by themselves. */
export interface ForgeClient {
  /** Whose token it is. It also fails if the forge shows that the token lacks a scope that is needed. */
  account(): Promise<{ login: string }>;
  listRepositories(filter: { search: string; limit: number }): Promise<ForgeRepository[]>;
  repository(path: string): Promise<ForgeRepository>;
  canWrite(path: string, login: string): Promise<boolean>;

  issue(path: string, number: number): Promise<ForgeIssue>;
  /** Open ones, most recently changed first, and no pull requests. Without `limit`, all. */
  listIssues(path: string, filter: { search?: string; label?: string; limit?: number }): Promise<ForgeIssue[]>;
  /** Who last set that label on the issue, or null if the forge does not say. */
  labelledBy(path: string, number: number, label: string): Promise<string | null>;

  pull(path: string, number: number): Promise<ForgePull>;
  /** Open ones, most recently changed first. */
  listPulls(path: string, filter: { limit: number }): Promise<ForgePull[]>;
  /** In any state, those that changed at or after that time, by the forge's clock. One request if they are few. */
  pullsChangedSince(path: string, since: string): Promise<ForgePull[]>;
  findOpenPull(path: string, head: BranchAddress): Promise<ForgePull | null>;
  createPull(path: string, pull: PullText & { head: BranchAddress; base: string }): Promise<ForgePull>;
  /** What is left out stays as it is. */
  editPull(path: string, number: number, text: Partial<PullText>): Promise<ForgePull>;
  /** Fails with `refused` if the forge's rules do not allow it, or if its last commit is not `commit`. */
  mergePull(path: string, number: number, merge: { method: MergeMethod; commit: string }): Promise<void>;

  /** By each reviewer's latest review that still counts. A request for changes outweighs approvals. */
  reviewState(path: string, number: number): Promise<ReviewState>;
  /** Comments on lines, reviews' own texts, and comments on the whole. Oldest first. */
  threads(path: string, number: number): Promise<ForgeThread[]>;
  /** Where the forge cannot reply in that thread, it comments on the whole pull request. */
  reply(path: string, number: number, thread: ThreadAddress, body: string): Promise<void>;

  /** The latest result under each name, Taskproof's own status included. */
  ciResults(path: string, commit: string): Promise<CiResult[]>;
  /** The end of a job's log, or null if the forge has none for it. It fetches no address that a result names. */
  logEnd(path: string, result: CiResult, characters: number): Promise<string | null>;
  setStatus(path: string, commit: string, status: CommitStatus): Promise<void>;
}

export interface ForgeRepository {
  path: string;
  description: string;
  url: string;
  cloneUrl: string;
  defaultBranch: string;
  isPrivate: boolean;
  mergeMethods: MergeMethod[];
}

export interface ForgeIssue {
  number: number;
  url: string;
  title: string;
  body: string;
  author: string;
  isOpen: boolean;
  labels: string[];
  updatedAt: string;
}

/** `path` is the repository that holds the branch: a fork's, if the branch is in one. */
export interface BranchAddress {
  path: string;
  branch: string;
}

/** A title never carries a forge's mark for drafts, such as `Draft:`. */
export interface PullText {
  title: string;
  body: string;
  isDraft: boolean;
}

export interface ForgePull extends PullText {
  number: number;
  url: string;
  author: string;
  state: PullRequestState;
  /** `ref` finds the commit in the base's repository, as `refs/pull/7/head` does. */
  head: { branch: string; commit: string; ref: string; isFork: boolean };
  base: string;
  /** In ISO format, by the forge's clock, and no finer than a second. */
  updatedAt: string;
}

export interface ThreadAddress {
  id: string;
  /** Null for what is about the whole pull request. */
  file: string | null;
  line: number | null;
  side: 'old' | 'new';
}

export interface ForgeThread extends ThreadAddress {
  /** The diff around the line, as the reviewer saw it, if the forge gives that. */
  hunk: string | null;
  /** False too where the forge does not tell. */
  isResolved: boolean;
  isOutdated: boolean;
  comments: { id: string; author: string; body: string; url: string; createdAt: string }[];
}

export interface CiResult {
  /** Differs between two runs of one job. */
  id: string;
  name: string;
  state: 'pending' | 'passed' | 'failed' | 'error' | 'skipped';
  summary: string;
  url: string | null;
  /** Set if it is a job of the forge's own CI. */
  jobId: number | null;
}

export interface CommitStatus {
  name: string;
  state: StatusState;
  description: string;
  url: string | null;
}
