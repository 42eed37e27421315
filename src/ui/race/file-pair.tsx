import { useQuery } from '@tanstack/react-query';
import clsx from 'clsx';
import { ChevronRight } from 'lucide-react';
import { useState } from 'react';
import { useTranslations } from 'use-intl';
import { limits, megabytes } from '@/domain/limits';
import type { Race } from '@/domain/race';
import { api } from '@/store/api';
import PlainDiff from '../changes/plain-diff';
import { QueryFallback } from '../kit/feedback';
import { LineCounts } from '../proof/line-counts';
import { EntrantName } from './entrant-letter';
import type { FileSide, PairedFile } from './pair-files';

const remarkClass = 'px-3 pb-2.5 text-muted text-xs';

/** What each entrant did to one file: side by side, or one above the other where that does not fit. */
export function FilePair({ race, pair, startsOpen }: { race: Race; pair: PairedFile; startsOpen: boolean }) {
  const [isOpen, setIsOpen] = useState(startsOpen);
  return (
    // biome-ignore lint/a11y/useSemanticElements: it is no form, and a landmark for each file would bury the others
    <div role="group" aria-label={pair.path}>
      <button
        type="button"
        aria-expanded={isOpen}
        onClick={() => setIsOpen(!isOpen)}
        className="target flex min-h-9 w-full items-center gap-2 bg-canvas px-2.5 py-1 text-left text-xs -outline-offset-2"
      >
        <ChevronRight className={clsx('size-3.5 text-muted transition-transform', isOpen && 'rotate-90')} />
        <span className="wrap-anywhere font-medium font-mono">{pair.path}</span>
      </button>
      {isOpen && (
        <div className="grid @2xl:auto-cols-fr @2xl:grid-flow-col @2xl:divide-x @max-2xl:divide-y border-t">
          {pair.sides.map((side) => (
            <Side key={side.entrant.id} race={race} side={side} />
          ))}
        </div>
      )}
    </div>
  );
}

function Side({ race, side: { entrant, changed } }: { race: Race; side: FileSide }) {
  const t = useTranslations();
  const file = changed?.file;
  return (
    <div className="min-w-0">
      <p className="flex flex-wrap items-center gap-x-2 px-3 py-1.5 text-muted text-xs">
        <EntrantName race={race} entrant={entrant} />
        {file?.lines && <LineCounts change={file.lines} />}
        {file && file.status !== 'modified' && <span>{t(`diff.status.${file.status}`)}</span>}
        {file?.previousPath && <code className="wrap-anywhere">{file.previousPath}</code>}
      </p>
      {changed ? (
        <EntrantDiff taskId={race.taskId} entrantId={entrant.id} changed={changed} />
      ) : (
        <p className={remarkClass}>{t('race.diffs.untouched')}</p>
      )}
    </div>
  );
}

interface EntrantDiffProps {
  taskId: string;
  entrantId: string;
  changed: NonNullable<FileSide['changed']>;
}

function EntrantDiff({ taskId, entrantId, changed: { repositoryId, tree, file } }: EntrantDiffProps) {
  const t = useTranslations();
  const input = { taskId, entrantId, repositoryId, path: file.path, previousPath: file.previousPath };
  const query = useQuery({
    queryKey: ['race diff', input, tree],
    queryFn: () => api.races.diff.query(input),
    staleTime: 'static',
  });
  const change = query.data;
  if (!change) return <QueryFallback query={query} />;
  if (change.kind === 'binary') return <p className={remarkClass}>{t('diff.binary')}</p>;
  if (change.kind === 'too_large')
    return <p className={remarkClass}>{t('diff.tooLarge', { limit: megabytes(limits.diffBytes) })}</p>;
  const { diff } = change;
  if (diff.hunks.length === 0) return <p className={remarkClass}>{t('diff.noLines')}</p>;
  return (
    <>
      <PlainDiff diff={diff} />
      {diff.omittedLines > 0 && (
        <p className={clsx(remarkClass, 'pt-2.5')}>{t('race.diffs.omitted', { count: diff.omittedLines })}</p>
      )}
    </>
  );
}
