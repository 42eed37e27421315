import { type Entrant, hasEnded, hasWorked, type Race } from '@/domain/race';

export const isUnderWay = ({ status }: Pick<Race, 'status'>) => status === 'running' || status === 'examining';

export const winnerOf = ({ entrants, winner }: Pick<Race, 'entrants' | 'winner'>) =>
  entrants.find(({ id }) => id === winner);

/** Several in a tie, and none until the race has ended with a verified entrant. */
export const leadersOf = (race: Pick<Race, 'entrants' | 'status'>) =>
  race.status === 'ready' || race.status === 'tie'
    ? race.entrants.filter(({ rank, isVerified }) => rank === 1 && isVerified)
    : [];

export const canBeKept = (entrant: Entrant) => hasEnded(entrant) && hasWorked(entrant);
