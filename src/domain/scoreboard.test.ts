import { expect, test } from 'vitest';
import { likelyRange, shareOf } from './scoreboard';

test('a few cases give no share, and a wide range', () => {
  expect(shareOf({ count: 4, of: 4 })).toBeNull();
  expect(shareOf({ count: 5, of: 5 })).toEqual({ share: 1, low: expect.closeTo(0.566, 3), high: 1 });
  expect(likelyRange({ count: 81, of: 263 })).toEqual({
    low: expect.closeTo(0.2553, 4),
    high: expect.closeTo(0.3662, 4),
  });
  expect(likelyRange({ count: 1, of: 1 }).low).toBeLessThan(likelyRange({ count: 15, of: 20 }).low);
});
