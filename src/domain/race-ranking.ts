import { type Entrant, type Examination, hasEnded, type RivalCounts } from './race';

type Contender = Pick<
  Entrant,
  'id' | 'phase' | 'isVerified' | 'findings' | 'change' | 'cost' | 'beganAt' | 'rivalTests'
>;

/** Costs closer than this are the same: a sum of prices is not exact. */
const COST_STEPS_PER_DOLLAR = 1_000_000;

export function rivalCountsOf(codeId: string, examinations: Examination[]): RivalCounts {
  const own = examinations.flatMap((examination) => (examination.codeId === codeId && examination.counts) || []);
  const total = (result: keyof RivalCounts) => own.reduce((sum, counts) => sum + counts[result], 0);
  return { passed: total('passed'), failed: total('failed'), unloaded: total('unloaded') };
}

/** Lower is better. Unverified entrants have tiers too, or one that did nothing would lead them as the cheapest. */
function tierOf({ isVerified, phase, findings, change }: Contender) {
  if (isVerified) return 0;
  if (!change?.files) return 4;
  if (phase === 'out') return 3;
  return findings.length === 0 ? 1 : 2;
}

/** A share, because a count would favour whoever wrote the fewest tests: its rivals have the fewest to pass. */
const failedShare = ({ passed, failed }: RivalCounts) => (failed === 0 ? 0 : failed / (passed + failed));

/** Each criterion in turn; less is better. */
const scoreOf = (contender: Contender) => [
  tierOf(contender),
  failedShare(contender.rivalTests),
  contender.cost === null ? Infinity : Math.round(contender.cost * COST_STEPS_PER_DOLLAR),
  (contender.change?.added ?? 0) + (contender.change?.removed ?? 0),
];

const criteria = ['standing', 'rivalTests', 'cost', 'diff'] as const;

/** The first criterion that tells two contenders apart, if any does, and whether it puts `a` ahead. */
export function compareContenders(a: Contender, b: Contender) {
  const [own, other] = [scoreOf(a), scoreOf(b)];
  const decisive = own.findIndex((value, index) => value !== other[index]);
  return { criterion: criteria[decisive], isAhead: (own[decisive] ?? 0) < (other[decisive] ?? 0) };
}

const beats = (a: Contender, b: Contender) => compareContenders(a, b).isAhead;

export function withRanks<Given extends Contender>(contenders: Given[]) {
  const isRanked = (contender: Contender) => hasEnded(contender) && contender.beganAt !== null;
  const ranked = contenders.filter(isRanked);
  return contenders.map((contender) => {
    const ahead = ranked.filter((other) => beats(other, contender));
    return { ...contender, rank: isRanked(contender) ? ahead.length + 1 : null };
  });
}
