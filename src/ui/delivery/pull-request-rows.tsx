import { ShieldQuestion, Unplug } from 'lucide-react';
import type { ReactNode } from 'react';
import { useTranslations } from 'use-intl';
import type { PullRequestSummary } from '@/domain/pull-request';
import type { Task } from '@/domain/task';
import type { TaskDelivery } from '@/domain/task-delivery';
import { api, keyed } from '@/store/api';
import { rememberTasks } from '@/store/runtime-store';
import { Button } from '../kit/button';
import { toast } from '../kit/toast';
import { useAction } from '../kit/use-action';
import { useHasRole } from '../shell/me';
import { markLooks } from '../task/delivery-badges';
import type { DeliveryAction } from './delivery-actions';
import { DeliveryRow } from './delivery-row';

interface PullRequestRowsProps {
  task: Task;
  delivery: TaskDelivery;
  pull: PullRequestSummary;
  buttonFor(action: DeliveryAction): ReactNode;
}

/** What a pull request lacks, what its merge waits for, and why it may be out of date. */
export function PullRequestRows({ task, delivery: { repositoryId }, pull, buttonFor }: PullRequestRowsProps) {
  const t = useTranslations();
  const isMember = useHasRole('member');
  const { state, isOurs, problem } = pull;
  const merge = state === 'open' ? pull.mergeWhenReady : null;
  const lacksWork = isOurs && pull.lacksWork;
  const callOff = useAction(async () => {
    rememberTasks([
      await api.pullRequests.mergeWhenReady.mutate(keyed({ taskId: task.id, repositoryId, isOn: false })),
    ]);
    toast.success(t('mergeWhenReady.calledOff'));
  });
  return (
    <>
      {lacksWork && state === 'open' && (
        <DeliveryRow
          look={markLooks.unpushed}
          title={t('pullRequest.lacksWork')}
          details={[t('pullRequest.lacksWorkHint')]}
        >
          {buttonFor('pushChanges')}
        </DeliveryRow>
      )}
      {lacksWork && state === 'merged' && (
        <DeliveryRow
          look={markLooks.notMerged}
          title={t('pullRequest.laterWork')}
          details={[t('pullRequest.laterWorkHint')]}
        >
          {buttonFor('open')}
        </DeliveryRow>
      )}
      {state === 'open' && pull.statusHold && (
        <DeliveryRow
          look={{ icon: ShieldQuestion, tone: 'warn' }}
          title={t('pullRequest.held')}
          details={[t(`pullRequest.hold.${pull.statusHold}`)]}
        />
      )}
      {merge && (
        <DeliveryRow
          look={markLooks.willMerge}
          title={t('mergeWhenReady.isOn')}
          details={[
            merge.waitsFor && t('mergeWhenReady.waiting', { reason: t(`mergeWhenReady.wait.${merge.waitsFor}`) }),
            merge.refusal,
            t('mergeWhenReady.askedBy', { name: merge.by, method: t(`mergeWhenReady.method.${merge.method}.name`) }),
            isOurs && t('mergeWhenReady.laterWork'),
          ]}
        >
          {isMember && (
            <Button
              variant="ghost"
              className="-my-1 -mr-2"
              aria-label={t('mergeWhenReady.callOff')}
              busy={callOff.busy}
              onClick={() => callOff.run()}
            >
              {t('common.cancel')}
            </Button>
          )}
        </DeliveryRow>
      )}
      {problem && (
        <DeliveryRow look={{ icon: Unplug, tone: 'warn' }} title={t('pullRequest.problem')} details={[problem]} />
      )}
    </>
  );
}
