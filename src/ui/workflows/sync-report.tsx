import { CircleAlert, CircleCheck } from 'lucide-react';
import { useFormatter, useTranslations } from 'use-intl';
import { type SyncReport, syncOutcomes } from '@/domain/workflow-sync';
import { Badge } from '../kit/badge';
import { TimeAgo } from '../kit/time-ago';
import { Notes } from './notes';
import { Warnings } from './warnings';

export function SyncReportView({ report }: { report: SyncReport }) {
  const t = useTranslations('workflowSync');
  const format = useFormatter();
  const { at, commit, problems, warnings, uncommitted = [] } = report;
  const hasProblems = problems.length > 0;
  const hasUncommitted = uncommitted.length > 0;
  return (
    <>
      <p role="status" className="flex flex-wrap items-center gap-x-2.5 gap-y-1">
        {hasProblems && (
          <Badge icon={CircleAlert} tone="bad">
            {t('problems', { count: problems.length })}
          </Badge>
        )}
        {hasUncommitted && (
          <Badge icon={CircleAlert} tone="warn">
            {t('uncommitted', { count: uncommitted.length })}
          </Badge>
        )}
        {!hasProblems && !hasUncommitted && (
          <Badge icon={CircleCheck} tone="good">
            {t('upToDate')}
          </Badge>
        )}
        <span className="text-muted text-xs">
          {t.rich('checked', { time: () => <TimeAgo at={at} /> })}{' '}
          {commit && t('commit', { commit: commit.slice(0, 7) })}
        </span>
      </p>
      {hasProblems && <Notes tone="bad" notes={problems} />}
      {hasUncommitted && <Notes tone="warn" notes={uncommitted.map((file) => t('uncommittedFile', { file }))} />}
      <dl className="wrap-anywhere flex flex-col gap-1 empty:hidden">
        {syncOutcomes
          .filter((outcome) => report[outcome].length > 0)
          .map((outcome) => (
            <div key={outcome} className="flex flex-wrap gap-x-2">
              <dt className="text-muted">{t(`outcomes.${outcome}`)}</dt>
              <dd>{format.list(report[outcome])}</dd>
            </div>
          ))}
      </dl>
      <Warnings warnings={warnings} />
    </>
  );
}
