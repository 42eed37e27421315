import { useQuery } from '@tanstack/react-query';
import { isBusy, type Task } from '@/domain/task';
import type { TaskDelivery } from '@/domain/task-delivery';
import { api } from '@/store/api';
import { filesKey } from '../workspace/use-workspace-access';

const isDelivered = ({ pullRequest, state }: TaskDelivery) => pullRequest?.isOurs || state === 'merged';

/**
 * Has the server look at the files whenever they change between turns, as a terminal or an editor can make them. Reading
 * the receipt does that, and the task's live update then says whether its pull request, or a merge, lacks work.
 */
export function useFileCheck(task: Task, isReady: boolean) {
  useQuery({
    queryKey: [...filesKey(task.id), 'file check'],
    queryFn: () => api.proof.receipt.query({ taskId: task.id }).then(() => null),
    enabled: isReady && !isBusy(task) && task.delivery.some(isDelivered),
    gcTime: 0,
  });
}
