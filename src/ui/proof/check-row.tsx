import clsx from 'clsx';
import { ArrowRight, ChevronRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useTranslations } from 'use-intl';
import { type CheckStanding, fails } from '@/domain/assessment';
import { shownTrend } from '@/domain/receipt';
import { Badge, StatusIcon } from '../kit/badge';
import { LogView } from '../kit/log-view';
import { TimeAgo } from '../kit/time-ago';
import { CheckFacts } from './check-facts';
import { checkLooks } from './check-looks';
import { checkSubject } from './check-subject';
import { RunDetails } from './run-details';

interface CheckRowProps {
  taskId: string;
  standing: CheckStanding;
  /** Its output so far while it runs, and otherwise null. */
  live: string | null;
  actions: ReactNode;
}

function restingStatus({ check, status, flaky }: CheckStanding) {
  if (flaky) return 'flaky';
  return check.kind === 'external' && status === 'unrun' ? 'awaited' : status;
}

export function CheckRow({ taskId, standing, live, actions }: CheckRowProps) {
  const t = useTranslations('checks');
  const { check, result, baseline } = standing;
  const trend = shownTrend(standing);
  const status = live === null ? restingStatus(standing) : 'running';
  const [choice, setChoice] = useState<boolean | null>(null);
  const isOpen = choice ?? (live === null ? fails(standing) : live !== '');
  const shown = live === null ? result : null;
  const summary = shown && (status === 'stale' ? t('staleHint', { status: shown.status }) : shown.detail);
  return (
    <li aria-label={check.name}>
      <button
        type="button"
        aria-expanded={isOpen}
        onClick={() => setChoice(!isOpen)}
        className="target flex w-full flex-col gap-1 px-3 py-2.5 text-left -outline-offset-2 hover:bg-wash"
      >
        <span className="flex w-full items-center gap-2">
          <ChevronRight className={clsx('size-3.5 text-muted transition-transform', isOpen && 'rotate-90')} />
          <span className="flex-1 truncate font-medium">{check.name}</span>
          {shown?.durationMs !== undefined && (
            <span className="shrink-0 text-muted text-xs tabular-nums">
              {t('seconds', { seconds: shown.durationMs / 1000 })}
            </span>
          )}
          <Badge {...checkLooks[status]}>{t(`status.${status}`)}</Badge>
        </span>
        {summary && <span className="wrap-anywhere pl-5.5 text-muted text-xs">{summary}</span>}
        {shown && baseline && trend && (
          <span className="flex flex-wrap items-center gap-x-2 pl-5.5 text-xs">
            <span className="flex items-center gap-0.5">
              <StatusIcon {...checkLooks[baseline.status]} className="size-3.5" />
              <ArrowRight className="size-3 text-muted" />
              <StatusIcon {...checkLooks[shown.status]} className="size-3.5" />
            </span>
            <span className="font-medium">{t(`trend.${trend}`)}</span>
            <span className="text-muted">{t(`trendHint.${trend}`)}</span>
          </span>
        )}
        {shown && <CheckFacts standing={standing} />}
      </button>
      {isOpen && (
        <div className="flex flex-col gap-2 px-3 pt-0.5 pb-2.5">
          {live !== null && <LogView label={t('liveOutput')} text={live} />}
          {shown && <RunDetails taskId={taskId} run={shown} />}
          <div className="flex items-center gap-2 text-muted text-xs">
            <p className="wrap-anywhere flex-1">
              <code title={checkSubject(check)} className="line-clamp-3">
                {checkSubject(check)}
              </code>
              {shown && <TimeAgo at={shown.at} />}
              {check.repositoryId && <span className="block">{t('fromRepository')}</span>}
            </p>
            {actions}
          </div>
        </div>
      )}
    </li>
  );
}
