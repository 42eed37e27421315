import { expect, test } from 'vitest';
import { doubtAboutLeader } from './race-doubt';
import { rivalCountsOf } from './race-ranking';

/** The first entrant leads. Each result is the author, the code, and how many tests passed and failed. */
function doubtAfter(...results) {
  const examinations = results.map(([authorId, codeId, passed, failed, problem = null]) => ({
    authorId,
    codeId,
    counts: { passed, failed, unloaded: 0 },
    problem,
  }));
  const entrants = ['a', 'b', 'c'].map((id, index) => ({
    id,
    rank: index + 1,
    isVerified: true,
    isShownByTests: true,
    rivalTests: rivalCountsOf(id, examinations),
  }));
  return doubtAboutLeader(entrants, examinations);
}

test('a leader that fails a rival’s test cannot win by tests that fit only its own code', () => {
  const spiteful = [
    ['a', 'b', 0, 200],
    ['a', 'c', 0, 200],
  ];
  expect(doubtAfter(...spiteful, ['b', 'a', 2, 1])).toBe('disputed');
  expect(doubtAfter(...spiteful, ['b', 'a', 3, 0])).toBeNull();
  expect(doubtAfter(['a', 'b', 0, 2], ['a', 'c', 2, 0], ['b', 'a', 2, 1])).toBeNull();
});

test('a pair that could not be examined leaves the choice to a person', () => {
  expect(doubtAfter(['b', 'a', 0, 0, 'The set-up failed.'])).toBe('unexamined');
});
