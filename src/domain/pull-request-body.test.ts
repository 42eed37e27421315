import fc from 'fast-check';
import { expect, test } from 'vitest';
import { bodyOfTemplate, inert, receiptIn, withoutReceipt, withReceipt } from './pull-request-body';

const START = '<!-- taskproof:receipt:start -->';
const END = '<!-- taskproof:receipt:end -->';

const lines = (pieces) => fc.array(fc.constantFrom(...pieces), { maxLength: 12 }).map((parts) => parts.join(''));
const prose = ['Closes #1', '$&', '$1', '\n', '\r\n', ' ', '```', '看'];
const receipts = lines([...prose, START, END]).map((text) => inert(`Receipt ${text}`).replaceAll('\r', '').trim());

test('a receipt is replaced where it stands, and no other character changes', () => {
  fc.assert(
    fc.property(lines([...prose, `\n${START}\n`]), lines(prose), receipts, receipts, (before, after, first, second) => {
      const edited = `${withReceipt(before, first)}\n${after}`;
      expect(receiptIn(edited)).toBe(first);
      expect(withReceipt(edited, second)).toBe(`${withReceipt(before, second)}\n${after}`);
      expect(edited.startsWith(before)).toBe(true);
    }),
  );
});

test('a description that a browser saved with CRLF has the same receipt', () => {
  const saved = `${withReceipt('Why', '## Verified\n\n- one')}\n\nThanks`.replaceAll('\n', '\r\n');
  expect(receiptIn(saved)).toBe('## Verified\n\n- one');
  expect(withoutReceipt(saved)).toBe('Why\n\nThanks');
});

test('text after a start marker whose end was deleted is kept', () => {
  const damaged = `Why\n\n${START}\n\nMy own notes`;
  expect(withoutReceipt(withReceipt(withReceipt(damaged, 'one'), 'two'))).toBe(damaged);
});

test.each([
  ['`@ann`', /@\w/],
  ['`closes #12`', /#\d/],
  ['fixes acme/shop#3', /#\d/],
  ['resolves !7', /!\d/],
  ['Fixes GH-4', /GH-\d/],
  ['Closes: SHOP-12', /SHOP-\d/],
  ['closes https://forge.test/acme/shop/issues/1', /:\/\//],
  [END, /<!--/],
])('%s reads the same, and no forge acts on it', (text, active) => {
  expect(inert(text)).not.toMatch(active);
  expect(inert(text).replaceAll('\u2060', '')).toBe(text);
});

test('headings, folds and ordinary words are left alone', () => {
  const markdown = '## Verified\n\n<details>\n<summary>Evidence (2)</summary>\n\nSHA-256, done!';
  expect(inert(markdown)).toBe(markdown);
});

test.for(['\n', '\r\n', '\r', ' \n'])('a template whose lines end in %j loses its front matter', (ending) => {
  const template = ['---', 'name: Change', 'labels:', '  - bug', '---', '## Why', ''].join(ending);
  expect(bodyOfTemplate(template)).toBe('## Why');
});
