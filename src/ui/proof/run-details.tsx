import { useQuery } from '@tanstack/react-query';
import { ExternalLink, X } from 'lucide-react';
import { useTranslations } from 'use-intl';
import type { EvidenceOf } from '@/domain/evidence';
import { api } from '@/store/api';
import { ErrorNote, Loading } from '../kit/feedback';
import { LogView } from '../kit/log-view';

export type Run = EvidenceOf<'check' | 'baseline' | 'merge_check'>;

export const hasDetails = (run: Run) =>
  run.hasOutput || Boolean(run.tests?.failed || run.tests?.unloaded?.length) || ('url' in run && Boolean(run.url));

/** The failed tests, the link and the output of one run of a check. */
export function RunDetails({ taskId, run }: { taskId: string; run: Run }) {
  const t = useTranslations('checks');
  const { failures = [], failed = 0, unloaded = [] } = run.tests ?? {};
  const facts = useTranslations('checkFacts');
  return (
    <>
      {failures.length > 0 && (
        <ul className="flex flex-col gap-1.5">
          {failures.map(({ name, message }, index) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: tests can share a name, and a report never changes
            <li key={index} className="flex gap-2 rounded-lg bg-bad-wash px-2.5 py-1.5">
              <X className="mt-0.5 text-bad" />
              <div className="wrap-anywhere">
                <p className="font-medium">{name}</p>
                <pre className="whitespace-pre-wrap text-muted text-xs">{message.trim()}</pre>
              </div>
            </li>
          ))}
          {failed > failures.length && (
            <li className="text-muted text-xs">{t('moreFailures', { count: failed - failures.length })}</li>
          )}
        </ul>
      )}
      {unloaded.map(({ file, message }) => (
        <div key={file} className="wrap-anywhere rounded-lg bg-warn-wash px-2.5 py-1.5">
          <p className="font-medium">{facts('unloaded', { files: file })}</p>
          <pre className="whitespace-pre-wrap text-muted text-xs">{message.trim()}</pre>
        </div>
      ))}
      {'url' in run && run.url && (
        <a
          href={run.url}
          target="_blank"
          rel="noreferrer"
          className="target flex items-center gap-1.5 self-start text-accent"
        >
          <ExternalLink /> {t('ciRun')}
        </a>
      )}
      {run.hasOutput && <Output taskId={taskId} evidenceId={run.id} />}
    </>
  );
}

function Output(reference: { taskId: string; evidenceId: string }) {
  const t = useTranslations('checks');
  const { data, error } = useQuery({
    queryKey: ['output', reference],
    queryFn: () => api.proof.output.query(reference),
    staleTime: Infinity,
  });
  if (data !== undefined) return <LogView label={t('output')} text={data} />;
  return error ? <ErrorNote error={error} /> : <Loading />;
}
