import { useNow } from 'use-intl';
import { useDuration } from '../runs/use-duration';

/** The seconds between two moments. Without an end, it counts up. */
export function useElapsedSeconds(from: string, until: string | null) {
  const now = useNow({ updateInterval: until ? undefined : 1000 });
  // The browser's clock can be behind the server's.
  return Math.max(0, (new Date(until ?? now).getTime() - new Date(from).getTime()) / 1000);
}

export function Elapsed({ from, until }: { from: string; until: string | null }) {
  return useDuration()(useElapsedSeconds(from, until));
}
