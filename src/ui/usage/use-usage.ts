import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { api } from '@/store/api';
import { useRuntime } from '@/store/runtime-store';

/** Part of a query's key, so that it runs again when the figures may have changed. */
export const useUsageVersion = () => useRuntime(({ project }) => `${project.epoch} ${project.usageChanges}`);

export const useImportStatus = () =>
  useQuery({
    queryKey: ['import status', useUsageVersion()],
    queryFn: () => api.usage.status.query(),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
