import { expect, test } from 'vitest';
import { isTerminalReply } from './replies';

test('replies to a program’s questions are told apart from keys', () => {
  const replies = [
    '\x1b[?1;2c',
    '\x1b[>0;276;0c',
    '\x1b[12;1R',
    '\x1b[0n',
    '\x1b[?2004;2$y',
    '\x1b]11;rgb:0/0/0\x1b\\',
  ];
  const keys = ['c', 'tail\r', '\x03', '\x1b', '\x1b[A', '\x1bOB', '\x1b[3~', '\x1bP', '\x1b[200~pasted\x1b[201~'];
  expect([...replies, ...keys].filter(isTerminalReply)).toEqual(replies);
});
