import { Suspense } from 'react';
import type { Task } from '@/domain/task';
import { useDrafts } from '@/store/draft-storage';
import { onDemand, RetryButton } from '../kit/on-demand';
import { withScreenMessages } from '../shell/screen-messages';

const ThreadsBar = onDemand(
  () => withScreenMessages(import('../comments/threads-bar')),
  (_props, retry) => <RetryButton retry={retry} />,
);
const UnsharedComments = onDemand(
  () => withScreenMessages(import('../comments/unshared-comments')),
  (_props, retry) => <RetryButton retry={retry} />,
);

/** What stands beneath a task's changes once people have commented on them. */
export function ReviewBar({ task }: { task: Task }) {
  const hasUnshared = useDrafts((drafts) => drafts[`review ${task.id}`] !== undefined);
  return (
    <Suspense>
      {hasUnshared && <UnsharedComments task={task} />}
      {task.review.revision > 0 && <ThreadsBar task={task} />}
    </Suspense>
  );
}
