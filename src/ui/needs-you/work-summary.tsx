import type { Task } from '@/domain/task';
import { asProse } from '../chat/as-prose';
import { DeliveryBadges } from '../task/delivery-badges';
import { ProofBadge } from '../task/verdict-badge';
import type { RowProps } from './row-frame';

export function WorkBadges({ task }: { task: Task }) {
  return (
    <div className="flex flex-wrap gap-1.5 empty:hidden">
      <ProofBadge task={task} />
      <DeliveryBadges task={task} />
    </div>
  );
}

/** What the agent says that it did, above how far that is proven and delivered. */
export function WorkSummary({ item: { reply }, task }: RowProps) {
  return (
    <>
      {reply && <p className="wrap-anywhere line-clamp-2 text-muted">{asProse(reply)}</p>}
      <WorkBadges task={task} />
    </>
  );
}
