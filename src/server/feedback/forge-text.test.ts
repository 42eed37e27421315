import { expect, test } from 'vitest';
import { plainLog, webLink } from './forge-text';
import { markedReplyId } from './reply-text';
import { answerTo } from './threads-message';

test.each([
  [
    'GitHub',
    '\ufeff2026-01-02T03:04:05.1234567Z \x1b[31m  at cart.js\x1b[0m\r\n2026-01-02T03:04:06.0000000Z Failed\r\n',
  ],
  [
    'GitLab',
    '2026-01-02T03:04:05.123456Z 01O \x1b[0Ksection_start:17:step_script[collapsed=true]\r\x1b[0K  at cart.js\n' +
      '2026-01-02T03:04:05.223456Z 01E 10%\r90%\rFailed\nsection_end:18:step_script\r\x1b[0K\n',
  ],
])('a log of %s loses its colours, its times and what a terminal would overwrite', (_forge, log) => {
  expect(plainLog(log)).toBe('  at cart.js\nFailed');
});

test('only web links are kept', () => {
  const links = ['HTTPS://ci.example.com/7', ' javascript:alert(1)', 'data:text/html,x', '/relative', '', null];
  expect(links.map(webLink)).toEqual(['https://ci.example.com/7', null, null, null, null, null]);
});

test('a reply’s marker is found after a forge’s line ends, but not in a quotation of it', () => {
  expect(markedReplyId('Done\r\n\r\n<!-- taskproof:reply_1 -->\r\n')).toBe('reply_1');
  expect(markedReplyId('> Done\n> <!-- taskproof:reply_1 -->\n\nThanks')).toBeUndefined();
});

test('an agent’s text is split into its answers, however it marks them up', () => {
  const text =
    'I fixed both.\n\n- **Reply 1:** *Renamed*.\nIt reads better.\n\n### Reply 2: Kept.\n**reply 10**: Done.';
  expect([1, 2, 10, 3].map((number) => answerTo(number, text))).toEqual([
    '*Renamed*.\nIt reads better.',
    'Kept.',
    'Done.',
    '',
  ]);
  expect(answerTo(2, ' Fixed both. ')).toBe('Fixed both.');
});
