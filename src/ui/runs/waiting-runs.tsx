import Link from 'next/link';
import { useTranslations } from 'use-intl';
import { api } from '@/store/api';
import { TimeAgo } from '../kit/time-ago';
import { OpenRunQuestion } from './run-question';
import { useLiveQuery, useSchedulesVersion } from './use-live-query';

export function useWaitingRuns() {
  const version = useSchedulesVersion(
    ({ schedule, revision }) => schedule?.lastRun?.status === 'waiting_input' && revision,
  );
  return useLiveQuery(['run-questions', version], () => api.runs.questions.query());
}

/** The part of Needs you for the questions that runs wait on. */
export function WaitingRuns({ runs }: { runs: NonNullable<ReturnType<typeof useWaitingRuns>['data']> }) {
  const t = useTranslations('runQuestion');
  if (runs.length === 0) return null;
  return (
    <section aria-label={t('list')} className="flex flex-col gap-2">
      <h2 className="font-semibold text-base">{t('list')}</h2>
      {runs.map(({ runId, taskId, title, question }) => (
        <article key={question.id} aria-label={title} className="mb-2">
          <header className="mb-2 pointer-coarse:mb-0 flex items-center justify-between gap-3">
            <Link
              href={`/tasks/${taskId}`}
              prefetch={false}
              className="target wrap-anywhere flex items-center font-medium underline-offset-2 hover:underline"
            >
              {title}
            </Link>
            <TimeAgo at={question.askedAt} className="shrink-0 text-muted text-xs" />
          </header>
          <OpenRunQuestion runId={runId} question={question} />
        </article>
      ))}
    </section>
  );
}
