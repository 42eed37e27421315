import fc from 'fast-check';
import { expect, test } from 'vitest';
import { escapeQuickActions, markedTitle, unescapeQuickActions, withoutDraftMark } from './gitlab-text';

const pieces = ['/', '\\', '\n', '\r', ' ', '```', '>', 'merge', 'CLOSE', 'remove_due_date', '/merge', '\u2028'];
const texts = fc.array(fc.constantFrom(...pieces), { maxLength: 20 }).map((parts) => parts.join(''));

test('no line of an escaped text is a quick action, and it reads back as it was written', () => {
  fc.assert(
    fc.property(texts, (text) => {
      const escaped = escapeQuickActions(text);
      const lines = escaped.replaceAll('\r', '').split('\n');
      expect(lines.filter((line) => /^\/(merge|close|remove_due_date)( |$)/i.test(line))).toEqual([]);
      expect(unescapeQuickActions(escaped)).toBe(text.replaceAll('\r', ''));
    }),
    { numRuns: 1000 },
  );
});

test('paths and comments in code stay as they are', () => {
  const text = '/usr/bin/env node\n// a comment\n/* another */\nrun /merge later';
  expect(escapeQuickActions(text)).toBe(text);
});

test.each(['Draft: Fix', 'draft:Fix', '[Draft] Fix', '(DRAFT) Draft: Fix', 'Fix'])('%s is titled Fix', (title) => {
  expect(withoutDraftMark(title)).toBe('Fix');
  expect(markedTitle(title, true)).toBe('Draft: Fix');
  expect(markedTitle(title, false)).toBe('Fix');
});
