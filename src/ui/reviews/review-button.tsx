import { UserCheck } from 'lucide-react';
import { Suspense, useState } from 'react';
import { useTranslations } from 'use-intl';
import type { Task } from '@/domain/task';
import { currentDecision } from '@/domain/task-review';
import { StatusIcon } from '../kit/badge';
import { Button } from '../kit/button';
import { dialogOnDemand } from '../kit/on-demand';
import { useHasRole, useMe } from '../shell/me';
import { withScreenMessages } from '../shell/screen-messages';
import { decisionLooks } from './decision-looks';

const ReviewDialog = dialogOnDemand(() => withScreenMessages(import('./review-dialog')));

interface ReviewButtonProps {
  task: Task;
  /** Shows only its icon. */
  isCompact?: boolean;
}

/** Opens the dialog in which a member asks for a review, or gives one. It stands out for whoever was asked. */
export function ReviewButton({ task, isCompact = false }: ReviewButtonProps) {
  const t = useTranslations('review');
  const [isOpen, setIsOpen] = useState(false);
  const myId = useMe().data?.id;
  const isAsked = task.review.requests.some(({ reviewerId }) => reviewerId === myId);
  const decision = isAsked ? null : currentDecision(task.review);
  if (!useHasRole('member') || task.archived || task.observed || task.provesPull || task.entrantOfId) return null;
  return (
    <>
      <Button
        variant={isAsked ? 'primary' : 'secondary'}
        title={t('buttonHint', { decision: decision ?? 'none' })}
        onClick={() => setIsOpen(true)}
        className={isCompact ? 'px-2!' : undefined}
      >
        {decision ? <StatusIcon {...decisionLooks[decision]} /> : <UserCheck />}
        <span className={isCompact ? 'sr-only' : undefined}>{t('button')}</span>
      </Button>
      <Suspense>{isOpen && <ReviewDialog task={task} onClose={() => setIsOpen(false)} />}</Suspense>
    </>
  );
}
