import { useQuery, useQueryClient } from '@tanstack/react-query';
import { api } from '@/store/api';
import { filesKey } from '../workspace/use-workspace-access';

/** The reader's viewed marks, and whether they have a look to compare with. */
export const useSeen = (taskId: string, isReady: boolean) =>
  useQuery({
    queryKey: [...filesKey(taskId), 'seen'],
    queryFn: () => api.changes.seen.query({ taskId }),
    enabled: isReady,
  });

/** Reads again whatever depends on the reader's marks and look. */
export function useRefreshSeen(taskId: string) {
  const queries = useQueryClient();
  const refresh = (...key: string[]) => queries.invalidateQueries({ queryKey: [...filesKey(taskId), ...key] });
  return () => Promise.all([refresh('seen'), refresh('changes', 'look')]);
}

/**
 * Returns a function that records that the reader has seen all the files as they are now. Await it before prompting the
 * agent, or its first edits would count as seen.
 */
export function useRecordLook(taskId: string) {
  const refresh = useRefreshSeen(taskId);
  return async () => {
    await api.changes.recordLook.mutate({ taskId });
    void refresh();
  };
}

/**
 * The same for sending comments or a review, which must go ahead even if the files cannot be read. The earlier look
 * then stands, so nothing is hidden from the reader.
 */
export function useTryRecordLook(taskId: string) {
  const recordLook = useRecordLook(taskId);
  return () => recordLook().catch(() => {});
}
