import { limits } from '@/domain/limits';
import { hasEnded, type RaceBudget } from '@/domain/race';
import { SILENCE_MS } from '../sessions/idle-watch';
import { endFixAttempts, stopEntrant } from './entrant-moves';
import { type LockedEntrant, type LockedRace, updateRace } from './race-rows';
import { knownCostOf } from './race-view';

/** A chat is marked as silent only after `SILENCE_MS`, so that time has already passed at `silentSince`. */
const hangsAt = ({ row }: LockedEntrant) =>
  (row.silentSince?.getTime() ?? Infinity) + limits.entrantSilenceMinutes * 60_000 - SILENCE_MS;

const endsAt = ({ row }: LockedRace) =>
  (row.startedAt?.getTime() ?? Infinity) + (row.budget.wallClockSeconds ?? Infinity) * 1000;

function overspent(race: LockedRace): keyof RaceBudget | null {
  const spent = knownCostOf(race.entrants.map(({ row }) => row));
  if (spent >= (race.row.budget.costUsd ?? Infinity)) return 'costUsd';
  return race.tx.now.getTime() >= endsAt(race) ? 'wallClockSeconds' : null;
}

/** An entrant whose turn has ended has spent all that it will, so its checks go on. */
export async function stopUnfinished(race: LockedRace, loss: 'budget' | 'stopped') {
  for (const entrant of race.entrants.filter(({ row }) => !hasEnded(row.facts))) {
    if (entrant.row.facts.phase === 'checking') await endFixAttempts(race, entrant);
    else await stopEntrant(race, entrant, loss);
  }
}

/**
 * Stops the entrants that hang, and all that are unfinished once the budget has run out. That happens once, so a person
 * can go on with an entrant afterwards. Returns whether it stopped any.
 */
export async function enforceLimits(race: LockedRace) {
  const hung = race.entrants.filter((entrant) => race.tx.now.getTime() >= hangsAt(entrant));
  for (const entrant of hung) await stopEntrant(race, entrant, 'hung');
  const canSpend =
    !race.row.exhausted && race.entrants.some(({ row }) => !hasEnded(row.facts) || row.facts.loss === 'interrupted');
  const exhausted = canSpend ? overspent(race) : null;
  if (exhausted) {
    await updateRace(race, { exhausted });
    await stopUnfinished(race, 'budget');
  }
  return hung.length > 0 || exhausted !== null;
}

/** The next time at which a limit is reached, in milliseconds; Infinity if there is none. */
export function nextDeadline(race: LockedRace) {
  const deadlines = [endsAt(race), ...race.entrants.map(hangsAt)];
  return Math.min(...deadlines.filter((deadline) => deadline > race.tx.now.getTime()));
}
