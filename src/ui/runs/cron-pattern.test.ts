import { expect, test } from 'vitest';
import { cronPattern } from './cron-pattern';

test.each([
  ['0 2 * * *', { kind: 'daily', time: '02:00' }],
  ['30 9 * * 1-5', { kind: 'weekdays', time: '09:30' }],
  ['0 9 * * 7', { kind: 'weekly', time: '09:00', weekday: 0 }],
  ['0 9 1 * *', { kind: 'monthly', time: '09:00', day: 1 }],
  ['5 * * * *', { kind: 'hourly', minute: 5 }],
  ['*/15 * * * *', { kind: 'minutes', count: 15 }],
])('%s is put in words', (expression, pattern) => expect(cronPattern(expression)).toEqual(pattern));

test.each(['*/7 * * * *', '*/0 * * * *', '0 9 31 * *', '0 9 1 * 1', '0 9 * 6 *', '0 24 * * *', '0 2 * * * *', ''])(
  '"%s" is left as it is, since words would mislead',
  (expression) => expect(cronPattern(expression)).toBeNull(),
);
