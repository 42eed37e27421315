import {
  ArrowDown,
  CircleX,
  GitMerge,
  GitPullRequest,
  GitPullRequestClosed,
  GitPullRequestDraft,
  Hourglass,
  TriangleAlert,
  Upload,
} from 'lucide-react';
import { useTranslations } from 'use-intl';
import type { Task } from '@/domain/task';
import { Badge, busyLook, type Look } from '../kit/badge';
import { type DeliveryMark, deliveryMarksOf, keyOf } from './delivery-marks';

const warning: Look = { icon: TriangleAlert, tone: 'warn' };

/** Only merged work is green: an approval says nothing of the proof, or of conflicts. */
export const markLooks: Record<DeliveryMark['name'], Look> = {
  pushed: { icon: Upload, tone: 'neutral' },
  draft: { icon: GitPullRequestDraft, tone: 'neutral' },
  open: { icon: GitPullRequest, tone: 'accent' },
  approved: { icon: GitPullRequest, tone: 'accent' },
  changesRequested: { icon: GitPullRequest, tone: 'warn' },
  merged: { icon: GitMerge, tone: 'good' },
  closed: { icon: GitPullRequestClosed, tone: 'neutral' },
  notMerged: { icon: GitMerge, tone: 'warn' },
  behind: { icon: ArrowDown, tone: 'neutral' },
  conflicts: warning,
  updating: busyLook,
  updateFailed: warning,
  remoteChanged: warning,
  ciFailed: { icon: CircleX, tone: 'bad' },
  unpushed: { icon: Upload, tone: 'neutral' },
  willMerge: { icon: Hourglass, tone: 'neutral' },
};

export function MarkBadge({ mark }: { mark: DeliveryMark }) {
  const t = useTranslations('deliveryMark');
  const { name, ...values } = mark;
  const number = 'number' in mark && mark.number ? ` #${mark.number}` : '';
  return (
    <Badge {...markLooks[name]}>
      <span className="truncate">{t(name, values) + number}</span>
    </Badge>
  );
}

export function DeliveryBadges({ task }: { task: Task }) {
  return deliveryMarksOf(task).map((mark) => <MarkBadge key={keyOf(mark)} mark={mark} />);
}
