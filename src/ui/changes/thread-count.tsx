import clsx from 'clsx';
import { useTranslations } from 'use-intl';
import type { Task } from '@/domain/task';
import { useHasRole } from '../shell/me';

/** For the Changes tab: how many review threads wait there. */
export function ThreadCount({ task, className }: { task: Task; className?: string }) {
  const t = useTranslations('delivery');
  const isMember = useHasRole('member');
  const count = task.delivery.reduce(
    (sum, { pullRequest }) => sum + (pullRequest?.state === 'open' ? pullRequest.unresolvedThreads : 0),
    task.review.openThreads,
  );
  if (!isMember || count === 0) return null;
  return (
    <span
      role="img"
      aria-label={t('threads', { count })}
      className={clsx('min-w-4.5 rounded-full bg-accent-fill px-1 text-center text-[11px]/4.5 text-white', className)}
    >
      {count}
    </span>
  );
}
