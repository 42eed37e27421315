import clsx from 'clsx';
import { ChevronRight } from 'lucide-react';
import { type ReactNode, use, useState } from 'react';
import { Unfolded } from '../kit/unfolded';

const rowClass = 'target flex min-h-7.5 w-full items-center gap-2 rounded-md text-left text-[13px] text-muted';

/** One quiet line of the transcript, which opens if it has more to show. */
export function Disclosure({
  summary,
  opensByItself = false,
  children,
}: {
  summary: ReactNode;
  opensByItself?: boolean;
  children?: ReactNode;
}) {
  const [choice, setChoice] = useState<boolean | null>(use(Unfolded) || null);
  const isOpen = choice ?? opensByItself;
  if (!children) return <div className={rowClass}>{summary}</div>;
  return (
    <div className={clsx(isOpen && 'pb-1.5')}>
      <button
        type="button"
        aria-expanded={isOpen}
        onClick={() => setChoice(!isOpen)}
        className={clsx(rowClass, 'hover:text-ink')}
      >
        {summary}
        <ChevronRight className={clsx('size-3.5 transition-transform', isOpen && 'rotate-90')} />
      </button>
      {isOpen && <div className="divide-y overflow-hidden rounded-lg border">{children}</div>}
    </div>
  );
}
