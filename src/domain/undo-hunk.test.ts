import { structuredPatch } from 'diff';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { undoHunk } from './undo-hunk';

const content = fc
  .tuple(fc.array(fc.constantFrom('a\n', 'b\n', 'c\r\n', '\n'), { size: 'medium' }), fc.constantFrom('', 'end'))
  .map(([lines, last]) => lines.join('') + last);

const hunksOf = (before: string, after: string) => structuredPatch('', '', before, after, '', '', { context: 1 }).hunks;

test('undoing every hunk, from the last to the first, gives the old content', () => {
  fc.assert(
    fc.property(content, content, (before, after) => {
      const undone = hunksOf(before, after).reduceRight((text, hunk) => undoHunk(text, hunk) ?? 'refused', after);
      expect(undone).toBe(before);
    }),
  );
});

test('a file whose endings git converts keeps them, and other content is refused', () => {
  const hunk = { oldStart: 1, newStart: 1, lines: [' a', '-b', '+c'] };
  expect([undoHunk('a\r\nc\r\n', hunk), undoHunk('a\nd\n', hunk)]).toEqual(['a\r\nb\r\n', null]);
});
