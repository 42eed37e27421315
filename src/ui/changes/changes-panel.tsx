import { useQuery, useQueryClient } from '@tanstack/react-query';
import { FileDiff, RefreshCw } from 'lucide-react';
import { useEffect, useState } from 'react';
import { useTranslations } from 'use-intl';
import { limits } from '@/domain/limits';
import type { Task } from '@/domain/task';
import { api } from '@/store/api';
import { useRuntime } from '@/store/runtime-store';
import { Button, IconButton } from '../kit/button';
import { EmptyState, QueryFallback } from '../kit/feedback';
import { useDebounced } from '../kit/use-debounced';
import { ChangedFileRow } from './changed-file';

const OPEN_AT_FIRST = 5;

/** Changes whenever the files may have: with the task, and with each tool call that ends in its open chat. */
function useActivity(task: Task) {
  const endedCalls = useRuntime(
    ({ chats }) =>
      task.sessions
        .flatMap(({ id }) => chats[id]?.messages ?? [])
        .filter(({ body }) => body.kind === 'tool' && body.status === 'completed').length,
  );
  return useDebounced(`${task.revision} ${endedCalls}`);
}

export function ChangesPanel({ task }: { task: Task }) {
  const t = useTranslations('changes');
  const queries = useQueryClient();
  const [limit, setLimit] = useState<number>(limits.changedFilesPage);
  const changes = useQuery({
    queryKey: ['changes', task.id, limit],
    queryFn: () => api.workspace.changes.query({ taskId: task.id, limit }),
    placeholderData: (earlier) => earlier,
  });
  const activity = useActivity(task);
  useEffect(() => {
    if (activity) void queries.invalidateQueries({ queryKey: ['changes', task.id] });
  }, [activity, queries, task.id]);

  if (!changes.data || changes.error) return <QueryFallback query={changes} />;
  const refresh = {
    icon: RefreshCw,
    busy: changes.isFetching,
    onClick: () => queries.invalidateQueries({ queryKey: ['changes', task.id] }),
  };
  if (changes.data.every(({ total }) => total === 0)) {
    return (
      <EmptyState icon={FileDiff} title={t('emptyTitle')} hint={t('emptyHint')}>
        {changes.data.length > 0 && <Button {...refresh}>{t('refresh')}</Button>}
      </EmptyState>
    );
  }
  return (
    <div className="flex-1 overflow-y-auto">
      {changes.data.map(({ repositoryId, name, baseBranch, total, files }) => (
        <section key={repositoryId} aria-label={name} className="flex flex-col gap-2 px-3 pb-3">
          <header className="-mb-1.5 flex min-h-11 items-center gap-2 pl-1">
            <h2 className="truncate font-medium">{name}</h2>
            <span className="flex-1 truncate text-muted text-xs">
              {t('summary', { count: total, base: baseBranch })}
            </span>
            <IconButton {...refresh} label={t('refresh')} />
          </header>
          {files.map((file) => (
            <ChangedFileRow
              key={file.path}
              taskId={task.id}
              repositoryId={repositoryId}
              file={file}
              startsOpen={total <= OPEN_AT_FIRST}
            />
          ))}
          {total > files.length && (
            <Button busy={changes.isPlaceholderData} onClick={() => setLimit(limit + limits.changedFilesPage)}>
              {t('moreFiles', { count: total - files.length })}
            </Button>
          )}
        </section>
      ))}
    </div>
  );
}
