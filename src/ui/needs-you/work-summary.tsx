import type { Task } from '@/domain/task';
import { DeliveryBadges } from '../task/delivery-badges';
import { ProofBadge } from '../task/verdict-badge';
import type { RowProps } from './row-frame';

/** A reply's Markdown as running text: without its code blocks, its marks and the addresses of its links. */
const asProse = (markdown: string) =>
  markdown
    .replace(/^```[\s\S]*?(^```|$(?![\s\S]))/gm, ' ')
    .replace(/!?\[([^\]]*)\]\([^)]*\)/g, '$1')
    .replace(/^\s*(#+|>|[-*])\s+|\*\*|`/gm, '');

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
