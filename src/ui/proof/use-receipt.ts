import { keepPreviousData, useQuery } from '@tanstack/react-query';
import type { Task } from '@/domain/task';
import { api } from '@/store/api';
import { useDebounced } from '../kit/use-debounced';
import { filesKey, useWorkspaceAccess } from '../workspace/use-workspace-access';

/** A receipt reads every file, and a task changes several times at the end of a turn. */
const SETTLE_MS = 60;

/** Read again when the task changes, and when its files do. */
export function useReceipt(task: Task) {
  const taskId = task.id;
  const revision = useDebounced(task.revision, SETTLE_MS);
  const { isReady } = useWorkspaceAccess(task);
  return useQuery({
    queryKey: [...filesKey(taskId), 'receipt', revision, isReady],
    queryFn: () => api.proof.receipt.query({ taskId }),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
}
