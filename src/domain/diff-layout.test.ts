import { structuredPatch } from 'diff';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { type DiffRow, pairRows } from './diff';
import { layOutDiff, linesOfNewSide, rowsOf, unbrokenRuns } from './diff-layout';

const textOf = (lines: string[]) => lines.map((line) => `${line}\n`).join('');

function diffOf(before: string[], after: string[]) {
  const { hunks } = structuredPatch('', '', textOf(before), textOf(after), '', '', { context: 3 });
  return { path: 'file', hunks, omittedLines: 0 };
}

/** Mostly kept lines, so that there are gaps between the hunks. */
const edit = fc
  .array(fc.constantFrom(...Array<string>(12).fill('kept'), 'added', 'removed'), { size: 'large' })
  .map((kinds) => {
    const without = (left: string) => kinds.flatMap((kind, index) => (kind === left ? [] : `${kind} ${index}`));
    return { before: without('added'), after: without('removed') };
  });
const reveals = fc.array(fc.record({ top: fc.nat(12), bottom: fc.nat(12) }));

test('whatever is revealed, each row has its line’s number, and shown and hidden lines make up the file', () => {
  fc.assert(
    fc.property(edit, reveals, ({ before, after }, revealed) => {
      const sections = layOutDiff(diffOf(before, after), after, (gap) => revealed[gap]);
      const rows = rowsOf(sections);
      const isLineOf = (lines: string[], line: number | null, text: string) =>
        line === null || lines[line - 1] === text;
      const misnumbered = rows.filter(
        ({ text, oldLine, newLine }) => !isLineOf(before, oldLine, text) || !isLineOf(after, newLine, text),
      );
      expect(misnumbered).toEqual([]);
      const hidden = sections.reduce((sum, section) => sum + (section.hidden ?? 0), 0);
      expect(rows.filter(({ kind }) => kind !== 'removed').length + hidden).toBe(after.length);

      for (const run of unbrokenRuns(sections)) {
        const numbers = run.flatMap(({ newLine }) => newLine ?? []);
        expect(numbers).toEqual(numbers.map((_, index) => (numbers[0] ?? 0) + index));
      }
    }),
  );
});

test('side by side, the columns read as the old file and the new one', () => {
  const texts = (rows: (DiffRow | undefined)[]) => rows.flatMap((row) => row?.text ?? []);
  fc.assert(
    fc.property(edit, ({ before, after }) => {
      const pairs = pairRows(rowsOf(layOutDiff(diffOf(before, after), after, () => ({ top: Infinity, bottom: 0 }))));
      expect(texts(pairs.map(({ left }) => left))).toEqual(before);
      expect(texts(pairs.map(({ right }) => right))).toEqual(after);
    }),
  );
});

test('context is taken only from a text that agrees with the diff', () => {
  const diff = diffOf(['a', 'b'], ['a', 'c']);
  expect(linesOfNewSide(diff, 'a\nc\n')).toEqual(['a', 'c']);
  expect(linesOfNewSide(diff, '\uFEFFa\r\nc\r\n')).toHaveLength(2);
  expect(linesOfNewSide(diff, 'new\na\nc\n')).toBeNull();
});
