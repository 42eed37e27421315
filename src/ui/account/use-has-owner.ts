import { useQuery } from '@tanstack/react-query';
import { callRoute } from '@/store/api';

export const useHasOwner = () =>
  useQuery({
    queryKey: ['has-owner'],
    queryFn: async () => (await callRoute<{ hasOwner: boolean }>('/auth/status')).hasOwner,
  });
