import type { Task } from '@/domain/task';
import type { TaskDelivery } from '@/domain/task-delivery';

/** One thing that a card says about where a task's work stands. Its fields are the arguments of its message. */
export type DeliveryMark =
  | { name: 'conflicts'; file: string; more: number }
  | { name: 'behind'; count: number }
  | { name: 'notMerged' | 'updating' | 'updateFailed' | 'remoteChanged' | 'ciFailed' | 'unpushed' | 'willMerge' }
  | StateMark;

export interface StateMark {
  name: 'pushed' | 'draft' | 'open' | 'approved' | 'changesRequested' | 'merged' | 'closed';
  /** The pull request's, if a forge has one. */
  number?: number;
}

type MarkedTask = Pick<Task, 'state' | 'archived' | 'borrowsWorkspace' | 'delivery'>;

function stateMarkOf({ state, pullRequest }: TaskDelivery): StateMark | null {
  if (state === 'unpublished') return null;
  if (pullRequest?.state !== state) return { name: state };
  const { number, isDraft, review } = pullRequest;
  if (state !== 'open') return { name: state, number };
  if (review === 'changes_requested') return { name: 'changesRequested', number };
  if (isDraft) return { name: 'draft', number };
  return { name: review === 'approved' ? 'approved' : 'open', number };
}

export function hasUnmergedWork({ state, hasWork, pullRequest }: TaskDelivery) {
  if (state === 'merged') return pullRequest?.state === 'merged' && pullRequest.isOurs && pullRequest.lacksWork;
  return hasWork || state !== 'unpublished';
}

/** One merged repository must not speak for another that is not. */
export const isAllMerged = (deliveries: TaskDelivery[]) =>
  deliveries.some(({ state }) => state === 'merged') && !deliveries.some(hasUnmergedWork);

/** The most pressing of what stands between the work and its base. */
function obstacleOf({ conflicts, conflictCount, remoteChange, update, behind }: TaskDelivery): DeliveryMark | null {
  if (update?.problem || update?.stage === 'failed') return { name: 'updateFailed' };
  if (update) return { name: 'updating' };
  const [path] = conflicts;
  if (path) return { name: 'conflicts', file: path.slice(path.lastIndexOf('/') + 1), more: conflictCount - 1 };
  if (remoteChange && remoteChange.kind !== 'new_commits') return { name: 'remoteChanged' };
  return behind > 0 ? { name: 'behind', count: behind } : null;
}

function openMarkOf({ pullRequest }: TaskDelivery): DeliveryMark | null {
  if (pullRequest?.state !== 'open') return null;
  if (pullRequest.ci === 'failed') return { name: 'ciFailed' };
  if (pullRequest.isOurs && pullRequest.lacksWork) return { name: 'unpushed' };
  return pullRequest.mergeWhenReady && { name: 'willMerge' };
}

/** For all of a task's repositories, without repeats. */
export function deliveryMarksOf({ state, archived, borrowsWorkspace, delivery }: MarkedTask) {
  // Its parent delivers the branch that they share.
  if (borrowsWorkspace) return [];
  const isPutAway = archived || state === 'cancelled' || state === 'failed';
  const marks = delivery.flatMap((each): (DeliveryMark | null)[] => {
    const isUnmerged = hasUnmergedWork(each);
    const isOverdue = isUnmerged && (state === 'completed' || each.state === 'merged');
    const mayStillMerge = !isPutAway && (isUnmerged || (state !== 'completed' && each.state !== 'merged'));
    return [
      isOverdue ? { name: 'notMerged' } : null,
      // Merged, with later work: the two together would contradict each other.
      isOverdue && each.state === 'merged' ? null : stateMarkOf(each),
      mayStillMerge ? obstacleOf(each) : null,
      openMarkOf(each),
    ];
  });
  const byKey = new Map(marks.filter((mark) => mark !== null).map((mark) => [keyOf(mark), mark]));
  return [...byKey.values()].filter(({ name }) => name !== 'merged' || isAllMerged(delivery));
}

export const keyOf = (mark: DeliveryMark) => Object.values(mark).join(' ');
