export const reviewDecisions = ['approved', 'changes_requested'] as const;
export type ReviewDecision = (typeof reviewDecisions)[number];

interface ReviewRequest {
  reviewerId: string;
  /** The name of whoever asked. */
  by: string;
  at: string;
}

/** A comment or note that names a person who has not seen it yet. */
export interface UnreadMention {
  personId: string;
  threadId: string;
  commentId: string;
  /** Where the thread is shown. */
  panel: 'chat' | 'changes' | 'details';
  by: string;
  /** The start of the comment. Viewers see this too, so for a thread on lines it is only the file's name. */
  excerpt: string;
  at: string;
}

/** A person's latest review. */
interface StoredDecision {
  reviewerId: string;
  name: string;
  decision: ReviewDecision;
  /** The files that were reviewed. */
  tree: string | null;
  /** The reviewer made the task. */
  isAuthor: boolean;
  at: string;
}

/** Kept on the task's row, so that a board and an inbox read no comments. */
export interface StoredReview {
  /** Grows with every change of a comment, so that whoever shows them reads them again. It is 0 until the first. */
  revision: number;
  /** Unresolved ones, on lines. */
  openThreads: number;
  requests: ReviewRequest[];
  mentions: UnreadMention[];
  decisions: StoredDecision[];
}

export const noReview: StoredReview = { revision: 0, openThreads: 0, requests: [], mentions: [], decisions: [] };

export interface TaskReview extends StoredReview {
  /** `isCurrent`: it is about the files as they were last seen. */
  decisions: (StoredDecision & { isCurrent: boolean })[];
}

export const reviewOn = (stored: StoredReview, tree: string | null): TaskReview => ({
  ...stored,
  decisions: stored.decisions.map((decision) => ({ ...decision, isCurrent: decision.tree === tree })),
});

const currentOf = ({ decisions }: TaskReview, wanted: ReviewDecision) =>
  decisions.filter(({ isCurrent, decision }) => isCurrent && decision === wanted);

/** What the reviews of the present files come to. One person who asks for changes outweighs any approvals. */
export function currentDecision(review: TaskReview): ReviewDecision | null {
  if (currentOf(review, 'changes_requested').length > 0) return 'changes_requested';
  return currentOf(review, 'approved').length > 0 ? 'approved' : null;
}

/** The present files are approved, and not only by the task's author. `requiresApproval` asks for this. */
export const isApprovedByAnother = (review: TaskReview) =>
  currentDecision(review) === 'approved' && currentOf(review, 'approved').some(({ isAuthor }) => !isAuthor);
