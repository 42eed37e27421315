import { useState } from 'react';
import { useTranslations } from 'use-intl';
import type { Task } from '@/domain/task';
import { useRuntime } from '@/store/runtime-store';
import { ForgeProblemBanner } from '../forges/forge-problem-banner';
import { Button } from '../kit/button';
import { useHasRole } from '../shell/me';
import { hasUnmergedWork } from '../task/delivery-marks';
import { ActionDialog } from './action-dialog';
import { BranchRows } from './branch-rows';
import type { ChosenAction, DeliveryAction } from './delivery-actions';
import { PullRequestHeader } from './pull-request-header';
import { PullRequestRows } from './pull-request-rows';
import { useDeliveries } from './use-deliveries';
import { useFileCheck } from './use-file-check';

/** At the top of Changes: for each repository, its pull request and what stands between the work and its base. */
export default function DeliverySection({ task, isReady }: { task: Task; isReady: boolean }) {
  const t = useTranslations();
  const isMember = useHasRole('member');
  const { deliveries, main } = useDeliveries(task, isReady);
  const [chosen, setChosen] = useState<ChosenAction | null>(null);
  useFileCheck(task, isReady);
  const forges = useRuntime(({ project }) => project.forges).filter(({ id }) =>
    deliveries.some(({ forgeId }) => forgeId === id),
  );
  const isOwnRepository = ({ repositoryId }: { repositoryId: string }) =>
    task.repositories.some(({ id }) => id === repositoryId);
  return (
    <>
      <div className="mx-3 mt-3 flex flex-col gap-2 empty:hidden">
        {forges.map(({ id, pollFailures }) => (
          <ForgeProblemBanner key={id} forgeId={id} repositoryId={pollFailures.find(isOwnRepository)?.repositoryId} />
        ))}
      </div>
      {deliveries.map(({ delivery, all }) => {
        const { repository, repositoryId, pullRequest, state } = delivery;
        const name = deliveries.length > 1 ? repository : null;

        /** The main button, just above, already offers the next action. */
        function buttonFor(action: DeliveryAction) {
          const isMain = action === main?.action && repositoryId === main.repositoryId;
          if (!isReady || isMain || !all.includes(action)) return null;
          return <Button onClick={() => setChosen({ action, repositoryId })}>{t(`deliveryAction.${action}`)}</Button>;
        }

        return (
          <section
            key={repositoryId}
            aria-label={t('pullRequest.section', { repository })}
            className="mx-3 mt-3 mb-1 shrink-0 divide-y overflow-hidden rounded-lg border empty:hidden"
          >
            {pullRequest && (
              <PullRequestHeader
                task={task}
                delivery={delivery}
                pull={pullRequest}
                repositoryName={name}
                mayRefresh={isMember && !task.archived}
              />
            )}
            {!task.archived && (state !== 'merged' || hasUnmergedWork(delivery)) && (
              <BranchRows delivery={delivery} repositoryName={pullRequest ? null : name} buttonFor={buttonFor} />
            )}
            {pullRequest && (
              <PullRequestRows task={task} delivery={delivery} pull={pullRequest} buttonFor={buttonFor} />
            )}
          </section>
        );
      })}
      <ActionDialog task={task} chosen={chosen} onClose={() => setChosen(null)} />
    </>
  );
}
