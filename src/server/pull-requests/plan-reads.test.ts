import fc from 'fast-check';
import { expect, test } from 'vitest';
import { planReads } from './plan-reads';

const MINUTE = 60_000;

const quietPulls = fc.array(
  fc.record({
    ci: fc.constantFrom('none', 'pending', 'passed', 'failed'),
    mergeWhenReady: fc.constantFrom(null, {}),
    changedAt: fc.integer({ min: -120, max: 0 }).map((minutes) => new Date(minutes * MINUTE)),
  }),
  { minLength: 1, maxLength: 40 },
);

test('quiet polls read a fixed number of pull requests, and each one’s CI gets its turn', () => {
  fc.assert(
    fc.property(quietPulls, (made) => {
      const start = new Date(0);
      const pulls = made.map((pull, id) => ({
        ...pull,
        id,
        state: 'open',
        needsRead: false,
        readAt: start,
        ciReadAt: start,
      }));
      let wholeReads = 0;
      for (let minute = 1; minute <= pulls.length; minute++) {
        const now = new Date(minute * MINUTE);
        const { whole, ciOnly } = planReads(pulls, now);
        expect(ciOnly.length).toBeLessThanOrEqual(2);
        wholeReads += whole.length;
        for (const pull of whole) pull.readAt = now;
        for (const pull of [...whole, ...ciOnly]) pull.ciReadAt = now;
      }
      expect(wholeReads).toBe(Math.floor(pulls.length / 10));
      expect(pulls.filter(({ ciReadAt }) => ciReadAt === start)).toEqual([]);
    }),
  );
});

test('CI that is awaited is read before that of pull requests which have long been quiet', () => {
  const now = new Date(600 * MINUTE);
  const quiet = { state: 'open', needsRead: false, readAt: now, mergeWhenReady: null, changedAt: new Date(0) };
  const pulls = ['passed', 'passed', 'pending'].map((ci, id) => ({ ...quiet, id, ci, ciReadAt: new Date(id) }));
  expect(planReads(pulls, now).ciOnly.map(({ id }) => id)).toEqual([2, 0]);
});
