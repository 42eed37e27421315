import { useQuery } from '@tanstack/react-query';
import { api } from '@/store/api';
import { rememberTasks, useRuntime } from '@/store/runtime-store';

/** The live task, fetched first if the store does not hold it. It is null once deleted. */
export function useTask(taskId: string) {
  const task = useRuntime(({ project }) => (Object.hasOwn(project.tasks, taskId) ? project.tasks[taskId] : undefined));
  const epoch = useRuntime((state) => state.project.epoch);
  const fetched = useQuery({
    queryKey: ['task', taskId, epoch],
    queryFn: async () => {
      rememberTasks([await api.tasks.get.query({ taskId })]);
      // The task is read from the store, but a query must not return undefined.
      return null;
    },
    enabled: task === undefined,
    gcTime: 0,
  });
  return { task, fetched };
}
