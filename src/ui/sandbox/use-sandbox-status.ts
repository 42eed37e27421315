import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { api } from '@/store/api';
import { useRuntime } from '@/store/runtime-store';

/** What the live state lacks: whether a sandbox can start, and which tasks have none. */
export function useSandboxStatus() {
  const version = useRuntime(({ project }) => {
    const tasks = Object.values(project.tasks);
    const unconfined = tasks.filter((task) => task && !task.archived && !task.workspace.sandboxed);
    return [project.epoch, project.sandbox.settings.isOn, tasks.length, unconfined.length].join();
  });
  return useQuery({
    queryKey: ['sandbox-status', version],
    queryFn: () => api.sandbox.status.query(),
    placeholderData: keepPreviousData,
  });
}
