import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { api } from '@/store/api';
import type { ProjectState } from '@/store/project-state';
import { useRuntime } from '@/store/runtime-store';
import { useDebounced } from '../kit/use-debounced';
import { useHasRole } from '../shell/me';

/** A task changes several times at the end of a turn, and a bulk move changes many. */
const SETTLE_MS = 80;

/** For the key of a query that reads Needs you. */
export function useInboxVersion() {
  const version = useRuntime(({ project }) => `${project.epoch} ${project.inboxChanges}`);
  return useDebounced(version, SETTLE_MS);
}

const countAskedHosts = ({ sandbox }: ProjectState) =>
  sandbox.hostRequests.filter(({ status }) => status === 'asking').length;

/** The hosts that sandboxes ask for. Only an owner can answer. */
export function useHostCounts() {
  const everyone = useRuntime(({ project }) => countAskedHosts(project));
  return { everyone, mine: useHasRole('owner') ? everyone : 0 };
}

/** How many rows of Needs you are the reader's to act on. */
export function useWaitingCount() {
  const { data: count = 0 } = useQuery({
    queryKey: ['inbox', 'count', useInboxVersion()],
    queryFn: () => api.inbox.count.query(),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  return count + useHostCounts().mine;
}
