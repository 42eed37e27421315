import { useState } from 'react';
import { useTranslations } from 'use-intl';
import type { RunSummary } from '@/domain/run';
import type { Task } from '@/domain/task';
import { api } from '@/store/api';
import { QueryFallback } from '../kit/feedback';
import { Link } from '../kit/link';
import { Section } from '../kit/section';
import { RunBadge } from './badges';
import { runHref } from './links';
import { OutcomeBadge } from './outcome-badge';
import { Pager } from './pager';
import { useLiveQuery } from './use-live-query';
import { useSlotTime } from './use-slot-time';

const PAGE_SIZE = 10;

export function RunHistory({ task, shownId }: { task: Task; shownId: string | undefined }) {
  const t = useTranslations('run');
  const [after, setAfter] = useState(0);
  const page = useLiveQuery(['runs', task.id, after, task.revision], () =>
    api.runs.list.query({ taskId: task.id, after, limit: PAGE_SIZE, newestFirst: true }),
  );
  return (
    <Section title={t('history')}>
      {page.data ? (
        <>
          {page.data.items.length === 0 && <p className="text-muted">{t('noHistory')}</p>}
          <ol className="-mx-2 flex flex-col gap-0.5">
            {page.data.items.map((run) => (
              <li key={run.id}>
                <HistoryRow run={run} isShown={run.id === shownId} />
              </li>
            ))}
          </ol>
          <Pager after={after} limit={PAGE_SIZE} next={page.data.next} onTurn={setAfter} />
        </>
      ) : (
        <QueryFallback query={page} />
      )}
    </Section>
  );
}

function HistoryRow({ run, isShown }: { run: RunSummary; isShown: boolean }) {
  const t = useTranslations('run');
  const slotTime = useSlotTime();
  const count = run.skippedCount;
  const isSkipped = run.status === 'skipped';
  const notes = [
    run.retryOfId && t('isRetry'),
    count > 0 && t(isSkipped ? 'skippedSlots' : 'skippedBefore', { count }),
    isSkipped && run.summary,
    run.needsReconciling && t('unreconciled'),
  ].filter(Boolean);
  const rowClass = 'target flex flex-wrap content-center items-center gap-x-1.5 gap-y-0.5 rounded-md px-2 py-1.5';
  const content = (
    <>
      <time dateTime={run.scheduledAt} className="mr-auto tabular-nums">
        {slotTime(run.scheduledAt)}
      </time>
      {run.status === 'succeeded' && <OutcomeBadge run={run} />}
      <RunBadge run={run} />
      {notes.length > 0 && <span className="w-full text-muted text-xs">{notes.join(' · ')}</span>}
    </>
  );
  if (isSkipped) return <div className={`${rowClass} text-muted`}>{content}</div>;
  return (
    <Link
      href={runHref(run.taskId, run.id)}
      aria-current={isShown}
      className={`${rowClass} hover:bg-wash aria-[current=true]:bg-wash`}
    >
      {content}
    </Link>
  );
}
