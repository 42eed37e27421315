import { useEffect, useState } from 'react';
import type { RunnerOverview } from '@/domain/runner';
import { followRunners } from '@/store/feeds';
import { useHasRole } from '../shell/me';

/** The project's runners, live. Null until they arrive, and for a viewer, who may not see them. */
export function useRunners() {
  const [overview, setOverview] = useState<RunnerOverview | null>(null);
  const isMember = useHasRole('member');
  useEffect(() => (isMember ? followRunners(setOverview) : undefined), [isMember]);
  return isMember ? overview : null;
}
