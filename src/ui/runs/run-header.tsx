import clsx from 'clsx';
import { CircleStop, FileDiff, MessageSquare, ShieldCheck } from 'lucide-react';
import { useTranslations } from 'use-intl';
import { isRunOpen, type Run } from '@/domain/run';
import { api } from '@/store/api';
import { useRuntime } from '@/store/runtime-store';
import { buttonClass } from '../kit/button';
import { ConfirmButton } from '../kit/confirm-button';
import { Link } from '../kit/link';
import { toast } from '../kit/toast';
import { useHasRole } from '../shell/me';
import { RunBadge } from './badges';
import { OutcomeBadge } from './outcome-badge';
import { useDuration } from './use-duration';
import { useSlotTime } from './use-slot-time';
import { WorkLink } from './work-link';

const linkClass = clsx(buttonClass('secondary'), 'px-3 hover:bg-canvas');

export function RunHeader({ run, isLatest }: { run: Run; isLatest: boolean }) {
  const t = useTranslations('run');
  const slotTime = useSlotTime();
  const duration = useDuration();
  const mayAct = useHasRole('member');
  const { nodes, workTaskId, startedAt, endedAt } = run;
  // A run that waits for an answer has no coordinator, but the chat of the one that asked is still there.
  const lastCoordinatorId = useRuntime(
    ({ project }) =>
      project.tasks[workTaskId ?? '']?.sessions.findLast(({ seat }) => seat?.runId === run.id && seat.nodeId === null)
        ?.id,
  );
  const coordinatorSessionId = run.coordinatorSessionId ?? lastCoordinatorId;
  const notes = [
    run.retryOfId && t('isRetry'),
    run.status === 'running' && !startedAt
      ? t('queued')
      : t('progress', { done: nodes.filter(({ status }) => status === 'succeeded').length, total: nodes.length }),
    startedAt && endedAt && t('took', { duration: duration((Date.parse(endedAt) - Date.parse(startedAt)) / 1000) }),
  ];
  return (
    <header className="flex flex-wrap items-center justify-between gap-3">
      <div>
        <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
          <h2 className="font-semibold text-base">{t('title', { time: slotTime(run.scheduledAt) })}</h2>
          <span role="status" className="flex gap-1.5">
            <RunBadge run={run} />
            {run.status === 'succeeded' && <OutcomeBadge run={run} />}
          </span>
        </div>
        <p className="mt-0.5 flex flex-wrap items-center gap-x-3 text-muted text-xs">
          {notes.filter(Boolean).join(' · ')}
          {!isLatest && (
            <Link href={`/tasks/${run.taskId}`} className="target flex items-center text-accent hover:underline">
              {t('latest')}
            </Link>
          )}
        </p>
      </div>
      <div className="flex flex-wrap gap-2 max-md:w-full max-md:*:grow">
        {workTaskId && coordinatorSessionId && (
          <WorkLink workTaskId={workTaskId} sessionId={coordinatorSessionId} className={linkClass}>
            <MessageSquare /> {t('coordinatorChat')}
          </WorkLink>
        )}
        {workTaskId && endedAt && (
          <>
            <WorkLink workTaskId={workTaskId} panel="changes" className={linkClass}>
              <FileDiff /> {t('changes')}
            </WorkLink>
            <WorkLink workTaskId={workTaskId} panel="proof" className={linkClass}>
              <ShieldCheck /> {t('receipt')}
            </WorkLink>
          </>
        )}
        {mayAct && isRunOpen(run.status) && <CancelRun id={run.id} />}
      </div>
    </header>
  );
}

function CancelRun({ id }: { id: string }) {
  const t = useTranslations();
  async function cancel() {
    const { status } = await api.runs.cancel.mutate({ id });
    toast.success(t(status === 'cancelled' ? 'run.cancelled' : 'run.endedFirst'));
  }
  return (
    <ConfirmButton
      showsLabel
      icon={CircleStop}
      label={t('run.cancel')}
      title={t('run.cancelTitle')}
      description={t('run.cancelHint')}
      submitLabel={t('run.cancel')}
      closeLabel={t('schedule.keep')}
      onConfirm={cancel}
    />
  );
}
