import { useQuery } from '@tanstack/react-query';
import type { SandboxProblem } from '@/domain/sandbox';
import { callRoute } from '@/store/api';

interface ServerStatus {
  hasOwner: boolean;
  /** Told only while there is no owner. */
  sandboxProblem?: SandboxProblem['cause'];
}

export const useServerStatus = () =>
  useQuery({ queryKey: ['server-status'], queryFn: () => callRoute<ServerStatus>('/auth/status') });
