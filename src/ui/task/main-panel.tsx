import { Suspense } from 'react';
import type { Task } from '@/domain/task';
import { ChatPanel } from '../chat/chat-panel';
import { Loading } from '../kit/feedback';
import { onDemand } from '../kit/on-demand';
import { withScreenMessages } from '../shell/screen-messages';

const ProvenPullPanel = onDemand(() => withScreenMessages(import('../intake/proven-pull-panel')));

/** The chat. A task that only proves someone else's pull request has none, and shows that pull request. */
export function MainPanel({ task }: { task: Task }) {
  if (!task.provesPull) return <ChatPanel task={task} />;
  return (
    <Suspense fallback={<Loading />}>
      <ProvenPullPanel task={task} />
    </Suspense>
  );
}
