import { ChevronDown, TriangleAlert } from 'lucide-react';
import { useTranslations } from 'use-intl';
import type { ImportStatus } from '@/domain/observed';
import { busyLook, StatusIcon } from '../kit/badge';

/** A running import, and what could not be read. */
export function ImportNotes({ status: { progress, malformedLines, unreadable, problems } }: { status: ImportStatus }) {
  const t = useTranslations('logs');
  return (
    <>
      {progress && (
        <p role="status" className="flex items-center gap-2 text-muted">
          <StatusIcon {...busyLook} /> {t('progress', progress)}
        </p>
      )}
      {malformedLines + unreadable > 0 && (
        <details className="group rounded-lg bg-warn-wash px-3">
          <summary className="target flex min-h-8 items-center gap-2 py-1">
            <StatusIcon icon={TriangleAlert} tone="warn" />
            <span className="flex-1">
              {malformedLines > 0 && t('skippedLines', { count: malformedLines })}{' '}
              {unreadable > 0 && t('skippedLogs', { count: unreadable })}
            </span>
            <ChevronDown className="text-muted group-open:rotate-180" />
          </summary>
          <ul className="wrap-anywhere flex flex-col gap-1 pb-2 text-xs">
            {problems.map(({ path, error, malformedLines: count }) => (
              <li key={`${path} ${error}`}>
                <code>{path}</code> <span className="text-muted">{error ?? t('malformed', { count })}</span>
              </li>
            ))}
          </ul>
        </details>
      )}
    </>
  );
}
