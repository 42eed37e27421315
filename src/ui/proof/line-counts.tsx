import clsx from 'clsx';
import { useFormatter } from 'use-intl';
import type { Change } from '@/domain/evidence';

interface LineCountsProps {
  change: Pick<Change, 'added' | 'removed'>;
  /** In the size and weight of the text around it. */
  isPlain?: boolean;
}

export function LineCounts({ change: { added, removed }, isPlain = false }: LineCountsProps) {
  const format = useFormatter();
  return (
    <span className={clsx('whitespace-nowrap tabular-nums', !isPlain && 'font-normal text-xs')}>
      <span className="text-good">+{format.number(added)}</span>{' '}
      <span className="text-bad">−{format.number(removed)}</span>
    </span>
  );
}
