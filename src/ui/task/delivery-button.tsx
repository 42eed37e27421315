import clsx from 'clsx';
import { ChevronRight } from 'lucide-react';
import { useTranslations } from 'use-intl';
import type { Task } from '@/domain/task';
import { DeliveryBadges } from './delivery-badges';
import { deliveryMarksOf } from './delivery-marks';
import { showPanel } from './shown-panel';

/** For a task's header. It leads to Changes, which has the details and the actions. */
export default function DeliveryButton({ task, className }: { task: Task; className: string }) {
  const t = useTranslations('delivery');
  if (deliveryMarksOf(task).length === 0) return null;
  return (
    <button
      type="button"
      onClick={() => showPanel(task.id, 'changes')}
      className={clsx('target flex min-w-0 items-center gap-1 -outline-offset-2', className)}
    >
      <span className="sr-only">{t('title')}</span>
      <span className="flex min-w-0 flex-1 flex-wrap items-center gap-1.5">
        <DeliveryBadges task={task} />
      </span>
      <ChevronRight className="text-muted md:hidden" />
    </button>
  );
}
