import { CronExpressionParser } from 'cron-parser';
import { expect, test } from 'vitest';
import { slotsUntil } from './slots';

const DAY_MS = 86_400_000;

// Slot by slot, this takes over a minute.
test('a year of every minute is counted a day at a time', () => {
  const cron = { type: 'cron', expression: '* * * * *', timezone: 'Europe/Berlin' } as const;
  expect(slotsUntil(cron, new Date('2030-01-01T00:00:00Z'), new Date('2031-01-01T00:00:30Z'))).toEqual({
    count: 365 * 24 * 60 + 1,
    newest: new Date('2031-01-01T00:00:00Z'),
    next: new Date('2031-01-01T00:01:00Z'),
  });
});

test.for([
  ['America/New_York', '2030-03-09'],
  ['America/New_York', '2030-11-02'],
  // At midnight.
  ['America/Santiago', '2030-04-06'],
  ['America/Santiago', '2030-09-07'],
  // By half an hour.
  ['Australia/Lord_Howe', '2030-10-04'],
] as const)('when the clocks change in %s after %s, the count is that of a walk over every slot', ([timezone, day]) => {
  for (const expression of ['*/30 * * * *', '15,45 0-3,23 * * *', '0 1,2,12 * * 0,1']) {
    const start = new Date(day);
    const until = new Date(start.getTime() + 2.6 * DAY_MS);
    const walked = CronExpressionParser.parse(expression, { tz: timezone, currentDate: start })
      .take(130)
      .map((slot) => slot.toDate());
    const due = walked.filter((slot) => slot <= until);
    expect(slotsUntil({ type: 'cron', expression, timezone }, due[0] ?? null, until)).toEqual({
      count: due.length,
      newest: due.at(-1),
      next: walked[due.length],
    });
  }
});

test('a schedule goes on after clocks that go back by half an hour', () => {
  const cron = { type: 'cron', expression: '0 9 * * *', timezone: 'Australia/Lord_Howe' } as const;
  expect(slotsUntil(cron, new Date('2030-04-05T22:00:00Z'), new Date('2030-04-07T00:00:00Z'))).toEqual({
    count: 2,
    newest: new Date('2030-04-06T22:30:00Z'),
    next: new Date('2030-04-07T22:30:00Z'),
  });
});
