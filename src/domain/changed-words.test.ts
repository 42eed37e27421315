import fc from 'fast-check';
import { expect, test } from 'vitest';
import { changedWords, type Span } from './changed-words';

const marked = (line: string, spans: Span[] = []) => spans.map((span) => line.slice(...span));

function unmarked(line: string, spans: Span[]) {
  const isMarked = (index: number) => spans.some(([start, end]) => start <= index && index < end);
  return line.replace(/./gs, (character, index) => (isMarked(index) ? '' : character));
}

test('outside the marks, two lines differ at most in their spaces', () => {
  const line = fc.string({ unit: fc.constantFrom('sum', 'tax', ' ', '(', '价', '😀') });
  fc.assert(
    fc.property(line, line, line, (shared, before, after) => {
      const spans = changedWords(shared + before, shared + after);
      fc.pre(spans !== null);
      expect(unmarked(shared + before, spans.before).replaceAll(' ', '')).toBe(
        unmarked(shared + after, spans.after).replaceAll(' ', ''),
      );
    }),
  );
});

test.each([
  ['const total = sum(a);', 'const grandTotal = sum(a, b);', ['grandTotal', ', b']],
  ['say("the old price", to)', 'say("a new price", to)', ['a new']],
  ['总价不含税', '总价已含税', ['已']],
  ['import fs', 'return 42;', []],
])('from %j to %j, the marks are %j', (before, after, expected) => {
  expect(marked(after, changedWords(before, after)?.after)).toEqual(expected);
});
