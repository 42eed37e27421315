import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  type AttemptEnding,
  type AttemptEvent,
  advanceAttempt,
  controlOf,
  endingText,
  executionOf,
  plannedState,
} from './attempt-lifecycle';

const event = fc.oneof(
  {
    weight: 12,
    arbitrary: fc.record({ type: fc.constantFrom('request', 'approve', 'consume', 'reject', 'expire', 'launch') }),
  },
  fc.record({ type: fc.constant('end'), ending: fc.constantFrom(...(Object.keys(endingText) as AttemptEnding[])) }),
  fc.record({ type: fc.constant('finish'), brokeReadOnly: fc.boolean() }),
) satisfies fc.Arbitrary<AttemptEvent>;

test('in any order of events, an attempt launches at most once, and only when ready and approved', () => {
  const launches = { approved: 0, free: 0 };
  fc.assert(
    fc.property(fc.boolean(), fc.array(event, { minLength: 40, maxLength: 80 }), (writes, events) => {
      let state = plannedState(writes);
      const applied: AttemptEvent['type'][] = [];
      for (const next of events) {
        const after = advanceAttempt(state, next);
        if (!after) continue;
        expect(state.stage).not.toBe('ended');
        if (next.type === 'consume') expect(applied.at(-1)).toBe('approve');
        if (next.type === 'launch') {
          const isApproved = writes || applied.includes('request');
          expect(controlOf(state)).toBe('ready');
          expect(applied.filter((type) => ['launch', 'reject', 'end'].includes(type))).toEqual([]);
          if (isApproved) expect(applied.slice(-3)).toEqual(['request', 'approve', 'consume']);
          launches[isApproved ? 'approved' : 'free']++;
        }
        if (after.ending === 'succeeded') {
          expect(applied).toContain('launch');
          expect([null, 'succeeded']).toContain(state.ending);
          expect(next).not.toMatchObject({ brokeReadOnly: true });
        }
        expect(executionOf(after) === 'running').toBe(after.stage === 'running' || after.stage === 'ending');
        applied.push(next.type);
        state = after;
      }
    }),
  );
  expect(Math.min(launches.approved, launches.free)).toBeGreaterThan(0);
});
