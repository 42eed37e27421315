import { Hourglass, SquareTerminal } from 'lucide-react';
import { useTranslations } from 'use-intl';
import type { Session } from '@/domain/session';
import type { Task } from '@/domain/task';
import { useWorkspaceOf } from '@/store/runtime-store';
import { useSlotWait, waitingLook } from '../capacity/use-slot-wait';
import { busyLook, type Look, StatusIcon } from '../kit/badge';
import { Button } from '../kit/button';
import { partOnDemand } from '../kit/on-demand';
import { useHasRole } from '../shell/me';
import { useStop } from './use-stop';

const RestorationProgress = partOnDemand(
  async () => (await import('../workspace/restoration-progress')).RestorationProgress,
);

const looks: Record<string, Look> = {
  silent: { icon: Hourglass, tone: 'warn' },
  background: { icon: SquareTerminal, tone: 'neutral' },
};

function activityOf({ state, stopping, silent, hasBackgroundWork }: Session) {
  if (state === 'starting') return 'starting';
  if (state !== 'running') return hasBackgroundWork ? 'background' : null;
  if (stopping) return 'stopping';
  return silent ? 'silent' : 'working';
}

/** The line beneath the transcript that says what the agent is doing. */
export function Activity({ session, task }: { session: Session; task: Task }) {
  const t = useTranslations();
  const stop = useStop(session);
  const mayStop = useHasRole('member');
  const { attempt: restoration } = useWorkspaceOf(task);
  const activity = activityOf(session);
  const place = useSlotWait(({ sessionId }) => sessionId === session.id);
  // The queue for slots is updated a moment after the session, so it can still list a chat that has started.
  const wait = activity === 'starting' && place;
  if (
    !wait &&
    activity === 'starting' &&
    restoration?.status === 'pending' &&
    restoration.operation !== 'restore_workspace'
  ) {
    return <RestorationProgress task={task} restoration={restoration} />;
  }
  const look = looks[activity ?? ''] ?? busyLook;
  return (
    <div role="status" className="flex min-h-8 items-center gap-2 text-muted">
      {activity && <StatusIcon {...(wait ? waitingLook : look)} />}
      {wait || (activity && t(`chat.activity.${activity}`, { name: session.agentName }))}
      {/* Where the banner stands in for the composer, this is the only Stop. */}
      {mayStop && (activity === 'silent' || session.resuming) && (
        <Button key={session.turn} busy={stop.busy} onClick={() => stop.run()} className="ml-auto text-ink">
          {t('composer.stop')}
        </Button>
      )}
    </div>
  );
}
