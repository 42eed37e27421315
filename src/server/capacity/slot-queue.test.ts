import fc from 'fast-check';
import { expect, test } from 'vitest';
import { type HolderState, MOST_PASSES, type SlotClaim, SlotQueue } from './slot-queue';

const claimOf = (taskId: string, fields: Partial<SlotClaim> = {}): SlotClaim => ({
  taskId,
  person: 'ann',
  parentTaskId: null,
  goesFirst: false,
  rank: 0,
  neverWaits: false,
  ...fields,
});

const rarely = fc.nat(7).map((n) => n === 0);
const step = fc.oneof(
  {
    weight: 3,
    arbitrary: fc.record({
      type: fc.constant('add' as const),
      person: fc.constantFrom('ann', 'bob', 'cy'),
      parent: fc.option(fc.nat(), { freq: 2 }),
      goesFirst: fc.boolean(),
      neverWaits: rarely,
    }),
  },
  fc.record({ type: fc.constant('remove' as const), which: fc.nat() }),
  fc.record({
    type: fc.constant('state' as const),
    which: fc.nat(),
    state: fc.constantFrom<HolderState>('working', 'idle', 'asking'),
  }),
);

test('only the exempt pass the limit, no slot stays free, the turn is fair, and everyone gets in', () => {
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 4 }), fc.array(step, { maxLength: 50, size: 'max' }), (slots, steps) => {
      const queue = new SlotQueue(slots);
      const waiting = new Set<SlotClaim>();
      const holders = new Map<SlotClaim, HolderState>();
      const counted = () => [...holders.keys()].filter((claim) => holders.get(claim) !== 'asking');
      const heldBy = ({ person }: SlotClaim) => counted().filter((claim) => claim.person === person).length;
      const isExempt = ({ neverWaits, parentTaskId }: SlotClaim) =>
        neverWaits ||
        (counted().some(({ taskId }) => taskId === parentTaskId) &&
          !counted().some((claim) => claim.parentTaskId === parentTaskId));
      const inState = (state: HolderState) => [...holders.values()].filter((each) => each === state).length;

      function settle() {
        const { admitted, dismissed } = queue.settle();
        for (const claim of admitted) {
          if (counted().length >= slots) expect(isExempt(claim)).toBe(true);
          else expect(heldBy(claim)).toBe(Math.min(...[...waiting].map(heldBy)));
          expect(waiting.delete(claim)).toBe(true);
          holders.set(claim, 'working');
        }
        for (const claim of dismissed) {
          const free = slots - counted().length + inState('leaving');
          expect([holders.get(claim), waiting.size > Math.max(0, free)]).toEqual(['idle', true]);
          holders.set(claim, 'leaving');
        }
        expect([queue.busy, new Set(queue.line())]).toEqual([counted().length, waiting]);
        if (waiting.size === 0) return;
        expect(queue.busy).toBeGreaterThanOrEqual(slots);
        expect([...waiting].filter(isExempt)).toEqual([]);
        if (inState('idle') > 0) expect(slots - queue.busy + inState('leaving')).toBeGreaterThanOrEqual(waiting.size);
      }

      function remove(claim: SlotClaim) {
        queue.remove(claim);
        waiting.delete(claim);
        holders.delete(claim);
      }

      for (const [rank, next] of steps.entries()) {
        const all = [...holders.keys(), ...waiting];
        if (next.type === 'add') {
          const { person, goesFirst, neverWaits, parent } = next;
          const parentTaskId = parent === null ? null : (all[parent % all.length]?.taskId ?? null);
          const claim = claimOf(`task ${rank}`, { person, goesFirst, neverWaits, parentTaskId, rank });
          waiting.add(claim);
          queue.add(claim);
        } else {
          const claim = all[next.which % all.length];
          if (claim && next.type === 'remove') remove(claim);
          if (claim && next.type === 'state' && queue.setState(claim, next.state)) holders.set(claim, next.state);
        }
        settle();
      }
      // A map's iterator also visits the entries that are added meanwhile.
      for (const claim of holders.keys()) {
        remove(claim);
        settle();
      }
      expect(waiting.size).toBe(0);
    }),
  );
});

test('work under way goes first, but an endless stream of it does not starve a first start', () => {
  const queue = new SlotQueue(1);
  queue.add(claimOf('new'));
  const order = [];
  for (let rank = 1; rank <= MOST_PASSES + 1; rank++) {
    queue.add(claimOf('resumed', { goesFirst: true, rank }));
    for (const claim of queue.settle().admitted) {
      order.push(claim.taskId);
      queue.remove(claim);
    }
  }
  expect(order).toEqual([...Array(MOST_PASSES).fill('resumed'), 'new']);
});
