import { Suspense } from 'react';
import type { Task } from '@/domain/task';
import { useDrafts } from '@/store/draft-storage';
import { smallOnDemand } from '../kit/on-demand';
import { withScreenMessages } from '../shell/screen-messages';

const ThreadsBar = smallOnDemand(() => withScreenMessages(import('../comments/threads-bar')));
const UnsharedComments = smallOnDemand(() => withScreenMessages(import('../comments/unshared-comments')));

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
