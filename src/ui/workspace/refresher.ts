import type { QueryClient, QueryKey } from '@tanstack/react-query';

/** A read that is under way may predate a change, and cancelling it could starve a busy workspace: read again after it. */
export function refresher(queries: QueryClient, queryKey: QueryKey) {
  const state = { isReading: false, isStale: false };
  return async () => {
    state.isStale = true;
    if (state.isReading) return;
    for (state.isReading = true; state.isStale; ) {
      // Only active reads are waited for below. Counting a closed panel's too would spin, and freeze the page.
      state.isStale = queries.isFetching({ queryKey, type: 'active' }) > 0;
      await queries.invalidateQueries({ queryKey }, { cancelRefetch: false });
    }
    state.isReading = false;
  };
}
