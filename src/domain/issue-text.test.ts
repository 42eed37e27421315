import fc from 'fast-check';
import { expect, test } from 'vitest';
import { mentionedPaths } from './file-mention';
import { ISSUE_CHARACTERS, promptOfIssue, readIssueBody, titleOfIssue } from './issue-text';
import { limits } from './limits';
import { SLASH_COMMAND } from './slash-command';

const issue = { number: 7, url: 'https://forge.example/acme/shop/issues/7', title: 'Totals are wrong' };

test.each([
  ['a comment', 'Before <!-- one\r\ntwo --> after', 'Before  after'],
  ['a comment that is never closed', 'Shown\n\n> <!-- and\nall the rest', 'Shown'],
  ['a comment with an invisible character in its mark', 'Shown<!\u200b-- hidden -->', 'Shown'],
  ['a link that leads nowhere', 'Shown\n\n[//]: # (hidden)', 'Shown'],
  ['invisible characters', 'S\u200bho\u2060w\u{e0041}\u{e0100}n\u202e', 'Shown'],
  ['a run of selectors', '❤\ufe0f\ufe0f\ufe01\ufe02', '❤\ufe0f'],
])('%s is left out', (_name, body, text) => {
  expect(readIssueBody(body)).toEqual({ text, isCut: false, hadHiddenText: true });
});

test.each([
  'The parser fails on `<!--` alone.\nMore.',
  '👩\u200d💻 ❤\ufe0f می\u200cخواهم',
  '[docs]: https://example.com',
])('%s stays as it is', (body) =>
  expect(readIssueBody(body)).toEqual({ text: body, isCut: false, hadHiddenText: false }),
);

test('a title is one line, within the limit, and never empty', () => {
  expect(titleOfIssue({ number: 7, title: ' One\r\ntwo\u200b\0 ' })).toBe('One two');
  expect(titleOfIssue({ number: 7, title: '\u200b' })).toBe('#7');
  expect(titleOfIssue({ number: 7, title: 'x'.repeat(999) })).toHaveLength(limits.titleCharacters);
});

test('the longest issue fits into a prompt with the longest instructions, and the agent is told of the cut', () => {
  const prompt = promptOfIssue({ ...issue, body: '@\n'.repeat(ISSUE_CHARACTERS) }, 'x'.repeat(limits.noteCharacters));
  expect(prompt.length).toBeLessThanOrEqual(limits.promptCharacters);
  expect(prompt).toMatch(/only its first 16,000 characters are quoted\.$/);
});

test('whatever an issue says stays in its quotation, attaches no file and is no command', () => {
  const pieces = ['@.env', '@"a b"', '/clear', ' ', '\n', '\r', '\u2028', '\u200b', '\x01', '<!--', '-->', 'a', '\\'];
  const written = fc.array(fc.constantFrom(...pieces), { maxLength: 12 }).map((parts) => parts.join(''));
  fc.assert(
    fc.property(written, written, (title, body) => {
      const prompt = promptOfIssue({ ...issue, title, body });
      const [, , , ...quoted] = prompt.split(/[\n\r\u2028]/);
      expect(quoted.filter((line) => !line.startsWith('>'))).toEqual([]);
      expect(mentionedPaths(prompt)).toEqual([]);
      expect(prompt).not.toMatch(SLASH_COMMAND);
    }),
    { seed: 1, numRuns: 500 },
  );
});
