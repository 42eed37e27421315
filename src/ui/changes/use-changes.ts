import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { limits } from '@/domain/limits';
import { api } from '@/store/api';
import { filesKey } from '../workspace/use-workspace-access';

/** Few enough to list at once, however large the change. The rest follows behind them. */
const FIRST_FILES = 30;

interface ChangesQuery {
  taskId: string;
  isReady: boolean;
  /** One turn's changes, or those since the reader's last look; otherwise all since the base. */
  snapshotId?: string;
  sinceLook?: boolean;
  limit?: number;
}

export type ChangeGroup = Awaited<ReturnType<typeof api.workspace.changes.query>>[number];

function usePage({ taskId, isReady, snapshotId, sinceLook }: ChangesQuery, limit: number) {
  const scope = snapshotId ?? (sinceLook ? 'look' : 'base');
  return useQuery({
    queryKey: [...filesKey(taskId), 'changes', scope, limit],
    queryFn: () => api.workspace.changes.query({ taskId, snapshotId, sinceLook, limit }),
    placeholderData: (previous, query) => (query?.queryKey.includes(scope) ? keepPreviousData(previous) : undefined),
    enabled: isReady,
  });
}

/** Enough to know how many files have changed. */
export const useFirstChanges = (query: ChangesQuery) => usePage(query, FIRST_FILES);

export function useChanges(query: ChangesQuery) {
  const first = useFirstChanges(query);
  const hasMore = first.data?.some(({ total }) => total > FIRST_FILES) ?? false;
  const all = usePage({ ...query, isReady: query.isReady && hasMore }, query.limit ?? limits.shownChangedFiles);
  const { data, error, isFetching, refetch } = hasMore && all.data ? all : first;
  return {
    data,
    error: error ?? (hasMore ? all.error : null),
    isFetching,
    refetch,
    isLoadingMore: hasMore && all.isFetching && (!all.data || all.isPlaceholderData),
  };
}
