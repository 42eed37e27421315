import fc from 'fast-check';
import { expect, test } from 'vitest';
import { plainText, withEndingsOf } from './line-endings';

const content = fc
  .tuple(
    fc.constantFrom('', '\uFEFF'),
    fc.array(fc.constantFrom('a', 'b', 'é', '\n', '\r\n', '\r'), { size: 'medium' }),
  )
  .map(([bom, pieces]) => bom + pieces.join(''));

test('text that was not edited comes back as it was, and edited text reads as it was typed', () => {
  fc.assert(
    fc.property(content, content.map(plainText), (original, typed) => {
      expect(withEndingsOf(original, plainText(original))).toBe(original);
      expect(plainText(withEndingsOf(original, typed))).toBe(typed);
    }),
  );
});

test('in a file with mixed endings, each kept line keeps its own and a new one gets the commonest', () => {
  expect(withEndingsOf('a\r\nb\nc\r\n', 'new\na\nb\nc\n')).toBe('new\r\na\r\nb\nc\r\n');
});
