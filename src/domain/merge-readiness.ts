import type { MergeWait, PullRequestSummary } from './pull-request';

interface MergeFacts extends Pick<PullRequestSummary, 'isDraft' | 'review' | 'ci' | 'status' | 'lacksWork'> {
  hasConflicts: boolean;
  /** The repository has CI, which may not have noticed the last commit yet. */
  awaitsCi: boolean;
}

/** The first thing that Merge when ready waits for. With null, only the forge's own rules are left. */
export function mergeWaitOf(facts: MergeFacts): MergeWait | null {
  if (facts.hasConflicts) return 'conflicts';
  if (facts.ci === 'failed') return 'ci_failed';
  if (facts.lacksWork) return 'push';
  if (facts.status !== 'success') return 'proof';
  if (facts.isDraft) return 'draft';
  if (facts.review === 'changes_requested') return 'changes_requested';
  if (facts.ci === 'pending' || (facts.ci === 'none' && facts.awaitsCi)) return 'ci_pending';
  return null;
}
