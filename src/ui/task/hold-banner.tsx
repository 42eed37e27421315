import { ArrowRight, Hand, Hourglass, Link2, PenLine } from 'lucide-react';
import { useTranslations } from 'use-intl';
import { isActive, type Task } from '@/domain/task';
import { Banner } from '../kit/banner';
import { Button } from '../kit/button';
import { useHasRole } from '../shell/me';
import { useMoveTask, useWorkflowOf } from './use-move-task';

/** Why the task does not go on by itself, if it does not. */
export function HoldBanner({ task }: { task: Task }) {
  const t = useTranslations('hold');
  const { pendingMove } = task;
  const step = useWorkflowOf(task)?.steps.find(({ id }) => id === (pendingMove ?? task).stepId);
  const move = useMoveTask();
  const mayMove = useHasRole('member');
  if (!step || task.archived || !isActive(task.state)) return null;

  if (pendingMove) {
    const { reason } = pendingMove;
    const signsOff = reason === 'sign_off';
    return (
      <Banner look={{ icon: Hand, tone: 'warn' }} title={t(`title.${reason}`)} hint={t(`reason.${reason}`)}>
        {mayMove && (
          <Button
            variant="primary"
            icon={signsOff ? PenLine : ArrowRight}
            busy={move.busy}
            onClick={() => move.run(task.id, step.id)}
          >
            <span className="max-w-56 truncate">{signsOff ? t('signOff') : t('move', { step: step.name })}</span>
          </Button>
        )}
      </Banner>
    );
  }
  if (task.awaitsDependencies) {
    return (
      <Banner look={{ icon: Link2, tone: 'neutral' }} title={t('dependenciesTitle')} hint={t('dependenciesHint')} />
    );
  }
  return (
    task.awaitsSlot && (
      <Banner
        look={{ icon: Hourglass, tone: 'neutral' }}
        title={t('slotTitle', { step: step.name })}
        hint={t('slotHint', { limit: step.wipLimit })}
      />
    )
  );
}
