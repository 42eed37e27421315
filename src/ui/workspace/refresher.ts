import type { QueryClient, QueryKey } from '@tanstack/react-query';

/**
 * Returns a function that refetches the queries. A read that is under way may predate the change, so another follows
 * it. It is not cancelled, because in a busy workspace no read would ever finish.
 */
export function refresher(queries: QueryClient, queryKey: QueryKey) {
  const state = { isReading: false, isStale: false };
  return async () => {
    state.isStale = true;
    if (state.isReading) return;
    state.isReading = true;
    while (state.isStale) {
      // Only active reads are waited for below. Counting a closed panel's too would spin, and freeze the page.
      state.isStale = queries.isFetching({ queryKey, type: 'active' }) > 0;
      await queries.invalidateQueries({ queryKey }, { cancelRefetch: false });
    }
    state.isReading = false;
  };
}
