import fc from 'fast-check';
import { expect, test } from 'vitest';
import { inFormOf, plainText } from './text-form';

const content = fc
  .tuple(
    fc.constantFrom('', '\uFEFF'),
    fc.array(fc.constantFrom('a', 'b', 'é', '\n', '\r\n', '\r'), { size: 'medium' }),
  )
  .map(([bom, pieces]) => bom + pieces.join(''));

test('text that was not edited comes back as it was, and edited text reads as it was typed', () => {
  fc.assert(
    fc.property(content, content.map(plainText), (original, typed) => {
      expect(inFormOf(original, plainText(original))).toBe(original);
      expect(plainText(inFormOf(original, typed))).toBe(typed);
    }),
  );
});

test('in a file with mixed endings, each kept line keeps its own and a new one gets the commonest', () => {
  expect(inFormOf('a\r\nb\nc\r\n', 'new\na\nb\nc\n')).toBe('new\r\na\r\nb\nc\r\n');
});
