import { useQuery } from '@tanstack/react-query';
import { api } from '@/store/api';

/** The open pull request, or the proposal for a new one. It is read once for each dialog, and then holds still. */
export const useDescription = (taskId: string, repositoryId: string) =>
  useQuery({
    queryKey: ['pull request', taskId, repositoryId],
    queryFn: () => api.pullRequests.describe.query({ taskId, repositoryId }),
    staleTime: Infinity,
    gcTime: 0,
  });
