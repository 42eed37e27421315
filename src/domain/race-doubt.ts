import type { Doubt, Entrant, Examination } from './race';

type Judged = Pick<Entrant, 'id' | 'isVerified' | 'rank' | 'rivalTests' | 'isShownByTests'>;

const failsMost = ({ counts }: Examination) => counts !== null && counts.failed > counts.passed;

/** Why the one verified leader's rank may mislead. Null if there is no such leader, or no such reason. */
export function doubtAboutLeader(entrants: Judged[], examinations: Examination[]): Doubt | null {
  const verified = entrants.filter(({ isVerified }) => isVerified);
  const [leader, another] = verified.filter(({ rank }) => rank === 1);
  if (!leader || another || verified.length === 1) return null;
  const ofVerified = examinations.filter(({ codeId }) => verified.some(({ id }) => id === codeId));
  if (ofVerified.some(({ problem }) => problem !== null)) return 'unexamined';

  // An entrant that only edits a comment is verified, is cheap, and can load none of the tests of a new function.
  const isUnshown = !leader.isShownByTests && leader.rivalTests.unloaded > 0;
  if (isUnshown && verified.some(({ isShownByTests }) => isShownByTests)) return 'unshown';

  const byLeader = ofVerified.filter(({ authorId }) => authorId === leader.id);
  return leader.rivalTests.failed > 0 && byLeader.length > 1 && byLeader.every(failsMost) ? 'disputed' : null;
}
