import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { limits } from '@/domain/limits';
import { api } from '@/store/api';
import { filesKey } from '../workspace/use-workspace-access';

interface ChangesQuery {
  taskId: string;
  isReady: boolean;
  /** One turn's changes; otherwise all since the base. */
  snapshotId?: string;
  limit?: number;
}

export const useChanges = ({ taskId, isReady, snapshotId, limit = limits.changedFilesPage }: ChangesQuery) =>
  useQuery({
    queryKey: [...filesKey(taskId), 'changes', snapshotId, limit],
    queryFn: () => api.workspace.changes.query({ taskId, snapshotId, limit }),
    placeholderData: keepPreviousData,
    enabled: isReady,
  });
