import { Suspense } from 'react';
import type { ThreadsProps } from '../feedback/threads-section';
import { onDemand } from '../kit/on-demand';
import { withScreenMessages } from '../shell/screen-messages';

const ThreadsSection = onDemand(() => withScreenMessages(import('../feedback/threads-section')));

/** Goes above the files, as their sibling, so that its bar stays in view beside them. Only the whole change shows threads. */
export function PullRequestThreads(props: ThreadsProps) {
  const { snapshotId, sinceLook } = props.scope;
  if (snapshotId || sinceLook || !props.task.delivery.some(({ pullRequest }) => pullRequest)) return null;
  return (
    <Suspense>
      <ThreadsSection {...props} />
    </Suspense>
  );
}
