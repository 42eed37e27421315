import { Check, ChevronDown, GitCommitHorizontal, GitMerge, GitPullRequest, Upload } from 'lucide-react';
import { Suspense, useState } from 'react';
import { useTranslations } from 'use-intl';
import { LOOSE_FILES } from '@/domain/diff';
import type { Task } from '@/domain/task';
import { useRuntime } from '@/store/runtime-store';
import type { DeliveryKind } from '../delivery/delivery-dialog';
import { Button, IconButton } from '../kit/button';
import { Menu } from '../kit/menu';
import { dialogOnDemand, onDemand, smallOnDemand } from '../kit/on-demand';
import { withReceiptMessages } from '../proof/receipt-messages';
import { withScreenMessages } from '../shell/screen-messages';
import { hasDeliveryNews } from '../task/delivery-facts';
import { useFirstChanges } from './use-changes';

const DeliveryDialog = dialogOnDemand(() =>
  withScreenMessages(withReceiptMessages(import('../delivery/delivery-dialog'))),
);
const ForgeButtons = smallOnDemand(() => withScreenMessages(import('../delivery/forge-buttons')));
const Section = onDemand(() => withScreenMessages(import('../delivery/delivery-section')));

const icons = { commit: GitCommitHorizontal, push: Upload, pullRequest: GitPullRequest, merge: GitMerge };

interface DeliveryProps {
  task: Task;
  isReady: boolean;
}

export function useRepositoriesOf(task: Task) {
  const all = useRuntime(({ project }) => project.repositories);
  const repositories = all.filter(({ id }) => task.repositories.some((own) => own.id === id));
  // A task on its parent's branch has no pull request of its own.
  const hasForge = !task.borrowsWorkspace && repositories.some(({ forgeId }) => forgeId !== null);
  return { repositories, hasForge };
}

/** Loads the delivery section once there is something to say, and then keeps it, since it may hold an open dialog. */
export function DeliveryStanding({ task, isReady }: DeliveryProps) {
  const { hasForge } = useRepositoriesOf(task);
  const [isShown, setIsShown] = useState(false);
  const hasNews = !task.borrowsWorkspace && task.delivery.some(hasDeliveryNews);
  if (!isShown && !task.entrantOfId && (hasForge || hasNews)) setIsShown(true);
  return <Suspense>{isShown && <Section task={task} isReady={isReady} />}</Suspense>;
}

export function DeliveryButtons({ task, isReady }: DeliveryProps) {
  const t = useTranslations('delivery');
  const [kind, setKind] = useState<DeliveryKind | null>(null);
  const { repositories, hasForge } = useRepositoriesOf(task);
  const groups = useFirstChanges({ taskId: task.id, isReady }).data ?? [];
  const changed = groups.filter(({ repositoryId, total }) => repositoryId !== LOOSE_FILES && total > 0);
  const isMerged = changed.length > 0 && changed.every((group) => group.isMerged);
  // Nobody would see a merge into a clone in the data folder.
  const mayMerge = !repositories.some(({ isClone }) => isClone);
  const item = (name: DeliveryKind, label = t(`action.${name}`)) => ({
    label,
    icon: icons[name],
    onSelect: () => setKind(name),
  });

  function forgeButtons() {
    const items = [item('commit'), item('push')];
    if (repositories.some(({ forgeId }) => forgeId === null)) items.push(item('pullRequest'));
    if (mayMerge) items.push(item('merge', t('action.mergeLocally')));
    return <ForgeButtons task={task} isReady={isReady} gitItems={task.provesPull ? [] : items} />;
  }

  function gitButtons() {
    const main = mayMerge ? 'merge' : 'push';
    const others = (['commit', 'push', 'pullRequest'] as const).filter((name) => name !== main);
    return (
      <div className="flex shrink-0">
        {/* Not `disabled` once merged: the focus comes back here when the dialog closes. */}
        <Button
          icon={isMerged ? Check : icons[main]}
          disabled={!isReady}
          aria-disabled={isMerged || undefined}
          onClick={isMerged ? undefined : () => setKind(main)}
          className="rounded-r-none aria-disabled:cursor-default aria-disabled:text-muted"
        >
          {t(isMerged ? 'merged' : `action.${main}`)}
        </Button>
        <Menu
          trigger={
            <IconButton
              variant="secondary"
              icon={ChevronDown}
              label={t('more')}
              disabled={!isReady}
              className="-ml-px rounded-l-none"
            />
          }
          groups={[{ items: others.map((name) => item(name)) }]}
        />
      </div>
    );
  }

  return (
    <>
      <Suspense>{hasForge ? forgeButtons() : !task.provesPull && gitButtons()}</Suspense>
      <Suspense>{kind && <DeliveryDialog task={task} kind={kind} onClose={() => setKind(null)} />}</Suspense>
    </>
  );
}
