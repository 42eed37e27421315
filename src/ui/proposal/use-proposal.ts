import { useQuery, useQueryClient } from '@tanstack/react-query';
import { useEffect } from 'react';
import { api } from '@/store/api';
import { useRuntime } from '@/store/runtime-store';
import { useHasRole } from '../shell/me';

export type RepositoryProposal = Awaited<ReturnType<typeof api.proposals.get.query>>;

/** For the repository whose top folder that is. It need not be registered. */
export function useProposal(root: string) {
  const queries = useQueryClient();
  const repository = useRuntime((state) => state.project.repositories.find(({ path }) => path === root));
  // The server sends a repository anew whenever its settings or checks change.
  useEffect(() => {
    if (repository) void queries.invalidateQueries({ queryKey: ['proposal', repository.path] });
  }, [queries, repository]);
  return useQuery({
    queryKey: ['proposal', root],
    queryFn: () => api.proposals.get.query({ path: root }),
    enabled: useHasRole('member'),
    staleTime: 0,
  });
}
