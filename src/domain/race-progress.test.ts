import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isUnderWay, pickRules } from './race';
import { nextMove } from './race-progress';
import { withRanks } from './race-ranking';

const few = fc.nat(3);

const entrant = fc
  .record({
    phase: fc.constantFrom('waiting', 'working', 'asking', 'checking', 'finished', 'finished', 'finished', 'out'),
    loss: fc.constantFrom('interrupted', 'crashed'),
    passes: fc.boolean(),
    hasFinding: fc.boolean(),
    mayResume: fc.boolean(),
    change: fc.record({ files: few, added: few, removed: few }),
    cost: fc.option(few),
    rivalTests: fc.record({ passed: few, failed: few, unloaded: few }),
    endedAt: few.map(String),
  })
  .map(({ passes, hasFinding, loss, ...rest }) => ({
    ...rest,
    loss: rest.phase === 'out' ? loss : null,
    beganAt: rest.phase === 'waiting' ? null : '0',
    findings: hasFinding ? [{ cause: 'old_tests_fail' }] : [],
    isVerified: rest.phase === 'finished' && passes && !hasFinding && rest.change.files > 0,
  }));

const field = fc
  .array(entrant, { minLength: 2, maxLength: 6 })
  .map((entrants) => entrants.map((each, index) => ({ ...each, id: `${index}` })));

const race = fc.record({
  pick: fc.constantFrom(...pickRules),
  entrants: field.map(withRanks),
  isExamining: fc.boolean(),
  isExhausted: fc.boolean(),
  hasDoubt: fc.boolean(),
});

test('a rank follows from the evidence alone, and every verified entrant stands before all others', () => {
  fc.assert(
    fc.property(field, (entrants) => {
      const ranked = withRanks(entrants);
      expect(withRanks(entrants.toReversed())).toEqual(ranked.toReversed());
      const ranksOf = (isVerified) => ranked.flatMap((each) => (each.isVerified === isVerified && each.rank) || []);
      expect(Math.max(0, ...ranksOf(true))).toBeLessThan(Math.min(...ranksOf(false)));
    }),
  );
});

test('each criterion decides only where those before it are level', () => {
  const level = {
    phase: 'finished',
    beganAt: '0',
    isVerified: true,
    findings: [],
    rivalTests: { passed: 1, failed: 0, unloaded: 0 },
    cost: 0.3,
    change: { files: 1, added: 9, removed: 0 },
  };
  const small = { files: 1, added: 1, removed: 0 };
  const inOrder = [
    level,
    { ...level, cost: 0.1 + 0.2, rivalTests: { passed: 0, failed: 0, unloaded: 4 } },
    { ...level, change: { files: 1, added: 5, removed: 5 } },
    { ...level, cost: 50, change: small },
    { ...level, cost: null, change: small },
    { ...level, cost: 0, rivalTests: { passed: 30, failed: 2, unloaded: 0 } },
    { ...level, cost: 0, rivalTests: { passed: 1, failed: 1, unloaded: 0 } },
    { ...level, cost: 0, isVerified: false },
  ];
  expect(withRanks(inOrder).map(({ rank }) => rank)).toEqual([1, 1, 3, 4, 5, 6, 7, 8]);
});

test('a race keeps only a verified entrant, runs one rung of a ladder at a time, and never rests with work left', () => {
  fc.assert(
    fc.property(race, (facts) => {
      const { pick, entrants, isExamining, isExhausted } = facts;
      const move = nextMove(facts);
      const isAnyUnderWay = entrants.some(isUnderWay);
      const isOver = !isAnyUnderWay && !isExamining && entrants.every(({ phase }) => phase !== 'waiting');
      const leaders = entrants.filter(({ rank, isVerified }) => rank === 1 && isVerified).map(({ id }) => id);
      if (move.type === 'keep') {
        expect([entrants[move.entrantId].isVerified, pick === 'person']).toEqual([true, false]);
        if (pick === 'best') expect([isOver, facts.hasDoubt, leaders]).toEqual([true, false, [move.entrantId]]);
      } else if (move.type !== 'rest') {
        if (pick === 'ladder') expect([move.entrantIds.length, isAnyUnderWay]).toEqual([1, false]);
        if (move.type === 'resume') expect([leaders, isExhausted]).toEqual([[], false]);
      } else {
        const atTheEnd = ['none_verified', 'ready'][leaders.length] ?? 'tie';
        const meanwhile = isAnyUnderWay ? 'running' : isExamining && 'examining';
        expect(move.status).toBe(isOver ? atTheEnd : meanwhile);
      }
    }),
    { numRuns: 1000 },
  );
});
