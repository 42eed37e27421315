import fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatMention, mentionedPaths } from './file-mention';

test('a mention is read back as the path that it was made from', () => {
  fc.assert(
    fc.property(fc.stringMatching(/^[\wé修 ./@-]*\w$/), fc.constantFrom('', '.', ', please', '\r\n'), (path, after) => {
      expect(mentionedPaths(`See ${formatMention(path)}${after}`)).toEqual([path]);
    }),
  );
});

test('an email address is no mention', () => {
  expect(mentionedPaths('Write to a@example.com @ noon')).toEqual([]);
});
