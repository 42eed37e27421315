import { keepPreviousData, useQuery } from '@tanstack/react-query';
import type { Task } from '@/domain/task';
import { api } from '@/store/api';
import { useDraft } from '@/store/drafts';
import { useDebounced } from '../kit/use-debounced';

/** A task changes several times at the end of a turn. */
const SETTLE_MS = 60;

/** Read again when the task changes, as it does with each change of a thread or a reply. */
export function useThreads({ id: taskId, revision }: Task) {
  const settled = useDebounced(revision, SETTLE_MS);
  return useQuery({
    queryKey: ['threads', taskId, settled],
    queryFn: () => api.feedback.threads.query({ taskId }),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
}

const noneChosen = { threadIds: [] as string[] };

/** The threads that a person has ticked for the agent. */
export const useChosenThreads = (taskId: string) => useDraft(`threads ${taskId}`, noneChosen);
