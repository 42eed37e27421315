import { ArrowDownToLine, GitCompareArrows, GitMerge, GitPullRequest, Pencil, Upload } from 'lucide-react';
import { Suspense } from 'react';
import type { Task } from '@/domain/task';
import type { TaskDelivery } from '@/domain/task-delivery';
import { dialogOnDemand } from '../kit/on-demand';
import { withReceiptMessages } from '../proof/receipt-messages';
import type { ChosenAction, DeliveryAction } from './delivery-actions';

export interface ActionDialogProps {
  task: Task;
  delivery: TaskDelivery;
  action: DeliveryAction;
  onClose(): void;
}

export const actionIcons = {
  settleRemote: GitCompareArrows,
  update: ArrowDownToLine,
  open: GitPullRequest,
  pushChanges: Upload,
  markReady: GitPullRequest,
  mergeWhenReady: GitMerge,
  edit: Pencil,
} satisfies Record<DeliveryAction, unknown>;

const PullRequestDialog = dialogOnDemand(() => withReceiptMessages(import('./pull-request-dialog')));

const dialogs = {
  settleRemote: dialogOnDemand(() => import('./settle-remote-dialog')),
  update: dialogOnDemand(() => import('./update-dialog')),
  open: PullRequestDialog,
  pushChanges: dialogOnDemand(() => withReceiptMessages(import('./push-changes-dialog'))),
  markReady: PullRequestDialog,
  mergeWhenReady: dialogOnDemand(() => withReceiptMessages(import('./merge-when-ready-dialog'))),
  edit: PullRequestDialog,
} satisfies Record<DeliveryAction, unknown>;

export function ActionDialog({ task, chosen, onClose }: { task: Task; chosen: ChosenAction | null; onClose(): void }) {
  const delivery = task.delivery.find(({ repositoryId }) => repositoryId === chosen?.repositoryId);
  if (!chosen || !delivery) return null;
  const Dialog = dialogs[chosen.action];
  return (
    <Suspense>
      <Dialog task={task} delivery={delivery} action={chosen.action} onClose={onClose} />
    </Suspense>
  );
}
