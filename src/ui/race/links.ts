import type { Task } from '@/domain/task';

/** A race's comparison. Without `?race`, a task that has its winner opens at its chat. */
export const comparisonHref = (raceId: string) => `/tasks/${raceId}?race`;

export const showsComparison = ({ race }: Task, address: Pick<URLSearchParams, 'has'>) =>
  race !== null && (race.winner === null || address.has('race'));
