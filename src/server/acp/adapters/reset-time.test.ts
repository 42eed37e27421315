import fc from 'fast-check';
import { expect, test } from 'vitest';
import { resetTimeIn } from './reset-time';

const MINUTE_MS = 60_000;
const now = new Date('2026-12-31T10:14:20Z');

test.for([
  ['or try again at 12:14 PM.', '2026-12-31T11:14:00'],
  ['Try again at 9:00 AM.', '2027-01-01T08:00:00'],
  ['try again at 11:14 AM', '2026-12-31T10:14:00'],
  ['try again at Jan 2nd, 2027 3:04 PM.', '2027-01-02T14:04:00'],
  ['You’ve hit your 5-hour limit · resets 12:14pm (UTC)', '2026-12-31T12:14:00'],
  ['resets 12am (Asia/Shanghai)', '2026-12-31T16:00:00'],
  ['resets Jan 3, 5pm (America/New_York)', '2027-01-03T22:00:00'],
  ['resets Jul 3 at 5pm (America/New_York)', '2027-07-03T21:00:00'],
  ['The quota will reset at 01-04 09:25:00 UTC.', '2027-01-04T09:25:00'],
  ['Your limit will reset at 2027-01-01 08:00:00 +08:00', '2027-01-01T00:00:00'],
  ['Your quota will reset after 2h3m4s.', '2026-12-31T12:17:24'],
  ['Try again in 1 day, 2 hours and 5 minutes.', '2027-01-01T12:19:20'],
  ['Try again later. Suggested retry after 3600s.', '2026-12-31T11:14:20'],
])('%s', ([text = '', time]) => {
  expect(resetTimeIn(text, now, 'Europe/Berlin')).toBe(`${time}.000Z`);
});

test.for([
  'Rate limit exceeded. Try again later.',
  'We will retry 3 times',
  'It failed at 5:00 PM',
  'resets 25:00',
  'resets 13pm',
  'resets Feb 30, 5pm',
  'resets 5pm (Nowhere/Land)',
  'resets 5pm CST',
  'resets at 2020-01-01T00:00:00Z',
  'try again in 99999999999999999999 days',
])('"%s" names no time that can be trusted', (text) => {
  expect(resetTimeIn(text, now, 'Europe/Berlin')).toBeNull();
});

const anyNow = fc.date({ min: new Date('2026-01-01'), max: new Date('2030-01-01'), noInvalidDate: true });
const anyZone = fc.constantFrom('UTC', 'Europe/Berlin', 'America/Los_Angeles', 'Asia/Kathmandu', 'Australia/Lord_Howe');

test('a time is read back as it was written, in any zone, across midnight, New Year and summer time', () => {
  fc.assert(
    fc.property(anyNow, anyZone, fc.boolean(), fc.integer({ min: 1, max: 22 * 60 }), (now, timeZone, hasDate, wait) => {
      const reset = (Math.floor(now.getTime() / MINUTE_MS) + wait * (hasDate ? 30 : 1)) * MINUTE_MS;
      const date = hasDate ? ({ month: 'short', day: 'numeric' } as const) : {};
      const { format } = new Intl.DateTimeFormat('en-US', { timeZone, ...date, hour: 'numeric', minute: '2-digit' });
      const read = Date.parse(resetTimeIn(`resets ${format(reset)} (${timeZone})`, now, 'Asia/Tokyo') ?? '');
      // When clocks go back, one hour comes twice under the same name.
      expect(format(read)).toBe(format(reset));
      expect(Math.abs(read - reset)).toBeLessThanOrEqual(60 * MINUTE_MS);
    }),
  );
});

test('a duration counts from now', () => {
  fc.assert(
    fc.property(anyNow, fc.nat(30), fc.nat(23), fc.nat(59), fc.boolean(), (now, days, hours, minutes, isShort) => {
      const text = isShort ? `${days}d${hours}h${minutes}m` : `${days} days ${hours} hours ${minutes} minutes`;
      const reset = new Date(now.getTime() + ((days * 24 + hours) * 60 + minutes) * MINUTE_MS);
      expect(resetTimeIn(`Try again in ${text}.`, now)).toBe(reset.toISOString());
    }),
  );
});

test('any text gives no time, or one within the coming year', () => {
  const words = ['resets ', 'at ', 'Jan ', '2027', '12', '99', '-', ':', ' ', 'pm', 'h', ' UTC', '+', ' (a/b)', '\0'];
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...words)), (parts) => {
      const wait = Date.parse(resetTimeIn(`resets ${parts.join('')}`, now) ?? now.toISOString()) - now.getTime();
      expect(wait).toBeGreaterThanOrEqual(-5 * MINUTE_MS);
      expect(wait).toBeLessThanOrEqual(366 * 24 * 60 * MINUTE_MS);
    }),
  );
});
