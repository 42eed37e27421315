import type { ReactNode } from 'react';
import { useTranslations } from 'use-intl';
import type { TaskDelivery } from '@/domain/task-delivery';
import { markLooks } from '../task/delivery-badges';
import type { DeliveryAction } from './delivery-actions';
import { DeliveryRow } from './delivery-row';

interface BranchRowsProps {
  delivery: TaskDelivery;
  /** Set where the rows would otherwise not say which repository they are about. */
  repositoryName: string | null;
  buttonFor(action: DeliveryAction): ReactNode;
}

/** How the work stands against its remote branch, and against its base. */
export function BranchRows({ delivery, repositoryName, buttonFor }: BranchRowsProps) {
  const t = useTranslations('branch');
  const { state, url, pullRequest, behind, conflicts, conflictCount, remoteChange, update } = delivery;
  const base = delivery.base ?? '';
  const named = (title: string) => (repositoryName ? t('inRepository', { repository: repositoryName, title }) : title);

  function againstBase() {
    if (update) {
      const { stage, problem } = update;
      const isStuck = stage === 'failed' || problem !== null;
      const title = t(`update.${stage === 'resolving' && isStuck ? 'unresolved' : stage}`);
      return { look: isStuck ? markLooks.updateFailed : markLooks.updating, title, details: [problem] };
    }
    if (conflicts.length > 0) {
      const files = t('files', { files: conflicts.join(', '), more: conflictCount - conflicts.length });
      return { look: markLooks.conflicts, title: t('conflicts', { base }), details: [files] };
    }
    return behind > 0 ? { look: markLooks.behind, title: t('behind', { count: behind, base }) } : null;
  }

  const baseRow = againstBase();
  return (
    <>
      {!pullRequest && state === 'pushed' && !remoteChange && (
        <DeliveryRow look={markLooks.pushed} title={named(t('pushed'))} />
      )}
      {!pullRequest && state === 'open' && url && (
        <DeliveryRow look={markLooks.open} title={named(t('openedByGh'))} details={[t('openedByGhHint')]}>
          <a href={url} target="_blank" rel="noreferrer" className="target content-center text-center text-accent">
            {t('view')}
          </a>
        </DeliveryRow>
      )}
      {remoteChange && (
        <DeliveryRow
          look={remoteChange.kind === 'new_commits' ? markLooks.behind : markLooks.remoteChanged}
          title={named(t(`remote.${remoteChange.kind}.title`))}
          details={[t(`remote.${remoteChange.kind}.hint`, { branch: remoteChange.branch })]}
        >
          {remoteChange.kind === 'conflicts' ? !baseRow && buttonFor('update') : buttonFor('settleRemote')}
        </DeliveryRow>
      )}
      {baseRow && (
        <DeliveryRow {...baseRow} title={named(baseRow.title)}>
          {buttonFor('update')}
        </DeliveryRow>
      )}
    </>
  );
}
