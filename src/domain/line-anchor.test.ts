import fc from 'fast-check';
import { expect, test } from 'vitest';
import { anchorLines, locateLines } from './line-anchor';

const pick = (file, start, count = 1) => anchorLines({ start, lines: file.slice(start - 1, start - 1 + count) }, file);

/** Few different lines, so that most have twins. */
const files = fc.array(fc.constantFrom('}', '', 'return;', 'call();', 'if (ok) {'), { minLength: 1, maxLength: 30 });
const picks = fc.tuple(files, fc.nat(), fc.integer({ min: 1, max: 3 })).map(([file, at, count]) => {
  const start = (at % file.length) + 1;
  return { file, start, anchor: pick(file, start, count) };
});

test('in an unchanged file, lines are found where they were, whatever twins they have', () => {
  fc.assert(fc.property(picks, ({ file, start, anchor }) => locateLines(anchor, file) === start));
});

test('what is found always has the text that was commented on', () => {
  fc.assert(
    fc.property(picks, files, ({ anchor }, other) => {
      const start = locateLines(anchor, other);
      if (start !== null) expect(other.slice(start - 1, start - 1 + anchor.lines.length)).toEqual(anchor.lines);
    }),
  );
});

test('a line without a twin is followed through any lines added around it', () => {
  fc.assert(
    fc.property(files, files, files, files, (above, below, newAbove, newBelow) => {
      const anchor = pick([...above, 'only();', ...below], above.length + 1);
      return locateLines(anchor, [...newAbove, 'only();', ...newBelow]) === newAbove.length + 1;
    }),
  );
});

const twins = [
  'function a() {',
  '  one();',
  '  return null;',
  '}',
  '',
  'function b() {',
  '  two();',
  '  return null;',
  '}',
];

test('a line with a twin is told apart by its neighbours, and does not jump to the twin once it is edited', () => {
  const anchor = pick(twins, 8);
  expect(locateLines(anchor, ['// 1', '// 2', '// 3', '// 4', '// 5', ...twins])).toBe(13);
  expect(locateLines(anchor, twins.with(7, '  return 2;'))).toBeNull();
});

test('indentation, line ends and a byte order mark make no difference', () => {
  const anchor = pick(twins, 1, 2);
  expect(locateLines(anchor, ['{', ...twins.map((line) => `\t${line}\r`)])).toBe(2);
  expect(locateLines(anchor, twins.with(0, `\ufeff${twins[0]}`))).toBe(1);
});

test('a very long line is known by its start, even where that ends in spaces or half a character', () => {
  for (const line of ['x'.repeat(5000), `${'x'.repeat(290)}${' '.repeat(20)}y`, `${'x'.repeat(299)}😀😀`]) {
    const anchor = pick([line], 1);
    expect([anchor.lines[0].length <= 300, locateLines(anchor, ['', line])]).toEqual([true, 2]);
  }
});

test('lines that moved between being seen and being commented on are anchored where they are now', () => {
  expect(anchorLines({ start: 2, lines: ['  two();'] }, twins)).toMatchObject({
    start: 7,
    after: ['  return null;', '}'],
  });
});

test('in a block that stands twice, a line stays with its own block', () => {
  const block = ['{', 'a();', 'b();', 'total();', 'c();', 'd();', '}'];
  const file = [...block, ...block];
  const anchor = pick(file, 11);
  expect(locateLines(anchor, [...Array(6).fill('// Added'), ...file])).toBe(17);
  expect(locateLines(anchor, file.with(3, 'sum();'))).toBe(11);
  expect(locateLines(anchor, file.with(10, 'sum();'))).toBeNull();
});
