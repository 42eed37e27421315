import { Suspense } from 'react';
import type { Task } from '@/domain/task';
import { smallOnDemand } from '../kit/on-demand';
import { withScreenMessages } from '../shell/screen-messages';

const LimitBanner = smallOnDemand(() => withScreenMessages(import('./limit-banner')));

/** Above the composer of a chat that waits for a usage limit. Most never do, so the banner is loaded only then. */
export function LimitNotice({ task, sessionId }: { task: Task; sessionId: string }) {
  const session = task.sessions.find(({ id }) => id === sessionId);
  if (!session?.limitWait) return null;
  return (
    <Suspense>
      <LimitBanner taskId={task.id} session={session} wait={session.limitWait} />
    </Suspense>
  );
}
