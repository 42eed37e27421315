import { useQuery, useQueryClient } from '@tanstack/react-query';
import type { CommentThread } from '@/domain/comment';
import { api } from '@/store/api';
import { useRuntime } from '@/store/runtime-store';

const noThreads: CommentThread[] = [];

/** A task's threads and notes. They are read again whenever someone changes one. */
export function useThreads(taskId: string) {
  const revision = useRuntime(({ project }) => project.tasks[taskId]?.review.revision);
  const query = useQuery({
    queryKey: ['comments', taskId, revision],
    queryFn: () => api.comments.list.query({ taskId }),
    enabled: revision !== 0,
    placeholderData: (earlier, from) => (from?.queryKey[1] === taskId ? earlier : undefined),
  });
  return { threads: query.data ?? noThreads, error: query.error, retry: query.refetch };
}

/** Await it after a change, so that a form closes only once its result is on screen. */
export function useRereadThreads(taskId: string) {
  const queries = useQueryClient();
  return () => queries.invalidateQueries({ queryKey: ['comments', taskId] }, { cancelRefetch: false });
}
