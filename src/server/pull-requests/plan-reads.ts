import type { PullRequestRow } from '../db/schema/pull-requests';

/** So that catching up after a long absence does not use up the hour's requests at once. */
const CHANGED_PER_POLL = 20;
/** A forge does not count an edited comment or a resolved thread as a change. */
const SWEEP_MS = 10 * 60_000;
const RECENT_MS = 30 * 60_000;

type Planned = Pick<
  PullRequestRow,
  'id' | 'state' | 'needsRead' | 'readAt' | 'ciReadAt' | 'changedAt' | 'ci' | 'mergeWhenReady'
>;

const timeOf = (date: Date | null) => date?.getTime() ?? 0;

/**
 * What one poll reads of a repository's pull requests. No forge lists the commits whose CI results have changed, so
 * these take turns, and the requests of a quiet poll do not grow with their number.
 */
export function planReads<Pull extends Planned>(pulls: Pull[], now: Date) {
  const ageOf = (date: Date | null) => now.getTime() - timeOf(date);
  const longestSince = (column: 'readAt' | 'ciReadAt', some: Pull[]) =>
    some.toSorted((a, b) => timeOf(a[column]) - timeOf(b[column]));

  const open = pulls.filter(({ state }) => state === 'open');
  const changed = pulls.filter(({ needsRead }) => needsRead);
  const isSweepDue = changed.length === 0 && open.every(({ readAt }) => ageOf(readAt) >= SWEEP_MS);
  const whole = isSweepDue
    ? longestSince('readAt', open).slice(0, 1)
    : longestSince('readAt', changed).slice(0, CHANGED_PER_POLL);

  const others = longestSince(
    'ciReadAt',
    open.filter((pull) => !whole.includes(pull)),
  );
  const awaited = others.find(
    ({ ci, mergeWhenReady, changedAt }) => ci === 'pending' || mergeWhenReady !== null || ageOf(changedAt) < RECENT_MS,
  );
  const ciOnly = [...new Set([...(awaited ? [awaited] : []), ...others])].slice(0, 2);
  return { whole, ciOnly };
}
