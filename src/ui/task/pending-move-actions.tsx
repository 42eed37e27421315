import { ArrowRight, PenLine, RotateCw } from 'lucide-react';
import { useTranslations } from 'use-intl';
import type { Task } from '@/domain/task';
import { Button } from '../kit/button';
import { SendFailureButton } from '../proof/send-failure-button';
import { ReviewButton } from '../reviews/review-button';
import { isRefused } from './is-refused';
import { OverrideButton } from './override-button';
import { useLacksApproval } from './use-lacks-approval';
import { useMoveTask } from './use-move-task';
import { useWorkflowOf } from './use-workflow-of';

/** What a member can do about a move that waits. */
export default function PendingMoveActions({ task }: { task: Task }) {
  const t = useTranslations();
  const move = useMoveTask();
  const step = useWorkflowOf(task)?.steps.find(({ id }) => id === task.pendingMove?.stepId);
  const lacksApproval = useLacksApproval(task);
  if (!step) return null;
  if (task.pendingMove?.reason === 'review' && lacksApproval) return <ReviewButton task={task} />;
  const moving = { busy: move.busy, onClick: () => move.run(task.id, step.id) };

  if (!isRefused(task)) {
    const signsOff = task.pendingMove?.reason === 'sign_off';
    return (
      <Button variant="primary" icon={signsOff ? PenLine : ArrowRight} {...moving}>
        <span className="max-w-56 truncate">{signsOff ? t('hold.signOff') : t('hold.move', { step: step.name })}</span>
      </Button>
    );
  }
  return (
    <>
      {task.proof.findings > 0 ? (
        <SendFailureButton task={task} />
      ) : (
        <Button variant="primary" icon={RotateCw} {...moving}>
          {t('gate.retry')}
        </Button>
      )}
      <OverrideButton task={task} step={step} />
    </>
  );
}
