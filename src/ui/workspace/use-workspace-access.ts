import { useQueryClient } from '@tanstack/react-query';
import { useEffect, useRef, useState } from 'react';
import { serverErrorIn } from '@/domain/api-error';
import type { Task } from '@/domain/task';
import { api } from '@/store/api';
import { watchWorkspace } from '@/store/feeds';
import { useWorkspaceOf } from '@/store/runtime-store';
import { useAction } from '../kit/use-action';
import { useHasRole } from '../shell/me';
import { refresher } from './refresher';

/** Every query that reads a task's files begins with this, so that one change refreshes them all. */
export const filesKey = (taskId: string) => ['workspace', taskId];

/**
 * The one place that asks the server to restore a workspace. It asks by itself once each time the workspace becomes
 * idle or archived, and otherwise only when a person retries.
 */
export function useWorkspaceAccess(task: Task) {
  const taskId = task.id;
  const queries = useQueryClient();
  const workspace = useWorkspaceOf(task);
  const mayOpen = useHasRole('member') && !task.archived;
  const [isWatched, setIsWatched] = useState(true);

  const restore = useAction(
    (options?: { sendsFirstPrompt: boolean }) =>
      api.workspace.restore.mutate({ taskId, ...options }).catch((error) => {
        // A failed restoration shows as the workspace's state for everyone, so it needs no error here.
        if (serverErrorIn(error)?.code !== 'precondition') throw error;
      }),
    { inline: true },
  );

  const { status, revision } = workspace;
  const askedRevision = useRef(-1);
  useEffect(() => {
    if (!mayOpen || (status !== 'idle' && status !== 'archived') || askedRevision.current === revision || restore.busy)
      return;
    askedRevision.current = revision;
    void restore.run();
  });

  const isReady = mayOpen && status === 'ready';
  useEffect(() => {
    if (!isReady) return;
    const refresh = refresher(queries, filesKey(taskId));
    return watchWorkspace(taskId, ({ type }) => {
      if (type === 'files_changed') void refresh();
      if (type === 'unwatched') setIsWatched(false);
    });
  }, [isReady, queries, taskId]);

  return { workspace, isReady, isWatched, restore };
}
