import { queryOptions } from '@tanstack/react-query';
import { api } from '@/store/api';

/** Which repository a typed path leads to, and its branches. */
export const repositoryInspectionQuery = (path: string) =>
  queryOptions({ queryKey: ['repository', path], queryFn: () => api.project.inspectRepository.query({ path }) });
