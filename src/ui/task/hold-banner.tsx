import { Hand, Hourglass, Link2 } from 'lucide-react';
import { Suspense } from 'react';
import { useTranslations } from 'use-intl';
import { isActive, type Task } from '@/domain/task';
import { busyLook } from '../kit/badge';
import { Banner } from '../kit/banner';
import { smallOnDemand } from '../kit/on-demand';
import { useHasRole } from '../shell/me';
import { isRefused } from './is-refused';
import { useWorkflowOf } from './use-workflow-of';
import { verdictLooks } from './verdict-badge';

const PendingMoveActions = smallOnDemand(() => import('./pending-move-actions'));

/** Why the task does not go on by itself, if it does not. */
export function HoldBanner({ task }: { task: Task }) {
  const t = useTranslations();
  const { pendingMove, blocker } = task;
  const step = useWorkflowOf(task)?.steps.find(({ id }) => id === (pendingMove ?? task).stepId);
  const mayMove = useHasRole('member');
  if (!step || task.archived || !isActive(task.state)) return null;

  const blocked = blocker !== null && <Banner look={verdictLooks.blocked} title={t('gate.blocked')} hint={blocker} />;
  if (pendingMove?.reason === 'checks') {
    return <Banner look={busyLook} title={t('gate.checking', { step: step.name })} hint={t('hold.reason.checks')} />;
  }
  if (pendingMove) {
    const { reason } = pendingMove;
    const isCleared = reason === 'proof' && !isRefused(task);
    const hint = reason === 'sign_off' && task.proof.flaky > 0 ? t('gate.flaky') : t(`hold.reason.${reason}`);
    return (
      <>
        {blocked}
        <Banner
          look={{ icon: reason === 'proof' && !isCleared ? verdictLooks.finding.icon : Hand, tone: 'warn' }}
          title={t(`hold.title.${isCleared ? 'limit' : reason}`, { step: step.name })}
          hint={isCleared ? t('gate.cleared', { step: step.name }) : hint}
        >
          {mayMove && (
            <Suspense>
              <PendingMoveActions task={task} />
            </Suspense>
          )}
        </Banner>
      </>
    );
  }
  if (blocked) return blocked;
  if (task.awaitsDependencies) {
    return (
      <Banner
        look={{ icon: Link2, tone: 'neutral' }}
        title={t('hold.dependenciesTitle')}
        hint={t('hold.dependenciesHint')}
      />
    );
  }
  return (
    task.awaitsSlot && (
      <Banner
        look={{ icon: Hourglass, tone: 'neutral' }}
        title={t('hold.slotTitle', { step: step.name })}
        hint={t('hold.slotHint', { limit: step.wipLimit })}
      />
    )
  );
}
