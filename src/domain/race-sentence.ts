// A race in English, for the CLI and the receipt.
import { counted } from './counted';
import {
  doubtText,
  type Entrant,
  hasWorked,
  isCostWhole,
  lossText,
  phaseText,
  type Race,
  raceStatusText,
} from './race';
import { describeDollars } from './usage';
import { verdictText } from './verdict';

/** Those without a rank come last, in the order in which they were entered. */
export const byRank = (entrants: Entrant[]) =>
  entrants.toSorted((a, b) => (a.rank ?? entrants.length + 1) - (b.rank ?? entrants.length + 1));

function describeWinner({ pick, keptBy, entrants }: Omit<Race, 'examinations'>, { label }: Entrant) {
  const race = `a race of ${entrants.length}`;
  if (keptBy) return `${keptBy} kept ${label} from ${race}.`;
  return pick === 'best' ? `${label} won ${race} on the evidence.` : `${label} was the first verified in ${race}.`;
}

export function describeRace(race: Omit<Race, 'examinations'>) {
  const winner = race.entrants.find(({ id }) => id === race.winner);
  return [
    winner ? describeWinner(race, winner) : raceStatusText[race.status],
    race.doubt && doubtText[race.doubt],
    race.exhausted && `Its budget of ${race.exhausted === 'costUsd' ? 'cost' : 'time'} ran out.`,
    race.knownCost > 0 &&
      `All the entrants cost ${isCostWhole(race) ? '' : 'at least '}${describeDollars(race.knownCost)}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

function describeStanding({ phase, loss, verdict, change }: Entrant) {
  if (phase !== 'finished' && phase !== 'out') return phaseText[phase];
  if (loss) return lossText[loss];
  return change?.files ? verdictText[verdict] : 'Changed nothing';
}

export function describeEntrant(entrant: Entrant) {
  const { rank, label, rivalTests, change, cost } = entrant;
  const judged = rivalTests.passed + rivalTests.failed;
  const facts = [
    describeStanding(entrant),
    judged > 0 && `passes ${rivalTests.passed} of its rivals’ ${counted(judged, 'test')}`,
    change?.files && `${counted(change.files, 'file')}, +${change.added} −${change.removed}`,
    hasWorked(entrant) && (cost === null ? 'cost unknown' : describeDollars(cost)),
  ];
  return `${label}${rank ? ` (rank ${rank})` : ''}: ${facts.filter(Boolean).join('; ')}`;
}
