import { useSearchParams } from 'next/navigation';

export const searchPath = (query: string) => (query ? `/search?${new URLSearchParams({ q: query })}` : '/search');

/** The way back, on a task's page that a search led to. Otherwise null. */
export function useSearchBackHref() {
  const query = useSearchParams().get('q');
  return query ? searchPath(query) : null;
}
