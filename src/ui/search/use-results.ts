import { useInfiniteQuery } from '@tanstack/react-query';
import { useEffect } from 'react';
import { phrasesOf } from '@/domain/search-match';
import { api } from '@/store/api';

/** Long enough to read a result and come back to the same list. */
const KEPT_MS = 30 * 60_000;

export function useResults(query: string) {
  const hasWords = phrasesOf(query).length > 0;
  const search = useInfiniteQuery({
    queryKey: ['search', query],
    queryFn: ({ pageParam, signal }) => api.search.messages.query({ query, cursor: pageParam }, { signal }),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: ({ next }) => next,
    enabled: hasWords,
    gcTime: KEPT_MS,
    refetchOnWindowFocus: false,
  });
  const { data, hasNextPage, isFetching, isError, fetchNextPage } = search;
  const pages = data?.pages ?? [];

  // The server ends a page early once it has read much, even if it has found nothing yet.
  const mustGoOn = hasNextPage && !isFetching && !isError && pages.at(-1)?.items.length === 0;
  const pageCount = pages.length;
  useEffect(() => {
    if (mustGoOn && pageCount > 0) void fetchNextPage();
  }, [mustGoOn, pageCount, fetchNextPage]);

  const results = pages.flatMap(({ items }) => items);
  return {
    search,
    results,
    isIndexing: pages.some(({ isIndexing }) => isIndexing),
    isEmpty: !hasWords || (data !== undefined && results.length === 0 && !hasNextPage),
  };
}
