import { type Entrant, isUnderWay, type PickRule } from './race';
import type { RaceStatus } from './race-summary';

interface EntrantProgress extends Pick<Entrant, 'id' | 'phase' | 'loss' | 'isVerified' | 'rank' | 'endedAt'> {
  /** It has not been told too often to go on after a restart. */
  mayResume: boolean;
}

interface RaceFacts {
  pick: PickRule;
  entrants: EntrantProgress[];
  isExamining: boolean;
  isExhausted: boolean;
  hasDoubt: boolean;
}

type RaceMove =
  | { type: 'start' | 'resume'; entrantIds: string[] }
  | { type: 'keep'; entrantId: string }
  | { type: 'rest'; status: Exclude<RaceStatus, 'waiting' | 'stopped' | 'decided'> };

/** What a race that has started, and has no winner, does next. */
export function nextMove({ pick, entrants, isExamining, isExhausted, hasDoubt }: RaceFacts): RaceMove {
  const verified = entrants.filter(({ isVerified }) => isVerified);
  const [earliest] = verified.toSorted((a, b) => `${a.endedAt}`.localeCompare(`${b.endedAt}`));
  if (earliest && (pick === 'first' || pick === 'ladder')) return { type: 'keep', entrantId: earliest.id };

  const isAnyUnderWay = entrants.some(isUnderWay);
  const nextOf = (some: EntrantProgress[]) => (pick === 'ladder' ? some.slice(0, 1) : some).map(({ id }) => id);
  const waiting = entrants.filter(({ phase }) => phase === 'waiting');
  if (waiting.length > 0 && !(pick === 'ladder' && isAnyUnderWay))
    return { type: 'start', entrantIds: nextOf(waiting) };
  if (isAnyUnderWay) return { type: 'rest', status: 'running' };

  // A restart costs an entrant its turn. If it cost all who could have won, it would cost the race.
  const interrupted = entrants.filter(({ loss, mayResume }) => loss === 'interrupted' && mayResume);
  if (!earliest && interrupted.length > 0 && !isExhausted) return { type: 'resume', entrantIds: nextOf(interrupted) };

  if (isExamining) return { type: 'rest', status: 'examining' };
  const [leader, another] = verified.filter(({ rank }) => rank === 1);
  if (!leader) return { type: 'rest', status: 'none_verified' };
  if (another) return { type: 'rest', status: 'tie' };
  return pick === 'best' && !hasDoubt ? { type: 'keep', entrantId: leader.id } : { type: 'rest', status: 'ready' };
}
