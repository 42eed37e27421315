import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import type { InboxScope } from '@/domain/inbox';
import { limits } from '@/domain/limits';
import { api } from '@/store/api';
import { createBrowserStore } from '@/store/browser-store';
import { projectKey } from '@/store/open-project';
import { rememberTasks, useRuntime } from '@/store/runtime-store';
import { useInboxVersion } from './use-waiting-count';

const useScopes = createBrowserStore<Record<string, InboxScope>>('taskproof.inbox', {});

export const useIsTeam = () => useRuntime(({ project }) => project.people.length > 1);

/** One page of Needs you, in the scope that this browser chose last. */
export function useInbox() {
  const isTeam = useIsTeam();
  const scope = useScopes((scopes) => (isTeam && scopes[projectKey('scope')]) || 'mine');
  const [offset, setOffset] = useState(0);
  const query = useQuery({
    queryKey: ['inbox', 'page', scope, offset, useInboxVersion()],
    async queryFn() {
      const page = await api.inbox.page.query({ scope, offset });
      rememberTasks(page.tasks);
      return { ...page, scope, offset };
    },
    placeholderData: keepPreviousData,
    gcTime: 0,
  });

  // The list can shrink from under its last page.
  const isPastEnd = !query.isPlaceholderData && query.data?.items.length === 0 && offset > 0;
  if (isPastEnd) setOffset(offset - limits.inboxPage);

  function chooseScope(chosen: InboxScope) {
    useScopes.setState({ [projectKey('scope')]: chosen });
    setOffset(0);
  }
  return { query, isTeam, scope, chooseScope, turnTo: setOffset };
}
