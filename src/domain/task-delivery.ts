import type { BranchStanding } from './branch-standing';
import type { PullRequestSummary } from './pull-request';

type DeliveryState = 'unpublished' | 'pushed' | 'open' | 'merged' | 'closed';

/** How far a task's work in one repository is on its way to the base branch. */
export interface TaskDelivery extends Omit<BranchStanding, 'isPushed' | 'isMerged' | 'ghUrl'> {
  repository: string;
  repositoryId: string;
  state: DeliveryState;
  /** The pull request's. */
  url: string | null;
  /** If a forge has any: the first that is open, or else the newest. */
  pullRequest: PullRequestSummary | null;
}

/** A person must choose between the remote branch's commits and the task's. */
export const needsChoice = ({ remoteChange }: Pick<TaskDelivery, 'remoteChange'>) =>
  remoteChange !== null && ['rewritten', 'deleted', 'diverged'].includes(remoteChange.kind);

export function deliveryOf(
  { name, repositoryId }: { name: string; repositoryId: string },
  standing: BranchStanding,
  pullRequest: PullRequestSummary | null,
): TaskDelivery {
  const { isPushed: _pushed, isMerged: _merged, ghUrl, ...position } = standing;
  const state = stateOf(standing, pullRequest);
  return {
    repository: name,
    repositoryId,
    state,
    url: pullRequest?.url ?? ghUrl,
    ...position,
    // After a squash, git still finds the work behind, and in conflict with itself.
    ...(state === 'merged' &&
      !pullRequest?.lacksWork && { ahead: 0, behind: 0, conflicts: [], conflictCount: 0, remoteChange: null }),
    pullRequest,
  };
}

function stateOf({ isMerged, isPushed, ghUrl }: BranchStanding, pullRequest: PullRequestSummary | null): DeliveryState {
  if (pullRequest && !(pullRequest.state === 'closed' && isMerged)) return pullRequest.state;
  if (isMerged) return 'merged';
  if (ghUrl) return 'open';
  return isPushed ? 'pushed' : 'unpublished';
}
