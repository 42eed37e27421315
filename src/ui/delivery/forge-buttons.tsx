import clsx from 'clsx';
import { Check, ChevronDown, ExternalLink } from 'lucide-react';
import { useState } from 'react';
import { useTranslations } from 'use-intl';
import { isBusy, type Task } from '@/domain/task';
import type { TaskDelivery } from '@/domain/task-delivery';
import { isVerifiedVerdict } from '@/domain/verdict';
import { Button, IconButton } from '../kit/button';
import { Menu, type MenuItem } from '../kit/menu';
import { isAllMerged } from '../task/delivery-marks';
import { ActionDialog, actionIcons } from './action-dialog';
import type { ChosenAction } from './delivery-actions';
import { useDeliveries } from './use-deliveries';

interface ForgeButtonsProps {
  task: Task;
  isReady: boolean;
  /** Commit, Push and Merge, which need no forge. */
  gitItems: MenuItem[];
}

const isObjectedTo = ({ pullRequest }: TaskDelivery) =>
  pullRequest?.state === 'open' && (pullRequest.ci === 'failed' || pullRequest.review === 'changes_requested');

/** The button stands out only when pressing it is the thing to do: work that is not proven gets no encouragement. */
function isRecommended(task: Task, { action }: ChosenAction) {
  if (isBusy(task)) return false;
  if (action === 'update' || action === 'settleRemote') return true;
  return isVerifiedVerdict(task.verdict) && (action === 'pushChanges' || !task.delivery.some(isObjectedTo));
}

/** For a task with a repository on a forge: the next step toward a merged pull request, and a menu with the rest. */
export default function ForgeButtons({ task, isReady, gitItems }: ForgeButtonsProps) {
  const t = useTranslations();
  const { deliveries, main } = useDeliveries(task, isReady);
  const [chosen, setChosen] = useState<ChosenAction | null>(null);

  const groups = [
    ...deliveries.map(({ delivery: { repository, repositoryId }, all }) => ({
      label: deliveries.length > 1 ? repository : undefined,
      items: all
        .filter((action) => action !== main?.action || repositoryId !== main.repositoryId)
        .map((action) => ({
          label: t(`deliveryAction.${action}`),
          icon: actionIcons[action],
          onSelect: () => setChosen({ action, repositoryId }),
        })),
    })),
    { items: gitItems },
  ].filter(({ items }) => items.length > 0);

  function mainButton() {
    if (main) {
      const { action } = main;
      return { icon: actionIcons[action], children: t(`deliveryAction.${action}`), onClick: () => setChosen(main) };
    }
    const pull = task.delivery.find(({ pullRequest, state }) => pullRequest && state !== 'merged')?.pullRequest;
    if (pull) {
      const children = t('pullRequest.view', { number: pull.number });
      return { icon: ExternalLink, children, onClick: () => open(pull.url, '_blank', 'noreferrer') };
    }
    // Not `disabled`: the focus comes back here when a dialog closes.
    return isAllMerged(deliveries.map(({ delivery }) => delivery))
      ? { icon: Check, children: t('delivery.merged'), 'aria-disabled': true }
      : { icon: actionIcons.open, children: t('deliveryAction.open'), 'aria-disabled': true };
  }

  const variant = main && isReady && isRecommended(task, main) ? 'primary' : 'secondary';
  return (
    <div className="flex shrink-0">
      <Button
        {...mainButton()}
        variant={variant}
        disabled={!isReady}
        className={clsx(
          'max-md:[&>svg]:hidden aria-disabled:cursor-default aria-disabled:text-muted',
          groups.length > 0 && 'rounded-r-none',
        )}
      />
      {groups.length > 0 && (
        <Menu
          trigger={
            <IconButton
              variant={variant}
              icon={ChevronDown}
              label={t('deliveryAction.more')}
              disabled={!isReady}
              className={clsx('rounded-l-none', variant === 'primary' ? 'ml-px' : '-ml-px')}
            />
          }
          groups={groups}
        />
      )}
      <ActionDialog task={task} chosen={chosen} onClose={() => setChosen(null)} />
    </div>
  );
}
