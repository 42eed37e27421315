import { needsChoice, type TaskDelivery } from '@/domain/task-delivery';
import { hasUnmergedWork } from '../task/delivery-marks';

/** What a member can do about one repository's delivery. Each has a dialog. */
export type DeliveryAction =
  'settleRemote' | 'update' | 'open' | 'pushChanges' | 'markReady' | 'mergeWhenReady' | 'edit';

export interface ChosenAction {
  action: DeliveryAction;
  repositoryId: string;
}

const isUpdating = ({ update }: TaskDelivery) => update !== null && update.stage !== 'failed' && !update.problem;

const needsUpdate = (delivery: TaskDelivery) =>
  delivery.conflicts.length > 0 || delivery.remoteChange?.kind === 'conflicts' || delivery.update !== null;

/** In the order in which they bring the work nearer to its base. `next` is the one to do now, if any is. */
export function actionsFor(delivery: TaskDelivery, { hasForge }: { hasForge: boolean }) {
  const { pullRequest, state, behind } = delivery;
  const open = pullRequest?.state === 'open' ? pullRequest : null;
  const isOurs = pullRequest?.isOurs ?? true;
  const isOver = state === 'merged' && !hasUnmergedWork(delivery);
  const isFree = isOurs && !isOver && !isUpdating(delivery);
  // Until someone has chosen between the remote's commits and the task's, nothing can be brought in or pushed.
  const mayChange = isFree && !needsChoice(delivery);

  const due: DeliveryAction[] = [];
  if (isFree && needsChoice(delivery)) due.push('settleRemote');
  if (mayChange && needsUpdate(delivery)) due.push('update');
  if (mayChange && hasForge && !open && hasUnmergedWork(delivery)) due.push('open');
  if (mayChange && open?.lacksWork) due.push('pushChanges');
  if (isOurs && open?.isDraft) due.push('markReady');
  if (open && !open.mergeWhenReady) due.push('mergeWhenReady');

  const optional: DeliveryAction[] = [];
  if (mayChange && behind > 0 && !needsUpdate(delivery)) optional.push('update');
  if (isOurs && open) optional.push('edit');
  return { next: due[0] ?? null, all: [...due, ...optional] };
}
