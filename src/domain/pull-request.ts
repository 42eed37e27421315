export type PullRequestState = 'open' | 'merged' | 'closed';
export type ReviewState = 'none' | 'approved' | 'changes_requested';
/** All of CI's results for one commit, without Taskproof's own status. */
export type CiState = 'none' | 'pending' | 'passed' | 'failed';
export type StatusState = 'pending' | 'success' | 'failure';

/** Why a commit has no success although its task is verified, in English, for the CLI and the English catalogue. */
export const statusHoldText = {
  other_base:
    'Its base branch lacks commits that the task began on, and the proof did not judge those. Get them into that branch, then update the task.',
  other_pull_request: 'Another open pull request ends in the same commit, and that one is not verified.',
} as const;
export type StatusHold = keyof typeof statusHoldText;

export const mergeMethods = ['merge', 'squash', 'rebase'] as const;
export type MergeMethod = (typeof mergeMethods)[number];

/** What Merge when ready waits for, in English, for the CLI and as that part of the English catalogue. */
export const mergeWaitText = {
  draft: 'It is still a draft.',
  conflicts: 'It conflicts with its base.',
  proof: 'Its last commit is not verified.',
  push: 'The task has work that is not pushed.',
  ci_pending: 'CI is still running.',
  ci_failed: 'CI failed.',
  changes_requested: 'A reviewer asked for changes.',
  forge: 'The forge does not allow the merge yet.',
} as const;
export type MergeWait = keyof typeof mergeWaitText;

export interface PullRequestSummary {
  number: number;
  url: string;
  title: string;
  state: PullRequestState;
  isDraft: boolean;
  /** False for one that someone else wrote, which the task only proves. */
  isOurs: boolean;
  review: ReviewState;
  ci: CiState;
  /** Review threads, which members read in Changes. */
  unresolvedThreads: number;
  /** `taskproof/verified` on its last commit, as the forge has it. Null until it is posted. */
  status: StatusState | null;
  statusHold: StatusHold | null;
  /** The task's files, as last seen, differ from those of its last commit. */
  lacksWork: boolean;
  /** `refusal` is the forge's own reason, when it waits for the forge. */
  mergeWhenReady: { by: string; method: MergeMethod; waitsFor: MergeWait | null; refusal: string | null } | null;
  /** Why it could not be read or kept current at the last try. */
  problem: string | null;
}

/** Of a task's pull requests in one repository, oldest first, the one that stands for it. A later one may be a backport. */
export const shownPullRequest = <Pull extends { state: PullRequestState }>(pulls: Pull[]) =>
  pulls.find(({ state }) => state === 'open') ?? pulls.at(-1);
