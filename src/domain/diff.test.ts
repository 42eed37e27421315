import fc from 'fast-check';
import { expect, test } from 'vitest';
import { numberLines, pairRows } from './diff';

test('side by side, the left is the old text and the right is the new, each in order', () => {
  fc.assert(
    fc.property(fc.array(fc.constantFrom(' same', '-old', '+new'), { size: 'medium' }), (lines) => {
      const rows = numberLines({ oldStart: 1, newStart: 1, lines });
      const pairs = pairRows(rows);
      expect(pairs.flatMap(({ left }) => left ?? [])).toEqual(rows.filter(({ kind }) => kind !== 'added'));
      expect(pairs.flatMap(({ right }) => right ?? [])).toEqual(rows.filter(({ kind }) => kind !== 'removed'));
    }),
  );
});

test('a replaced line stands beside its replacement', () => {
  const pairs = pairRows(numberLines({ oldStart: 1, newStart: 1, lines: ['-a', '-b', '+c', ' d', '+e'] }));
  expect(pairs.map(({ left, right }) => [left?.text, right?.text])).toEqual([
    ['a', 'c'],
    ['b', undefined],
    ['d', 'd'],
    [undefined, 'e'],
  ]);
});
