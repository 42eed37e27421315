import type { Entrant, Race } from '@/domain/race';

type Entrants = Pick<Race, 'entrants'>;

/** By the order in which they were entered. */
export const letterAt = (position: number) => String.fromCharCode('A'.charCodeAt(0) + position);

export const letterOf = ({ entrants }: Entrants, { id }: Entrant) =>
  letterAt(entrants.findIndex((entrant) => entrant.id === id));

/** Stands for an entrant where its name does not fit, as above a column of the matrix. */
export function Letter({ children }: { children: string }) {
  return (
    <span
      aria-hidden
      className="inline-grid size-5.5 shrink-0 place-items-center rounded-md border border-edge bg-canvas font-semibold text-[11px] text-ink"
    >
      {children}
    </span>
  );
}

export function EntrantName({ race, entrant }: { race: Entrants; entrant: Entrant }) {
  return (
    <span className="flex min-w-0 items-baseline gap-2">
      <Letter>{letterOf(race, entrant)}</Letter>
      <span className="wrap-anywhere">{entrant.label}</span>
    </span>
  );
}
