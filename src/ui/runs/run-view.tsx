import { useEffect, useRef } from 'react';
import { useTranslations } from 'use-intl';
import type { Task } from '@/domain/task';
import { api } from '@/store/api';
import { QueryFallback } from '../kit/feedback';
import { FoldedText } from '../kit/folded-text';
import { HoldBanner } from '../task/hold-banner';
import { useTask } from '../task/use-task';
import { Reconciliation } from './reconciliation';
import { RetryBanner } from './retry-banner';
import { RunHeader } from './run-header';
import { RunNodes } from './run-nodes';
import { OpenRunQuestion, SettledQuestion } from './run-question';
import { useLiveQuery } from './use-live-query';

export function RunView({ task, runId }: { task: Task; runId: string }) {
  const t = useTranslations('run');
  const query = useLiveQuery(['run', runId, task.revision], () => api.runs.get.query({ id: runId }));
  const workTask = useTask(query.data?.workTaskId ?? task.id).task;
  const top = useRef<HTMLDivElement>(null);
  const isLatest = runId === task.schedule?.lastRun?.id;
  // On a narrow screen a run is chosen in the history far below, so scroll up to the chosen run.
  useEffect(() => {
    top.current?.scrollIntoView({ block: 'nearest' });
  }, []);
  const run = query.data;
  const open = run?.status === 'waiting_input' ? run.questions.at(-1) : undefined;
  const summaryTitle = t(run?.status === 'succeeded' ? 'summary' : 'reason');
  return (
    <>
      <div ref={top} className="-mb-4 scroll-mt-6" />
      {run ? (
        <>
          <RunHeader run={run} isLatest={isLatest} />
          {open && <OpenRunQuestion key={open.id} runId={run.id} question={open} />}
          {!task.archived && <RetryBanner run={run} />}
          <Reconciliation run={run} />
          {run.endedAt && !run.retryId && workTask?.id === run.workTaskId && <HoldBanner task={workTask} />}
          {run.summary && (
            <section aria-label={summaryTitle} className="rounded-xl border bg-raised px-4 py-3 shadow-card">
              <h3 className="mb-0.5 font-medium text-muted text-xs">{summaryTitle}</h3>
              <FoldedText text={run.summary} maxLines={12} />
            </section>
          )}
          <RunNodes nodes={run.nodes} workTaskId={run.workTaskId} />
          {run.questions
            .filter((question) => question !== open)
            .map((question) => (
              <SettledQuestion key={question.id} question={question} />
            ))}
        </>
      ) : (
        <QueryFallback query={query} />
      )}
    </>
  );
}
