import fc from 'fast-check';
import { expect, test } from 'vitest';
import { heldBy, isPast, type LimitWait, nextRetry, reviewWait, waitAfterLimit } from './usage-limit';

const MINUTE = 60_000;
const now = new Date('2030-01-01T12:00:00Z');
const inMinutes = (minutes: number) => new Date(now.getTime() + minutes * MINUTE).toISOString();
const anyTime = fc.integer({ min: -600, max: 600 }).map(inMinutes);

const holdingLimit = fc.tuple(fc.integer({ min: 1, max: 600 }), fc.boolean()).map(([minutes, isKnown]) => ({
  resetsAt: isKnown ? inMinutes(minutes) : null,
  retryAt: inMinutes(minutes + 1),
}));

const anyWait = fc
  .tuple(fc.constantFrom('offered', 'scheduled', 'held'), fc.option(anyTime), anyTime)
  .map(([status, resetsAt, continuesAt]): LimitWait => {
    if (status === 'offered') return { status, resetsAt, continuesAt: null, fallback: null };
    return { status, resetsAt, continuesAt, fallback: null };
  });

test('a turn that met the limit is never tried again at once', () => {
  fc.assert(
    fc.property(holdingLimit, fc.option(anyWait), (limit, waitsAgain) => {
      const wait = waitAfterLimit(limit, { waitsAgain }, now);
      expect(isPast(wait.continuesAt, now)).toBe(false);
      expect(reviewWait(wait, limit, now)).toEqual(wait);
    }),
    { seed: 1 },
  );
});

test('every wait ends by itself, unless it is a person’s to end', () => {
  fc.assert(
    fc.property(fc.option(holdingLimit), anyWait, (limit, wait) => {
      expect(reviewWait(wait, limit, new Date(inMinutes(601))) === 'over').toBe(wait.status !== 'offered');
    }),
    { seed: 1 },
  );
});

test('a held chat follows its account to a later reset', () => {
  const later = { resetsAt: inMinutes(300), retryAt: inMinutes(301) };
  expect(reviewWait(heldBy({ resetsAt: inMinutes(-2), retryAt: inMinutes(-1) }), later, now)).toEqual(heldBy(later));
});

test.each([
  [0, 15],
  [30, 30],
  [5000, 120],
])('a limit that has lasted %i minutes is tried again in %i', (lasted, pause) => {
  expect(nextRetry(new Date(inMinutes(-lasted)), now).toISOString()).toBe(inMinutes(pause));
});
