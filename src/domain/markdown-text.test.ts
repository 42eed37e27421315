import fc from 'fast-check';
import { marked } from 'marked';
import { expect, test } from 'vitest';
import { markdownWriter } from './markdown-text';

const write = markdownWriter(new Map());

const pieces = [
  '`',
  '``',
  '\\',
  '*',
  '_',
  '[a](b)',
  '<b>',
  '&amp;',
  '# ',
  '- ',
  '1. ',
  '---',
  '|',
  '~',
  '\r\n',
  ' ',
  'a',
];
const references = ['@ada', 'fixes #12', 'o/r#3', '!4', 'GH-5', 'https://example.com/o/r/issues/6'];
const texts = fc.array(fc.constantFrom(...pieces, ...references), { minLength: 1 }).map((parts) => parts.join(''));

/** The inline tokens of a list's only item. */
function tokensOf(markdown) {
  const [list, ...rest] = marked.lexer(`- ${markdown}`);
  expect([list.items.length, list.items[0].tokens.length, rest]).toEqual([1, 1, []]);
  return list.items[0].tokens[0].tokens;
}

test.each(['text', 'code'])('%s reads as it was written, and mentions or closes nothing', (kind) => {
  fc.assert(
    fc.property(
      texts.filter((text) => text.trim() !== ''),
      (text) => {
        const tokens = tokensOf(write[kind](text));
        expect(tokens.filter(({ type }) => !['text', 'escape', 'codespan'].includes(type))).toEqual([]);
        expect(tokens.map((token) => token.text).join('')).toBe(text.replace(/\s+/g, ' ').trim());
        const outsideCode = tokens.map((token) => (token.type === 'codespan' ? ' ' : token.text)).join('');
        expect(outsideCode).not.toMatch(/@\w|[#!]\d|\bGH-\d|:\/\//);
      },
    ),
    { seed: 1, numRuns: 300 },
  );
});

test('the longest folder that holds a path stands in for it, and lookalikes stay', () => {
  const { code } = markdownWriter(
    new Map([
      ['/', '…'],
      ['/home/ada', '~'],
      ['/home/ada/work (1)/shop', '.'],
    ]),
  );
  expect(code('/home/ada/work (1)/shop/a.js /home/ada/b /home/adam GET /api/home/ada')).toBe(
    '`./a.js ~/b /home/adam GET /api/home/ada`',
  );
});
