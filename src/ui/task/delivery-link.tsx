import { Suspense } from 'react';
import type { Task } from '@/domain/task';
import { onDemand, RetryButton } from '../kit/on-demand';
import { hasDeliveryNews } from './delivery-facts';

const DeliveryButton = onDemand(
  () => import('./delivery-button'),
  (_props, retry) => <RetryButton retry={retry} />,
);

/** Loads the header's delivery badges only for a task that may have some. */
export function DeliveryLink({ task, className }: { task: Task; className: string }) {
  if (task.state !== 'completed' && !task.delivery.some(hasDeliveryNews)) return null;
  return (
    <Suspense>
      <DeliveryButton task={task} className={className} />
    </Suspense>
  );
}
