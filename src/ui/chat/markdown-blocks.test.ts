import fc from 'fast-check';
import { Lexer } from 'marked';
import { expect, test } from 'vitest';
import { codePieces, createBlockReader } from './markdown-blocks';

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

test('more text leaves the unchanged blocks and list items as they were', () => {
  const read = createBlockReader();
  const [heading, list] = read('# Title\n\n- one\n- two\n- th');
  const [sameHeading, longerList] = read('# Title\n\n- one\n- two\n- three');
  expect(sameHeading).toBe(heading);
  expect(longerList.items[1]).toBe(list.items[1]);
  expect(longerList.items[2].text).toBe('three');
});

test('growing code changes only in its last piece, and is whole once its fence closes', () => {
  const lines = fc.array(fc.constantFrom('let a = 1;', '\n', '\n', '\r\n', '  ', '`b`'), {
    maxLength: 300,
    size: 'max',
  });
  fc.assert(
    fc.property(lines, lines, (first, more) => {
      const [early, late] = [first, [...first, ...more]].map((parts) => Lexer.lex(`\`\`\`ts\n${parts.join('')}`)[0]);
      expect(codePieces(late).join('')).toBe(late.text);
      const kept = codePieces(early).slice(0, -1);
      expect(codePieces(late).slice(0, kept.length)).toEqual(kept);
      const [closed] = Lexer.lex(`${late.raw}\n\`\`\`\n`);
      expect(codePieces(closed)).toEqual([closed.text]);
    }),
  );
  expect(codePieces(Lexer.lex(`\`\`\`\n${'line\n'.repeat(70)}`)[0])).toHaveLength(3);
});
