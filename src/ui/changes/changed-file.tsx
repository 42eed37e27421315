import { keepPreviousData, queryOptions, useQuery } from '@tanstack/react-query';
import clsx from 'clsx';
import { ChevronRight } from 'lucide-react';
import { useState } from 'react';
import { useTranslations } from 'use-intl';
import { type ChangedFile, type DiffRow, numberLines } from '@/domain/diff';
import { limits, megabytes } from '@/domain/limits';
import { api } from '@/store/api';
import { Button } from '../kit/button';
import { QueryFallback } from '../kit/feedback';
import { filesKey } from '../workspace/use-workspace-access';
import { DiffView } from './diff-view';
import { fileKey, useFileThreads } from './file-threads';
import { type LineComments, useLineComments } from './use-line-comments';

/** Which changes are on screen, and how. */
export interface DiffScope {
  taskId: string;
  snapshotId: string | undefined;
  isReady: boolean;
  split: boolean;
  picksLines: boolean;
}

export interface FileProps {
  scope: DiffScope;
  repository: { id: string; name: string };
  file: ChangedFile;
}

export function fileChangeQuery(
  { taskId, snapshotId, isReady }: DiffScope,
  repositoryId: string,
  { path, previousPath }: ChangedFile,
  whole = false,
) {
  const input = { taskId, snapshotId, repositoryId, path, previousPath, whole };
  return queryOptions({
    queryKey: [...filesKey(taskId), 'change', input],
    queryFn: () => api.workspace.fileChange.query(input),
    enabled: isReady,
  });
}

const useThreadsIn = ({ repository, file }: FileProps) =>
  useFileThreads((byFile) => byFile[fileKey(repository.id, file.path)]);

export function ChangedFileRow({ startsOpen, ...props }: FileProps & { startsOpen: boolean }) {
  const t = useTranslations('changes');
  const threads = useThreadsIn(props);
  const comments = useLineComments(props);
  // Until a person opens or closes it, a file opens when it gets a review thread.
  const [choice, setIsOpen] = useState<boolean | null>(startsOpen || null);
  const isOpen = choice ?? (threads !== undefined || comments.opensFile === true);
  const { path, previousPath, status, lines } = props.file;
  return (
    <div className="overflow-hidden rounded-lg border">
      <button
        type="button"
        aria-expanded={isOpen}
        onClick={() => setIsOpen(!isOpen)}
        className="target flex min-h-9 w-full items-center gap-2 rounded-lg px-2.5 py-1 text-left text-xs -outline-offset-2 hover:bg-wash"
      >
        <ChevronRight className={clsx('size-3.5 text-muted transition-transform', isOpen && 'rotate-90')} />
        <span className="wrap-anywhere flex-1 font-mono">{previousPath ? `${previousPath} → ${path}` : path}</span>
        {threads?.count}
        {comments.count}
        {status !== 'modified' && <span className="text-muted">{t(`status.${status}`)}</span>}
        {lines && lines.added > 0 && <span className="text-good tabular-nums">+{lines.added}</span>}
        {lines && lines.removed > 0 && <span className="text-bad tabular-nums">−{lines.removed}</span>}
      </button>
      {isOpen && (
        <div className="flex flex-col border-t">
          <FileBody {...props} comments={comments} />
        </div>
      )}
    </div>
  );
}

function FileBody({ comments, ...props }: FileProps & { comments: LineComments }) {
  const t = useTranslations('changes');
  const { scope, repository, file } = props;
  const { isReady, split, picksLines } = scope;
  const [whole, setWhole] = useState(false);
  const threads = useThreadsIn(props);
  const change = useQuery({ ...fileChangeQuery(scope, repository.id, file, whole), placeholderData: keepPreviousData });

  function beneath(rows: DiffRow[]) {
    const fromReviewers = threads?.beneath(rows);
    const own = comments.beneath(rows);
    if (!fromReviewers && !own) return null;
    return (
      <>
        {fromReviewers}
        {own}
      </>
    );
  }

  const remark = (text: string) => (
    <>
      {comments.above?.([])}
      <p className="px-3 py-2.5 text-muted text-xs">{text}</p>
    </>
  );
  if (!change.data) return isReady && <QueryFallback query={change} />;
  if (change.data.kind === 'binary') return remark(t('binary'));
  if (change.data.kind === 'too_large') return remark(t('tooLarge', { limit: megabytes(limits.diffBytes) }));
  const { diff } = change.data;
  if (diff.hunks.length === 0) return remark(t('noLines'));
  return (
    <>
      {comments.above?.(diff.hunks.flatMap(numberLines))}
      <DiffView
        diff={diff}
        split={split}
        beneath={beneath}
        onPick={picksLines ? comments.onPick : undefined}
        isMarked={comments.isMarked}
      />
      {diff.omittedLines > 0 && (
        <Button variant="ghost" busy={change.isPlaceholderData} onClick={() => setWhole(true)}>
          {t('moreLines', { count: diff.omittedLines })}
        </Button>
      )}
    </>
  );
}
