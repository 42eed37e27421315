import { queryOptions } from '@tanstack/react-query';
import { api } from '@/store/api';

export const repositoryChecksQuery = (repositoryId: string) =>
  queryOptions({
    queryKey: ['repository-checks', repositoryId],
    queryFn: () => api.proof.repositoryChecks.query({ repositoryId }),
  });
