import { useQuery } from '@tanstack/react-query';
import { hasRole, type Role } from '@/domain/access';
import { api } from '@/store/api';

export const useMe = () => useQuery({ queryKey: ['me'], queryFn: () => api.project.me.query(), staleTime: Infinity });

/** Only hides what would be refused. The server decides. */
export function useHasRole(needed: Role) {
  const { data } = useMe();
  return data !== undefined && hasRole(data.role, needed);
}
