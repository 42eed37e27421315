import fc from 'fast-check';
import { Lexer } from 'marked';
import { expect, test } from 'vitest';
import { createBlockReader } from './markdown-blocks';

const piece = fc.constantFrom(
  ...[
    'word ',
    '**',
    '`',
    '\n',
    '\n\n',
    '\n\n',
    '\n\n',
    '\r\n',
    '# ',
    '- ',
    '1',
    '. ',
    '> ',
    '    ',
    '```',
    '---',
    '===',
  ],
  ...['| a | b |\n', '|-|-|\n', '[name]', '[name]: https://example.com\n'],
);

test('a text that is read piece by piece has the blocks of one that is read whole', () => {
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 60, size: 'max' }), (pieces) => {
      const read = createBlockReader();
      let text = '';
      for (const next of pieces) {
        text += next;
        expect(JSON.stringify(read(text))).toBe(JSON.stringify(Lexer.lex(text)));
      }
    }),
  );
}, 60_000);

test('earlier blocks are not read again, unless the text is replaced', () => {
  const read = createBlockReader();
  const [first] = read('one\n\ntwo\n\nthree\n\nfour');
  expect(read('one\n\ntwo\n\nthree\n\nfour and five')[0]).toBe(first);
  expect(read('other')).toMatchObject([{ text: 'other' }]);
});

test.for([200, 5000])('%i nested quotes are shown as they are', (depth) => {
  const text = `${'>'.repeat(depth)} deep`;
  expect([...createBlockReader()(text)]).toEqual([{ type: 'code', raw: text, text }]);
});
