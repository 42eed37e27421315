import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useLayoutEffect, useMemo } from 'react';
import { type CommentThread, threadsOn } from '@/domain/comment';
import type { Task } from '@/domain/task';
import { api } from '@/store/api';
import { useWorkspaceOf } from '@/store/runtime-store';
import { fileKey } from '../changes/file-threads';
import { filesKey } from '../workspace/use-workspace-access';
import { type LineThread, useLineThreads } from './line-threads';

/** Asks where each thread's lines are now, again whenever the files change, and tells each file's diff its threads. */
export function usePlacedThreads(task: Task, threads: CommentThread[]) {
  const taskId = task.id;
  const isReady = useWorkspaceOf(task).status === 'ready';
  const ids = threadsOn(threads, 'lines').map(({ id }) => id);
  const { data: places } = useQuery({
    queryKey: [...filesKey(taskId), 'thread places', ids],
    queryFn: () => api.comments.places.query({ taskId }),
    enabled: isReady && ids.length > 0,
    placeholderData: keepPreviousData,
  });

  const placed = useMemo(
    () =>
      threadsOn(threads, 'lines').map((thread): LineThread => {
        const place = places?.[thread.id];
        const { side, lines } = thread.subject;
        const { path, start } = place ?? thread.subject;
        return { thread, path, side, start, lines, isOutdated: place === null };
      }),
    [threads, places],
  );
  useLayoutEffect(() => {
    const byFile: Record<string, LineThread[]> = {};
    for (const each of placed) {
      const key = fileKey(each.thread.subject.repositoryId, each.path);
      byFile[key] = [...(byFile[key] ?? []), each];
    }
    useLineThreads.setState(byFile, true);
  }, [placed]);
  useLayoutEffect(() => () => useLineThreads.setState({}, true), []);
  return placed;
}
