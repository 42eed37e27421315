import clsx from 'clsx';
import { Unplug } from 'lucide-react';
import { useTranslations } from 'use-intl';
import type { Task } from '@/domain/task';
import { useWorkspaceOf } from '@/store/runtime-store';
import { busyLook, StatusIcon } from '../kit/badge';
import { Button } from '../kit/button';
import { showPanel } from '../task/shown-panel';

/** One quiet line for panels that do not open the workspace themselves. It leads to Changes, which has the rest. */
export function WorkspaceStatus({ task, inChat = false }: { task: Task; inChat?: boolean }) {
  const t = useTranslations('workspace');
  const { attempt: restoration } = useWorkspaceOf(task);
  if (task.archived || !restoration || restoration.status === 'ready') return null;
  const isPending = restoration.status === 'pending';
  // The chat shows the making of a workspace in full while its agent waits for that.
  const isAwaited = task.sessions.some(({ state }) => state === 'starting');
  if (inChat && isPending && isAwaited && restoration.operation !== 'restore_workspace') return null;

  const operation = [t(`operation.${restoration.operation}`), restoration.startedBy].filter(Boolean).join(' · ');
  return (
    <div
      role="status"
      className={clsx(
        'flex min-h-10 shrink-0 items-center gap-2 border-b bg-canvas pr-2 pl-4 text-muted',
        // On a desktop the chat is beside it, and says the same.
        !inChat && 'md:hidden',
      )}
    >
      <StatusIcon {...(isPending ? busyLook : { icon: Unplug, tone: 'neutral' })} />
      <span className="min-w-0 flex-1 truncate">{isPending ? operation : t('unavailable')}</span>
      <Button variant="ghost" onClick={() => showPanel(task.id, 'changes')}>
        {t(isPending ? 'seeProgress' : 'seeWhy')}
      </Button>
    </div>
  );
}
