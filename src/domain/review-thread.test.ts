import { expect, test } from 'vitest';
import { numberLines } from './diff';
import { rowOfThread } from './review-thread';

const rows = numberLines({ oldStart: 1, newStart: 1, lines: ['-old', '+first\r', '+second', '+}', '+}'] });
const thread = { line: 1, side: 'new', hunk: null, isOutdated: false };

test.each([
  ['at its line', {}, false, 'first\r'],
  ['on a removed line', { side: 'old' }, false, 'old'],
  ['nowhere if it is outdated', { isOutdated: true }, false, undefined],
  ['nowhere if the diff lacks its line', { line: 9 }, false, undefined],
  ['nowhere if the files have changed and no hunk tells', {}, true, undefined],
  ['at a line that reads the same', { hunk: '@@ -1 +1 @@\r\n+first\r\n\\ No newline at end of file' }, true, 'first\r'],
  ['at the one line that it has moved to', { hunk: '+second' }, true, 'second'],
  ['nowhere if it may have moved to several', { hunk: '+}' }, true, undefined],
  ['nowhere if its line was rewritten', { hunk: '+other' }, true, undefined],
])('a thread stands %s', (_case, fields, filesDiffer, text) => {
  expect(rowOfThread({ ...thread, ...fields }, rows, { filesDiffer })?.text).toBe(text);
});
