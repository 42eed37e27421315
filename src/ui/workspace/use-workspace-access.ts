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

/** The one place that asks for a workspace. It asks once for each idle state, and otherwise only when a person does. */
export function useWorkspaceAccess(task: Task) {
  const taskId = task.id;
  const queries = useQueryClient();
  const workspace = useWorkspaceOf(task);
  const mayOpen = useHasRole('member') && !task.archived;
  const [isWatched, setIsWatched] = useState(true);

  const restore = useAction(
    () =>
      api.workspace.restore.mutate({ taskId }).catch((error) => {
        // A failed attempt reaches every viewer as the workspace's state.
        if (serverErrorIn(error)?.code !== 'precondition') throw error;
      }),
    { inline: true },
  );

  const { status, revision } = workspace;
  const askedAt = useRef(-1);
  useEffect(() => {
    if (!mayOpen || (status !== 'idle' && status !== 'archived') || askedAt.current === revision || restore.busy)
      return;
    askedAt.current = revision;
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
