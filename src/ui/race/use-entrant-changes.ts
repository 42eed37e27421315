import { useQueries } from '@tanstack/react-query';
import type { Entrant, Race } from '@/domain/race';
import { api } from '@/store/api';

/** The files that each of these entrants changed. They can differ only after a turn, which gives it a new `endedAt`. */
export const useEntrantChanges = ({ taskId }: Race, entrants: Entrant[]) =>
  useQueries({
    queries: entrants.map(({ id: entrantId, endedAt, change }) => ({
      queryKey: ['race changes', entrantId, endedAt, change],
      queryFn: () => api.races.changes.query({ taskId, entrantId }),
    })),
  });
