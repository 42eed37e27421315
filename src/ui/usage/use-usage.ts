import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { api } from '@/store/api';
import { useRuntime } from '@/store/runtime-store';
import { useDebounced } from '../kit/use-debounced';

/** Part of a query's key, so that it runs again when the figures may have changed. */
export const useUsageVersion = () => useRuntime(({ project }) => `${project.epoch} ${project.usageChanges}`);

export const useImportStatus = () =>
  useQuery({
    queryKey: ['import status', useUsageVersion()],
    queryFn: () => api.usage.status.query(),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });

export function useReport(input: { from: string | undefined; offset: number; limit: number }) {
  // Usage from the agents that we launch arrives in task updates, so any project event may change the report.
  const taskChanges = useRuntime(({ project }) => project.cursor);
  const version = useDebounced(`${useUsageVersion()} ${taskChanges}`, 400);
  return useQuery({
    queryKey: ['usage report', input, version],
    queryFn: () => api.usage.report.query(input),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
}
