/**
 * `waiting`: its task has not reached a working step. `ready`, `tie` and `none_verified` leave the choice to a person.
 * `stopped`: its task was cancelled, failed or archived without a winner.
 */
export type RaceStatus =
  'waiting' | 'running' | 'examining' | 'ready' | 'tie' | 'none_verified' | 'stopped' | 'decided';

/** What a task's card knows of its race. */
export interface RaceSummary {
  status: RaceStatus;
  entrants: number;
  /** Entrants that have finished or are out, and those of them that are verified. */
  ended: number;
  verified: number;
  /** The id of the entrant that was kept. */
  winner: string | null;
  /** An agent, a check or a cross-examination is at work. */
  isBusy: boolean;
  isAsking: boolean;
}

/** Until then the task has no chat and no files of its own. */
export const awaitsWinner = ({ race }: { race: RaceSummary | null }) => race?.winner === null;

export const awaitsPick = ({ race }: { race: Pick<RaceSummary, 'status'> | null }) =>
  race?.status === 'ready' || race?.status === 'tie' || race?.status === 'none_verified';

export const summaryOfNewRace = (entrants: number): RaceSummary => ({
  status: 'waiting',
  entrants,
  ended: 0,
  verified: 0,
  winner: null,
  isBusy: false,
  isAsking: false,
});
