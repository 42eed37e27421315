import clsx from 'clsx';
import type { ReactNode } from 'react';
import { useTranslations } from 'use-intl';
import type { Task } from '@/domain/task';
import { partOnDemand } from '../kit/on-demand';
import { useIsPhone } from '../kit/use-media';
import { withExtraMessages } from '../shell/extra-messages';
import { hasDeliveryNews } from './delivery-facts';
import { type PanelName, showPanel } from './shown-panel';
import { TaskStatusBadge } from './task-status';
import { hasProofBadge, ProofBadge } from './verdict-badge';

const DeliveryBadges = partOnDemand(async () => (await withExtraMessages(import('./delivery-badges'))).DeliveryBadges);

/** Where a task stands, for its header: its status, its proof and its delivery. */
export function StatusLine({ task, children, className }: { task: Task; children?: ReactNode; className?: string }) {
  const t = useTranslations();
  const mayHaveDelivery = !task.entrantOfId && (task.state === 'completed' || task.delivery.some(hasDeliveryNews));
  return (
    <section
      aria-label={t('status.line')}
      className={clsx('flex min-w-0 flex-wrap items-center gap-x-1.5 gap-y-1', className)}
    >
      <TaskStatusBadge task={task} />
      {hasProofBadge(task) && (
        <ToPanel taskId={task.id} panel="proof" hint={t('heldMove.seeProof')}>
          <ProofBadge task={task} />
        </ToPanel>
      )}
      {mayHaveDelivery && (
        <ToPanel taskId={task.id} panel="changes" hint={t('delivery.title')}>
          <DeliveryBadges task={task} />
        </ToPanel>
      )}
      {children}
    </section>
  );
}

interface ToPanelProps {
  taskId: string;
  panel: PanelName;
  hint: string;
  children: ReactNode;
}

/** Badges lead to the panel that explains them. Not on a phone, where they are too small for a finger. */
function ToPanel({ taskId, panel, hint, children }: ToPanelProps) {
  if (useIsPhone()) return children;
  return (
    <button
      type="button"
      title={hint}
      onClick={() => showPanel(taskId, panel)}
      className="target flex min-h-6 min-w-0 flex-wrap items-center gap-x-1.5 gap-y-1 rounded-xl not-has-[span]:hidden"
    >
      {children}
    </button>
  );
}
