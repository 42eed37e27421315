import { keepPreviousData, useQuery } from '@tanstack/react-query';
import type { Task } from '@/domain/task';
import { api } from '@/store/api';
import { useDebounced } from '../kit/use-debounced';
import { filesKey } from '../workspace/use-workspace-access';

/** A task changes several times at the end of a turn. */
const SETTLE_MS = 60;

/** What the checks said after each turn of a chat. Read again when the task changes, and when its files do. */
export function useTurnResults({ id: taskId, revision, proof }: Task, sessionId: string) {
  const { data = [] } = useQuery({
    queryKey: [...filesKey(taskId), 'turn results', sessionId, useDebounced(revision, SETTLE_MS)],
    queryFn: () => api.proof.turnResults.query({ taskId, sessionId }),
    enabled: proof.evidence > 0 || proof.checks > 0,
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  return data;
}
