import { keepPreviousData, useQuery } from '@tanstack/react-query';
import type { Task } from '@/domain/task';
import { useRuntime } from '@/store/runtime-store';

/** Read again whenever the key changes, with the last answer on screen meanwhile. */
export function useLiveQuery<Data>(key: (string | number)[], read: () => Promise<Data>) {
  const epoch = useRuntime((state) => state.project.epoch);
  return useQuery({ queryKey: [...key, epoch], queryFn: read, placeholderData: keepPreviousData, gcTime: 0 });
}

/** A key that changes with what `describe` says of any scheduled task, and when a task is deleted. */
export const useSchedulesVersion = (describe: (task: Task) => unknown) =>
  useRuntime(({ project }) =>
    JSON.stringify(
      Object.entries(project.tasks).flatMap(([id, task]) => {
        if (!task) return [id];
        return task.schedule ? [id, describe(task)] : [];
      }),
    ),
  );
